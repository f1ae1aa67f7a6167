import { BUILD } from "./build.js";
import { AS_GOOGLEBOT, REPORT } from "./check.js";
import { CRAWL, crawlFlags, HOSTING, RUN, SITE } from "./common.js";
import { PROJECT } from "./frameworks.js";
import { GOOGLE, LOGS } from "./indexing.js";
import { address, amount, onOff, text, texts, wholeNumber, words } from "./kinds.js";
import { type OptionsOf, option, section } from "./schema.js";

export const AUDIT = {
  ...section("What to compare", {
    /** The public address of the folder, or of the site that a preview server shows. */
    site: SITE,
    /** Whose rules a folder is served by. Default: detected from the project's files. */
    hosting: HOSTING,
    /** The sitemap to audit, as a file, a URL or a path below the target. Default: the one that `check` finds. */
    sitemap: option(
      address,
      "--sitemap <file|url>",
      "the sitemap (default: found through robots.txt, then the usual names)",
    ),
    /** For a sitemap with no mark or label that is not UTF-8. */
    encoding: BUILD.encoding,
    /** Fetch robots.txt and the first sitemaps again with Googlebot's user agent, and report what differs. */
    asGooglebot: AS_GOOGLEBOT,
    /** Look at only this many of the listed URLs, and follow no links. */
    sample: option(wholeNumber(1), "--sample <n>", "look at only this many listed URLs, and follow no links"),
    /** Chooses the sample. Default: 1. */
    seed: option(amount("a number", Number.isFinite), "--seed <n>", "choose another sample (default: 1)"),
    /** Compare only the paths below the site that match one of these globs. */
    include: option(texts, "--include <glob>", "compare only these paths; repeatable"),
    /** Do not compare the paths below the site that match one of these globs. */
    exclude: option(texts, "--exclude <glob>", "do not compare these paths; repeatable"),
    /** Read the pages that match one of these globs and follow their links, but do not expect them to be listed. */
    unlist: option(texts, "--unlist <glob>", "follow these pages' links, but do not expect them listed; repeatable"),
    /** The same, for these kinds of page. */
    without: BUILD.without,
    /** Expect PDFs and office documents to be listed too. */
    documents: option(onOff, "--documents", "expect PDFs and office documents to be listed too"),
    /** Also request the images and videos that are on other hosts. */
    externalMedia: option(onOff, "--external-media", "also request the images and videos on other hosts"),
    /** Query parameters to remove, besides the built-in session and tracking ones. */
    dropParam: option(words, "--drop-param <name>", "ignore this query parameter in links; repeatable"),
    /** Parameters to keep although they are on the built-in list. */
    keepParam: BUILD.keepParam,
    /** An old sitemap, list, folder or running site, whose URLs must all still lead somewhere. */
    against: option(
      address,
      "--against <old>",
      "an old sitemap, list, folder or site whose URLs must all lead somewhere",
    ),
    /** Add the redirects that would save lost URLs to this file, in the form that its name implies. */
    redirects: BUILD.redirects,
  }),
  ...LOGS,
  ...GOOGLE,
  ...PROJECT,
  ...REPORT,
  ...section("Pages", {
    /** Write the result's `pages` to this `.csv` or `.jsonl` file. */
    pages: option(text, "--pages <file>", "write a row for each URL to this .csv or .jsonl file"),
  }),
  ...section("Crawling", { crawl: CRAWL, ...crawlFlags() }),
  ...RUN,
};

export interface AuditOptions extends OptionsOf<typeof AUDIT> {}
