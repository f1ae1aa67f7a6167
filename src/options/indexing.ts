import { SitemapError } from "../base/error.js";
import { onOff, text, texts, wholeNumber } from "./kinds.js";
import { type OptionsOf, option, section } from "./schema.js";
import { SUBMIT } from "./submit.js";

export const LOGS = section("Server logs", {
  /** Access logs, which show what Googlebot and Bingbot fetched: files, folders or globs, gzipped or not. */
  logs: option(texts, "--logs <file|glob>", "see in these access logs what Googlebot and Bingbot fetched; repeatable"),
  /** Files of an engine's published address ranges, with `google` or `bing` in their names. */
  botRanges: option(texts, "--bot-ranges <file>", "believe a bot's name only from these address ranges; repeatable"),
  /** The site's host in the logs, where a proxy has changed it. */
  logHost: option(text, "--log-host <name>", "the site's host name in the logs, if it is not its own"),
});

export function hasLogs({ logs = [], botRanges = [], logHost }: OptionsOf<typeof LOGS>): boolean {
  if (logs.length > 0 || (botRanges.length === 0 && logHost === undefined)) return logs.length > 0;
  throw new SitemapError("usage", "--bot-ranges and --log-host say how to read logs, and need --logs.");
}

export const GOOGLE = section("Search Console", {
  /** Downloads of Search Console's Page indexing and Performance reports: zips, workbooks, folders, CSV files or globs. */
  googleExport: option(
    texts,
    "--google-export <file>",
    "see in this download what Google indexed and showed; repeatable",
  ),
  /** Ask the Search Console API, with `GOOGLE_ACCESS_TOKEN` or `GOOGLE_APPLICATION_CREDENTIALS`. */
  google: option(onOff, "--google", "ask Google's API instead (GOOGLE_APPLICATION_CREDENTIALS or GOOGLE_ACCESS_TOKEN)"),
  /** The Search Console property. Default: the closest one that covers the site. */
  property: SUBMIT.property,
  /** The most URLs to inspect in this run. Default: what is left of the day's 2,000. */
  maxInspections: option(
    wholeNumber(),
    "--max-inspections <n>",
    "inspect at most this many URLs (default: the day's quota)",
  ),
  /** The file that remembers Google's answers. Default: one for the site's host, under `.sitemapsmith/`. */
  googleState: option(text, "--google-state <file>", "where Google's answers are kept (default: under .sitemapsmith/)"),
  /** A stand-in for `https://searchconsole.googleapis.com`. */
  googleEndpoint: SUBMIT.googleEndpoint,
});

export function hasGoogle({ google = false, googleExport = [] }: OptionsOf<typeof GOOGLE>): boolean {
  return google || googleExport.length > 0;
}
