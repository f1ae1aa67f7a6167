import type { Visit } from "../../page/visit.js";

/** Below the site's address. It is fixed so that it can be recognised in a server's log. */
export const MADE_UP_PATH = "sitemapsmith-made-up-address";

/** Whether a made-up address got a fallback: a page that a site shows, with status 200, for all that does not exist. */
export function isFallback({ page, verdict }: Visit): boolean {
  // Every route of an app has the same shell, real or not.
  return page !== undefined && !page.shell && verdict.reason !== "redirect";
}

/** Makes a soft 404 of a page that is the same as the fallback. */
export function judgeByFallback(visit: Visit, fallback: Visit): void {
  const [page, model] = [visit.page, fallback.page];
  // The fingerprint leaves out what changes around the content, and the sketch where the page is.
  const samePrint =
    page?.fingerprint !== undefined && page.fingerprint === model?.fingerprint && page.title === model.title;
  if (!samePrint && visit.sketch?.content !== fallback.sketch?.content) return;
  // Its relative links would lead to ever more such addresses.
  visit.links = [];
  if (visit.verdict.loc === undefined) return;
  visit.verdict = { reason: "soft-404", detail: "it is the same page as a made-up address gets" };
}
