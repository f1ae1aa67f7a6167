import type { Visit } from "../page/visit.js";
import type { Alternate } from "../protocol/entry.js";
import { X_DEFAULT } from "../protocol/language.js";
import type { Site } from "../protocol/site.js";

/**
 * Whether a link is the x-default of an address that sends each visitor on to one of the `translations`. That is what
 * x-default is for, so the link stands although its target is never listed. `visit` is that of the target.
 */
export function leadsToLanguageChooser(
  { hreflang, href }: Alternate,
  visit: Visit | undefined,
  translations: readonly Alternate[],
  site: Site,
): boolean {
  if (hreflang?.toLowerCase() !== X_DEFAULT || visit?.verdict.reason !== "redirect") return false;
  const { target } = visit.verdict;
  if (href === site.base) return true;
  return target !== undefined && translations.some((other) => site.pageKey(other.href) === site.pageKey(target));
}
