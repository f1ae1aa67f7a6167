import { SitemapError } from "../base/error.js";
import { pathFilter } from "../base/path-filter.js";
import { countOf, formatNumber, quote } from "../base/wording.js";
import { CheckRun } from "../check/run.js";
import { defaultUserAgent } from "../http/headers.js";
import { Site } from "../protocol/site.js";
import { Comparison } from "./comparison.js";
import { surveyFolder } from "./folder-survey.js";
import { type Listed, Listing, type Sample } from "./listing.js";
import type { AuditOptions } from "./options.js";
import type { AuditResult, Coverage } from "./result.js";
import { SiteRemarks } from "./site-remarks.js";
import { findSubject, type Subject, siteOfListing } from "./subject.js";
import type { Survey } from "./survey.js";

/** What the steps of one audit share once the sitemap has been read. */
interface Context {
  run: CheckRun;
  subject: Subject;
  site: Site;
  options: AuditOptions;
  /** The listed URLs that are to be compared with the site. */
  wanted: Listed[];
}

export async function runAudit(target: string, options: AuditOptions): Promise<AuditResult> {
  const sample = sampleOf(options);
  const startNotes: string[] = [];
  const subject = await findSubject(target, options, (text) => startNotes.push(text));
  const run = new CheckRun({ ...options, site: subject.site, fix: false });
  run.notes.push(...startNotes);
  const listing = new Listing(sample);
  await run.read([subject.sitemap], {
    robotsFrom: subject.start,
    onEntries({ file, entries, lines, columns }) {
      for (const [index, entry] of entries.entries()) {
        listing.add(entry, { file, line: lines[index], column: columns[index] });
      }
    },
  });

  const entries = listing.entries();
  const { dropParam, keepParam } = options;
  const site = new Site(subject.site ?? siteOfListing(subject.start, entries), { dropParam, keepParam });
  if (options.site === undefined && subject.kind === "folder") {
    run.notes.push(`The folder was taken to be served at ${site.base} (--site changes that).`);
  }
  if (sample) {
    const share = `${formatNumber(entries.length)} of ${countOf(listing.size, "URL")}`;
    run.notes.push(`The sample holds ${share}. It cannot show unlisted pages or orphans.`);
  }
  const own = entries.filter(({ url }) => site.contains(site.clean(url)));
  if (own.length < entries.length) run.notes.push(describeForeign(entries.length - own.length, own.length, site));
  if (own.length === 0 && entries.length > 0 && run.log.kept.errors === 0) {
    // Otherwise an audit that compared nothing would pass.
    throw new SitemapError("usage", `No listed URL is under ${site.base}: the first is ${quote(entries[0]?.url)}.`, {
      hint: "Give the site's public address with --site.",
    });
  }
  const passes = pathFilter(options);
  const wanted = passes ? own.filter(({ url }) => passes(site.pathOf(site.clean(url)))) : own;
  const context = { run, subject, site, options, wanted };

  // With none of its URLs on this site, the sitemap is another site's, and a crawl would only call every page unlisted.
  const bothWays = !sample && (own.length > 0 || entries.length === 0);
  const survey = await surveySite(context, bothWays);
  const comparison = new Comparison(survey, listing, (finding) => run.log.add(finding));
  const outcomes = comparison.judge(wanted);
  if (outcomes.blocked > 0 && !run.robotsFor(site.origin)) {
    const blocked = countOf(outcomes.blocked, "listed URL");
    run.notes.push(`The folder's robots.txt disallows ${blocked}, but counts only at ${site.origin}/robots.txt`);
  }
  const coverage = bothWays ? compareLinks(comparison, survey, context) : undefined;
  if (run.log.isOn("media-unreachable") && wanted.some(({ media }) => media)) await auditMedia(context);
  return { ...run.result(), site: site.base, outcomes, coverage };
}

function sampleOf({ sample, seed }: AuditOptions): Sample | undefined {
  if (sample === undefined) {
    if (seed !== undefined) throw new SitemapError("usage", "--seed chooses a sample, and needs --sample.");
    return undefined;
  }
  if (Number.isInteger(sample) && sample > 0) return { size: sample, seed: seed ?? 1 };
  throw new SitemapError("usage", `--sample cannot be ${quote(sample)}.`, { hint: "Give a whole number, 1 or more." });
}

function describeForeign(foreign: number, own: number, { base }: Site): string {
  if (own > 0) return `${countOf(foreign, "listed URL is", "listed URLs are")} not under ${base} and went unchecked.`;
  return `No listed URL is under ${base}, so no page was compared. Give the site's public address with --site.`;
}

async function surveySite({ run, subject, site, options, wanted }: Context, followLinks: boolean): Promise<Survey> {
  const { include, exclude, crawl, signal, onProgress } = options;
  const remarks = new SiteRemarks();
  const note = (text: string): void => void run.notes.push(text);
  const reading = { site, links: followLinks, documents: true, include, exclude, signal, onProgress };
  const visiting = { ...reading, report: remarks.add, note };
  let survey: Survey;
  if (subject.kind === "folder") survey = await surveyFolder(subject.start, visiting);
  else {
    const { surveyLive } = await import("./live-survey.js");
    const ownPolicy = run.robotsFor(site.origin)?.policyFor(crawl?.userAgent ?? defaultUserAgent());
    survey = await surveyLive(subject.start, { ...visiting, crawl, seeds: wanted.map(({ url }) => url), ownPolicy });
  }
  run.notes.push(...remarks.notes());
  if (remarks.needsScripts) survey.partial ??= "its pages are empty until their scripts run (see --render)";
  return survey;
}

/** Finds unlisted pages and orphans, each only where the evidence allows it. */
function compareLinks(
  comparison: Comparison,
  { partial, blindSpots }: Survey,
  { run, options }: Context,
): Coverage | undefined {
  if (partial !== undefined)
    run.notes.push(`Not all of the site was seen, so no page is called an orphan: ${partial}.`);
  const { orphans, undecided } = partial === undefined ? comparison.findOrphans() : { orphans: 0, undecided: 0 };
  if (undecided > 0) {
    const pages = countOf(undecided, "listed page");
    run.notes.push(`No link was seen to ${pages} in an endless section, but its unvisited part may have one.`);
  }
  if (orphans > 0 && blindSpots.length > 0 && run.log.isOn("page-orphan")) {
    run.notes.push(`An orphan may yet be linked from ${blindSpots.join(" or from ")}.`);
  }
  if (run.incomplete) {
    run.notes.push("Part of the sitemap could not be read, so no page is called unlisted.");
    return undefined;
  }
  const onlyLinked = comparison.findUnlisted(options.documents === true);
  const both = comparison.indexable - orphans;
  return {
    both,
    onlyListed: comparison.checked - both,
    onlyLinked,
    complete: partial === undefined && undecided === 0,
  };
}

async function auditMedia({ run, subject, site, options, wanted }: Context): Promise<void> {
  const [{ withClient }, { checkMedia }, { mediaProbe }] = await Promise.all([
    import("../http/client.js"),
    import("./media.js"),
    import("./media-probe.js"),
  ]);
  const { crawl, signal, onProgress, externalMedia = false } = options;
  const robots = run.robotsFor(site.origin);
  const unchecked = await withClient(
    subject.kind === "live" ? subject.start : site.base,
    { ...crawl, signal },
    (client) =>
      checkMedia(wanted, {
        probe: mediaProbe(subject, { site, robots, client, externalMedia }),
        concurrency: client.concurrency,
        report: (finding) => run.log.add(finding),
        signal,
        onProgress,
      }),
  );
  if (unchecked === 0) return;
  const subjectText = countOf(unchecked, "image or video was", "images and videos were");
  const reason = externalMedia ? "robots.txt keeps this crawler out" : "--external-media requests those on other hosts";
  run.notes.push(`${subjectText} not checked: ${reason}.`);
}
