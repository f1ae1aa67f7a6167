import { SitemapError } from "../base/error.js";
import { countOf, formatNumber } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import { RequestError } from "../http/failure.js";
import type { BuildOptions } from "../options/build.js";
import type { Comparison } from "../publish/comparison.js";
import { outBelowSource } from "../publish/location.js";
import type { Collection, Layout } from "../sitemap/index.js";
import type { StatePlace } from "../state/state.js";
import type { Sources } from "./gather/open-sources.js";

export function refuseStdoutExtras(
  { addSitemap, gzip, html, robots, splitBy, styled }: BuildOptions,
  state: StatePlace | undefined,
): void {
  const extras = {
    "--add-sitemap": addSitemap?.length,
    "--gzip": gzip,
    "--html": html,
    "--robots": robots,
    "--split-by": splitBy,
    "--styled": styled,
    "--state URL": state?.remote,
  };
  const [flag] = Object.entries(extras).find(([, given]) => given) ?? [];
  if (flag === undefined) return;
  throw new SitemapError("usage", `${flag} writes more than one file, and stdout takes one.`, {
    hint: "Give a folder with --out.",
  });
}

export function warnOfOptions(options: BuildOptions, layout: Layout, log: Log): void {
  if (options.protocol === "0.84") {
    log.warn({
      rule: "legacy-namespace",
      message: "Protocol 0.84 dates from 2005, and search engines no longer say that they read it.",
      hint: "Leave --protocol out, unless a system of yours needs that version.",
    });
  }
  if (options.gzipLevel !== undefined && !layout.gzip) log.note("--gzip-level does nothing without --gzip.");
  const below = outBelowSource(options);
  if (below !== undefined && options.filesUrl === undefined) {
    log.note(
      `The files go into a subfolder of the site, and are named as if served from its top. If they are deployed there, add --files-url ${layout.urlOf(below)}`,
    );
  }
  if (layout.format === "txt" && (options.images || options.videos || options.news || options.languages)) {
    log.note("A text sitemap holds only URLs: no dates, media or translations.");
  }
}

/** Throws rather than let an empty result, or a lossy one in a strict build, replace a good sitemap. */
export function refuseBadResult(entries: Collection, sources: Sources, { strict }: BuildOptions, log: Log): void {
  if (log.refusedLosses > 0) {
    throw log.refusal(
      "strict",
      `${countOf(log.refusedLosses, "row or field", "rows or fields")} could not be used, so nothing was written.`,
      `Correct the input, or ${strict ? "leave --strict out" : "lower the rule to a warning"} to build without what is bad.`,
    );
  }
  if (entries.size > 0) return;
  if (log.counts["site-unavailable"]) throw log.refusal("empty", "No page could be read, so nothing was written.");
  const reasons = Object.entries(log.skipped).map(([reason, count]) => `${formatNumber(count)} ${reason}`);
  const cause =
    reasons.length > 0 ? `Everything was left out (${reasons.join(", ")})` : "The sources hold no page or URL";
  throw log.refusal("empty", `${cause}, so nothing was written.`, emptyHint(sources, log));
}

/** Without a state, a page that an outage hides cannot keep its entry, so the old files stay. */
export function refuseBlindLoss({ removed }: Comparison, log: Log): void {
  if (removed === 0 || !log.counts["site-unavailable"]) return;
  throw log.refusal(
    "shrink",
    `This build would lose ${countOf(removed, "URL")} while the site is not answering as itself. The old files were kept.`,
  );
}

/** Gives the error that ended a build, with a `site-unavailable` finding if the crawl was turned away at its start. */
export function namingOutage(error: unknown, log: Log): unknown {
  if (!(error instanceof RequestError && error.isOutage)) return error;
  log.add({ rule: "site-unavailable", message: "The site did not answer as itself, so nothing was written." });
  error.findings.push(...log.findings);
  return error;
}

function emptyHint({ folders }: Sources, log: Log): string {
  if (Object.keys(log.skipped).length > 0) return "--explain says why each was left out.";
  if (folders.length === 0) return "Check that the source is the right one, and complete.";
  return `There is no HTML file in ${folders.join(", ")}. Build the site first. If a server renders its pages, crawl it (sitemapsmith build http://localhost:3000 --site ...) or give a list of URLs.`;
}
