import { redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import { checkOptions } from "../options/schema.js";
import { SUBMIT, type SubmitOptions } from "../options/submit.js";
import type { SubmitResult } from "./result.js";

/**
 * Tells the named engines what the last build changed. One engine's failure does not stop the others: it is that
 * engine's `error` in the result, and `ok` is false. Only wrong options and an abort reject.
 *
 * @example
 * const { ok, indexnow } = await submit({ site: "https://example.com", out: "dist", indexnow: true });
 */
export async function submit(options: SubmitOptions): Promise<SubmitResult> {
  const { checked, warnings } = checkOptions(SUBMIT, options);
  refuseConflicts(checked);
  const result = await (await import("./engines.js")).runEngines(checked);
  return {
    ...result,
    notes: [...warnings.map(({ message, hint = "" }) => `${message} ${hint}`.trim()), ...result.notes],
  };
}

function refuseConflicts(options: SubmitOptions): void {
  const { indexnow, google, bing, status, urls = [], all } = options;
  function refuse(message: string, hint: string): never {
    throw new SitemapError("usage", message, { hint });
  }
  if (!indexnow && !google && !bing && !status)
    refuse("No search engine is named, so nothing was sent.", "Add --indexnow, --google or --bing.");
  if (!indexnow && (all || urls.length > 0))
    refuse(
      `${all ? "--all is" : "URLs are"} only for --indexnow.`,
      "Google and Bing take the sitemap, which --site and --name locate.",
    );
  if (all && urls.length > 0) refuse("--all cannot be combined with URLs.", "Leave out one or the other.");
  for (const engine of ["indexnow", "google", "bing"] as const) {
    const endpoint = options[`${engine}Endpoint`];
    if (endpoint !== undefined && !(/^https?:\/\/[^?#]+$/i.test(endpoint) && URL.canParse(endpoint)))
      refuse(
        `--${engine}-endpoint ${quote(redactUrl(endpoint))} is not an http(s) address without a query.`,
        "Give it in full, with its scheme.",
      );
  }
}
