import { SitemapError } from "../base/error.js";
import { byStake } from "../base/finding.js";
import { IdleGlobs, pathFilter } from "../base/path-filter.js";
import { countOf, formatNumber, quote } from "../base/wording.js";
import type { CheckResult } from "../check/result.js";
import { CheckRun } from "../check/run.js";
import { type Fault, Log } from "../findings/log.js";
import type { AuditOptions } from "../options/audit.js";
import { hasGoogle, hasLogs } from "../options/indexing.js";
import { Site } from "../protocol/site.js";
import { showPagesTo } from "../site/kinds/unlisting.js";
import type { SurveyOptions } from "../site/survey.js";
import { openAgainst } from "./against/open.js";
import type { Against } from "./against/run.js";
import { type AuditedSite, surveySubject } from "./audited-site.js";
import { findBrokenLinks } from "./broken-links.js";
import type { AuditContext } from "./context.js";
import { CrossCheck } from "./cross-check.js";
import { examinedByAudit } from "./examined.js";
import { unlistedTranslations } from "./hreflang-targets.js";
import { Listing, type Sample } from "./listing.js";
import { tabulatePages } from "./pages/rows.js";
import type { AuditResult, Coverage } from "./result.js";
import { findSubject, type Subject, siteOfListing } from "./subject.js";

export async function runAudit(target: string, options: AuditOptions, log: Log): Promise<AuditResult> {
  const { run, against, ofSite } = await compare(target, options, log);
  // Only now has the survey been let go, which makes room for many rules.
  await against?.saveRedirects();
  const checked = run.result();
  if (ofSite.indexing) checked.findings.sort(byStake);
  return { ...checked, ...ofSite };
}

interface Comparison {
  run: CheckRun;
  against: Against | undefined;
  ofSite: Omit<AuditResult, keyof CheckResult>;
}

async function compare(target: string, options: AuditOptions, log: Log): Promise<Comparison> {
  const sample = sampleOf(options);
  const asksEngines = hasLogs(options) || hasGoogle(options);
  if (asksEngines) log.holdAll();
  const subject = await findSubject(target, options, log);
  const run = new CheckRun({ ...options, site: subject.site, fix: false }, log);
  const listing = new Listing(sample);
  await readSitemap(subject, run, listing, options);

  const entries = listing.entries();
  const { dropParam, keepParam } = options;
  const site = new Site(subject.site ?? siteOfListing(subject.start, entries), { dropParam, keepParam });
  if (options.site === undefined && subject.kind === "folder") {
    log.note(`The folder was taken to be served at ${site.base} (--site changes that).`);
  }
  if (sample) {
    const share = `${formatNumber(entries.length)} of ${countOf(listing.size, "URL")}`;
    log.note(`The sample holds ${share}. It cannot show unlisted pages or orphans.`);
  }
  const own = entries.filter(({ url }) => site.contains(site.clean(url)));
  if (own.length < entries.length) log.note(describeForeign(entries.length - own.length, own.length, site));
  if (own.length === 0 && entries.length > 0 && log.errors === 0) {
    // Otherwise an audit that compared nothing would pass.
    throw new SitemapError("usage", `No listed URL is under ${site.base}: the first is ${quote(entries[0]?.url)}.`, {
      hint: "Give the site's public address with --site.",
    });
  }
  const idleGlobs = new IdleGlobs(options);
  const passes = pathFilter(options);
  const wanted = passes ? own.filter(({ url }) => passes(site.below(site.clean(url)))) : own;
  const context = { run, subject, site, options, wanted };
  const addIndexing = asksEngines ? await (await import("./indexing/run.js")).openIndexing(context) : undefined;

  // With none of its URLs on this site, the sitemap is another site's, and a crawl would only call every page unlisted.
  const bothWays = !sample && (own.length > 0 || entries.length === 0);
  const against = await openAgainst(context);
  const survey = await surveySite(context, listing, { links: bothWays, fingerprint: against?.comparesContent });
  const crossCheck = new CrossCheck(survey, listing, log);
  const outcomes = crossCheck.judge(wanted, run.ownFiles);
  if (outcomes.blocked > 0 && !run.robotsFor(site.origin)) {
    const blocked = countOf(outcomes.blocked, "listed URL");
    log.note(`The folder's robots.txt disallows ${blocked}, but counts only at ${site.origin}/robots.txt`);
  }
  if (bothWays) {
    for (const { url } of idleGlobs.remain ? own : []) idleGlobs.see(site.below(site.clean(url)));
    showPagesTo(idleGlobs, survey.visits, site);
    for (const note of idleGlobs.notes()) log.note(note);
  }
  const coverage = bothWays ? compareLinks(crossCheck, survey, context) : undefined;
  if (survey.graph && log.isOn("link-broken")) await findBrokenLinks(survey, survey.graph, context);
  const oldUrls = await against?.judge(survey);
  if (log.isOn("media-unreachable") && wanted.some(({ media }) => media)) {
    await (await import("./media.js")).auditMedia(context);
  }
  const { pages, sections } = tabulatePages({ entries, survey, missing: crossCheck.missing }, context);
  log.baseline?.vouch(examinedByAudit(context, listing, survey, { coverage, pages, against: oldUrls }));
  const indexing = await addIndexing?.({ ...context, listing, survey, pages });
  const ofSite = {
    site: site.base,
    outcomes,
    coverage,
    ...(oldUrls && { against: oldUrls }),
    pages,
    sections,
    ...(indexing && { indexing }),
  };
  return { run, against, ofSite };
}

/** Before its launch a new site may have no sitemap, and its old URLs can be followed all the same. */
async function readSitemap(
  { sitemap, start }: Subject,
  run: CheckRun,
  listing: Listing,
  options: AuditOptions,
): Promise<void> {
  try {
    await run.read([sitemap], { robotsFrom: start, onEntry: (entry, place) => listing.add(entry, place) });
  } catch (error) {
    const isAbsent = error instanceof SitemapError && error.message.startsWith("No sitemap was found");
    if (!isAbsent || options.against === undefined || options.sitemap !== undefined) throw error;
    run.incomplete = true;
    run.log.warn({
      rule: "robots-no-sitemap",
      message: error.message,
      hint: "Build one before the launch, or name it with --sitemap.",
    });
  }
}

function sampleOf({ sample, seed }: AuditOptions): Sample | undefined {
  if (sample !== undefined) return { size: sample, seed: seed ?? 1 };
  if (seed !== undefined) throw new SitemapError("usage", "--seed chooses a sample, and needs --sample.");
  return undefined;
}

function describeForeign(foreign: number, own: number, { base }: Site): string {
  if (own > 0) return `${countOf(foreign, "listed URL is", "listed URLs are")} not under ${base} and went unchecked.`;
  return `No listed URL is under ${base}, so no page was compared. Give the site's public address with --site.`;
}

async function surveySite(
  { run, subject, site, options, wanted }: AuditContext,
  listing: Listing,
  wants: Pick<SurveyOptions, "links" | "fingerprint">,
): Promise<AuditedSite> {
  const remarks = new Log({ maxFindings: 1 });
  function warn(fault: Fault): void {
    remarks.add(fault);
    if (isFinding(fault.rule, options)) run.log.add(fault);
  }
  const reading = { ...options, site, ...wants, documents: true, log: { warn, note: run.log.note } };
  const alternates = run.log.isOn("hreflang-target") ? wanted.flatMap((listed) => listed.alternates ?? []) : [];
  const translations = unlistedTranslations(alternates, site, listing);
  const survey = await surveySubject(
    subject,
    [...wanted.map(({ url }) => url), ...new Set(translations.map(({ href }) => href))],
    reading,
  );
  noteRemarks(remarks, run.log, options);
  if (remarks.counts["page-shell"]) survey.partial ??= "its pages are empty until their scripts run (see --render)";
  return survey;
}

/** Said in other ways, as by page-status or page-redirect, where they concern the sitemap. */
const COVERED = ["loc-out-of-scope", "page-unreachable", "redirect-loop", "loc-duplicate", "page-shell"];
/** The user's level for one of these is about the sitemap, and says nothing of a page that breaks the same rule. */
const OF_THE_SITEMAP = ["loc-out-of-scope", "loc-invalid", "loc-duplicate", "lastmod-invalid", "page-not-canonical"];
/** These put the audit's own verdicts in doubt. */
const OF_THE_HOST = ["hosting-rule", "hosting-conflict"];

function isFinding(rule: string, { rules = {} }: AuditOptions): boolean {
  return OF_THE_HOST.includes(rule) || (rule in rules && !OF_THE_SITEMAP.includes(rule));
}

/** What reading the site turned up besides its verdicts is only a note, unless the user has given the rule a level. */
function noteRemarks({ findings, counts }: Log, log: Log, options: AuditOptions): void {
  for (const { rule, url, message } of findings) {
    if (COVERED.includes(rule) || isFinding(rule, options)) continue;
    const more = (counts[rule] ?? 1) - 1;
    const rest = more > 0 ? ` The same goes for ${formatNumber(more)} more.` : "";
    log.note(`${url === undefined ? "" : `${url}: `}${message}${rest}`);
  }
}

/** Finds unlisted pages and orphans, each only where the evidence allows it. */
function compareLinks(
  crossCheck: CrossCheck,
  { visits, partial, trapped, graph, offline }: AuditedSite,
  { run, options, wanted }: AuditContext,
): Coverage | undefined {
  if (partial !== undefined) run.log.note(`Not all of the site was seen, so no page is called an orphan: ${partial}.`);
  const { orphans, undecided } =
    graph && partial === undefined ? crossCheck.findOrphans(graph) : { orphans: 0, undecided: 0 };
  if (undecided > 0) {
    const pages = countOf(undecided, "listed page");
    run.log.note(`No link was seen to ${pages} in an endless section, but its unvisited part may have one.`);
  }
  // No crawl could read these, so it still counts as whole.
  const failed = visits.filter(({ verdict }) => verdict.reason === "unreachable").length;
  const blindSpots = failed > 0 ? [`${countOf(failed, "page")} that failed`] : [];
  const unread = visits.filter(({ verdict, status }) => !offline && verdict.reason === "excluded" && !status).length;
  if (unread > 0) blindSpots.push(`${countOf(unread, "page")} that --exclude left unread (--unlist reads them)`);
  if (trapped) blindSpots.push("the unvisited part of an endless section");
  if (orphans > 0 && blindSpots.length > 0 && run.log.isOn("page-orphan")) {
    run.log.note(`An orphan may yet be linked from ${blindSpots.join(" or from ")}.`);
  }
  if (run.incomplete) {
    run.log.note(
      `${wanted.length > 0 ? "Part of the" : "The"} sitemap could not be read, so no page is called unlisted.`,
    );
    return undefined;
  }
  const onlyLinked = crossCheck.findUnlisted(options);
  const both = crossCheck.indexable - orphans;
  return {
    both,
    onlyListed: crossCheck.checked - both,
    onlyLinked,
    complete: partial === undefined && undecided === 0 && unread === 0,
  };
}
