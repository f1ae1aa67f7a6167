import { redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import type { SubmitOptions, SubmitResult } from "./options.js";

/**
 * Tells the named engines what the last build changed. One engine's failure does not stop the others: it is that
 * engine's `error` in the result, and `ok` is false. Only wrong options and an abort reject.
 *
 * @example
 * const { ok, indexnow } = await submit({ site: "https://example.com", out: "dist", indexnow: true });
 */
export async function submit(options: SubmitOptions): Promise<SubmitResult> {
  checkOptions(options);
  return (await import("./engines.js")).runEngines(options);
}

function checkOptions(options: SubmitOptions): void {
  const { indexnow, google, bing, status, urls = [], all, wait } = options;
  function refuse(message: string, hint: string): never {
    throw new SitemapError("usage", message, { hint });
  }
  if (!indexnow && !google && !bing && !status)
    refuse("No search engine is named, so nothing was sent.", "Add --indexnow, --google or --bing.");
  if (!Array.isArray(urls) || urls.some((url) => typeof url !== "string"))
    refuse("urls must be a list of texts.", 'Write it as in urls: ["/about"].');
  if (!indexnow && (all || urls.length > 0))
    refuse(
      `${all ? "--all is" : "URLs are"} only for --indexnow.`,
      "Google and Bing take the sitemap, which --site and --name locate.",
    );
  if (all && urls.length > 0) refuse("--all cannot be combined with URLs.", "Leave out one or the other.");
  if (wait !== undefined && typeof wait !== "boolean" && !(wait >= 0))
    refuse(`--wait cannot be ${quote(wait)}.`, "Give a number of seconds.");
  for (const engine of ["indexnow", "google", "bing"] as const) {
    const endpoint = options[`${engine}Endpoint`];
    if (endpoint !== undefined && !(/^https?:\/\/[^?#]+$/i.test(endpoint) && URL.canParse(endpoint)))
      refuse(
        `--${engine}-endpoint ${quote(redactUrl(endpoint))} is not an http(s) address without a query.`,
        "Give it in full, with its scheme.",
      );
  }
}
