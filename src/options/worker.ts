import { CRAWL, crawlFlags, SITE } from "./common.js";
import { option, section } from "./schema.js";

export const WORKER = {
  ...section("Work", {
    crawl: CRAWL,
    ...crawlFlags(["queue"], "the redis:// or postgres:// address that the crawl uses"),
    ...crawlFlags(["concurrency"], "pages that this worker visits at once (default: 8)"),
    ...crawlFlags(["browser"]),
  }),
  ...section("Protected sites", {
    site: option(SITE, "--site <url>", "the one server that is sent --header"),
    ...crawlFlags(["header"], '"Name: value" for a header that the crawl sends; repeatable'),
  }),
};
