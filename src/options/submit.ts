import * as v from "valibot";
import { BUILD, type BuildOptions } from "./build.js";
import type { CheckOptions } from "./check.js";
import { CRAWL, crawlFlags, JSON_OUTPUT, LEVELS, REQUEST_KEYS, RUN } from "./common.js";
import { address, kind, nested, numberOrText, onOff, seconds, texts } from "./kinds.js";
import { cliOnly, type Option, type OptionsOf, option, programOnly, section } from "./schema.js";
import { SITES } from "./sites.js";

export const SUBMIT = {
  /** Send IndexNow these URLs or paths in place of the changes. */
  urls: programOnly(texts),
  /** The options that `build` was given. They locate the sitemap where the other options do not. */
  build: programOnly(nested<BuildOptions>(BUILD)),
  sites: cliOnly(SITES),
  /** For the `check` that comes before Google and Bing. */
  rules: option(LEVELS) as Option<CheckOptions["rules"]>,
  ...section("Engines", {
    /** Send the URLs added, changed and removed since the last submission. The key is `INDEXNOW_KEY`. */
    indexnow: option(onOff, "--indexnow", "send the changed URLs to IndexNow (INDEXNOW_KEY)"),
    /** Submit the sitemap to Search Console, with `GOOGLE_ACCESS_TOKEN` or `GOOGLE_APPLICATION_CREDENTIALS`. */
    google: option(
      onOff,
      "--google",
      "submit the sitemap to Search Console (GOOGLE_APPLICATION_CREDENTIALS or GOOGLE_ACCESS_TOKEN)",
    ),
    /** Submit the sitemap to Bing Webmaster Tools, with `BING_API_KEY`. */
    bing: option(onOff, "--bing", "submit the sitemap to Bing Webmaster Tools (BING_API_KEY)"),
  }),
  ...section("The sitemap, as given to build", {
    site: BUILD.site,
    out: option(BUILD.out, "--out <dir>", "the folder or s3:// address that it was written to"),
    name: option(BUILD.name, "--name <file>", "its entry point (default: sitemap.xml)"),
    filesUrl: option(BUILD.filesUrl, "--files-url <url>", "where its files are served, if not under the site"),
    state: option(BUILD.state, "--state <file|url>", "the state that holds the changes"),
  }),
  ...section("Sending", {
    /** Send IndexNow every URL. */
    all: option(onOff, "--all", "send IndexNow every URL, changed or not"),
    /** Seconds to wait for a deploy in progress. `true` is 600. */
    wait: option<boolean | number>(
      kind("a number of seconds", v.union([v.boolean(), seconds.schema]), { fromText: numberOrText }),
      "--wait [seconds]",
      "wait for a deploy in progress (default: 600)",
    ),
    /** The Search Console property. Default: the closest one that covers the site. */
    property: option(address, "--property <name>", "the Search Console property (default: the one that matches)"),
    /** Send nothing, and give what Search Console knows of each sitemap. */
    status: option(onOff, "--status", "send nothing; show when Google last read each sitemap"),
    /** Contact no engine, and give what would be sent. */
    dryRun: option(onOff, "--dry-run", "send nothing; show what would be sent"),
    /** Submit although `check` finds errors, or the live sitemap is not the one that was built. */
    force: option(onOff, "--force", "submit despite check errors, or an older sitemap on the site"),
    json: JSON_OUTPUT,
  }),
  ...section("Requests", {
    /** Another IndexNow participant, such as `https://yandex.com/indexnow`. */
    indexnowEndpoint: option(address, "--indexnow-endpoint <url>", "another IndexNow participant"),
    /** A stand-in for `https://searchconsole.googleapis.com`. */
    googleEndpoint: option(address, "--google-endpoint <url>", "a stand-in for Google's API"),
    /** A stand-in for `https://ssl.bing.com/webmaster/api.svc/json`. */
    bingEndpoint: option(address, "--bing-endpoint <url>", "a stand-in for Bing's API"),
    /** For requests to the site. The engines get only its `timeout` and `userAgent`. */
    crawl: CRAWL,
    ...crawlFlags(REQUEST_KEYS),
  }),
  ...RUN,
};

export interface SubmitOptions extends OptionsOf<typeof SUBMIT> {}
