import { SitemapError } from "../../base/error.js";
import { extended } from "../../base/json.js";
import { pathFilter } from "../../base/path-filter.js";
import { countOf, quote } from "../../base/wording.js";
import { withClient } from "../../http/client.js";
import type { Move } from "../../moves/plan.js";
import { RedirectFile } from "../../moves/redirect-file.js";
import { originOf } from "../../protocol/url.js";
import { journeyFrom } from "../../site/journey.js";
import type { AuditedSite } from "../audited-site.js";
import type { AuditContext } from "../context.js";
import { explore } from "../explore.js";
import { byNeed, describeOutcomes, faultOf } from "./faults.js";
import { type Case, isTemporary, oldUrlJudge } from "./judge.js";
import { isLaunched, oldHostVisitor } from "./old-hosts.js";
import { type OldPage, type OldSite, readOldSite } from "./old-site.js";
import type { OldUrl } from "./old-url.js";
import { doubtGuesses, proposeTargets } from "./propose.js";

export interface Against {
  /** The old pages' content is known, so the survey should take that of the new ones. */
  comparesContent: boolean;
  /** Follows every old URL, and reports those that lead astray. */
  judge(survey: AuditedSite): Promise<OldUrl[]>;
  /** Writes the rules for what was judged. A large site's survey should be let go first. */
  saveRedirects(): Promise<void>;
}

/** Reads the old site and the file of redirects, so that a fault in either wastes no crawl. */
export async function readAgainst(target: string, context: AuditContext): Promise<Against> {
  const { site, subject, options, run } = context;
  const folder = subject.kind === "folder" ? subject.start : undefined;
  const host = options.hosting === "none" ? undefined : options.hosting;
  const file = options.redirects && (await RedirectFile.open(options.redirects, { site, folder, host }));
  const old = await readOldSite(target, context);
  let moves: Move[] = [];

  async function judge(seen: AuditedSite): Promise<OldUrl[]> {
    const cases = await followAll(old, seen, context);
    doubtGuesses(cases);
    if (seen.graph && !seen.cutShort) proposeTargets(cases, seen);
    else run.log.note("Not all of the site was seen, so no lost URL is matched with a new page.");
    for (const { row, heir } of cases) {
      if (heir !== undefined && (row.outcome === "redirect-chain" || row.outcome === "redirect-temporary")) {
        Object.assign(row, { movedTo: heir, evidence: "redirect" });
      }
    }
    for (const one of cases.toSorted(byNeed)) {
      const { row, doubt } = one;
      const fault = faultOf(one, seen);
      // In a build, a lost URL is only a warning.
      if (fault)
        run.log.add(extended(fault, { tolerated: doubt !== undefined }), row.outcome === "lost" ? "error" : undefined);
    }
    const rows = cases.map(({ row }) => row);
    noteLimits(rows, context);
    if (file) moves = cases.flatMap((one) => (lacksRule(one) ? [{ from: one.from, to: one.row.movedTo ?? "" }] : []));
    return rows;
  }

  async function saveRedirects(): Promise<void> {
    if (file) await file.save(moves, run.log);
  }
  return { comparesContent: old.pages.some(({ page }) => page), judge, saveRedirects };
}

/** A chain may lie wholly on an old host, which the site's rules do not reach. */
function lacksRule({ from, row: { url, movedTo, hops } }: Case): boolean {
  const last = hops.at(-1);
  const isRuled = last && !isTemporary(last) && last.location === movedTo && (hops.at(-2)?.location ?? url) === from;
  return movedTo !== undefined && movedTo !== from && !isRuled;
}

async function followAll({ pages, site: oldSite }: OldSite, seen: AuditedSite, context: AuditContext): Promise<Case[]> {
  const { site, subject, options, run } = context;
  const isElsewhere = (url: string): boolean => originOf(url) !== site.origin;
  const onSite = (url: string): string => {
    if (!isElsewhere(url)) return url;
    if (oldSite?.contains(url)) return site.base + url.slice(oldSite.base.length);
    const path = url.slice(originOf(url).length);
    return site.contains(site.clean(site.origin + path)) ? site.origin + path : site.base + path.slice(1);
  };
  const passes = pathFilter(options);
  const wanted = passes ? pages.filter(({ url }) => passes(site.below(site.clean(onSite(url))))) : pages;
  let starts = wanted.map(({ url }) => (isElsewhere(url) && !isLaunched(context, url) ? onSite(url) : url));

  const survey = seen.offline
    ? seen
    : await withClient(subject.start, { ...options.crawl, signal: options.signal }, async (client) => {
        const abroad = oldHostVisitor(starts, client, context);
        const asked = await explore([site.base, ...starts], seen, context, abroad);
        const oldOrigins = new Set(starts.map(originOf));
        // An old host that still shows a page itself has not been switched over.
        starts = starts.map((start) => {
          const { url, end } = isElsewhere(start) ? journeyFrom(start, asked) : { url: start, end: undefined };
          return end?.verdict.loc !== undefined && oldOrigins.has(originOf(url)) ? onSite(url) : start;
        });
        return explore(starts, asked, context, abroad);
      });

  const assumed = wanted.filter(({ url }, at) => url !== starts[at]);
  if (assumed[0]) {
    const [first, ...others] = new Set(assumed.map(({ url }) => originOf(url)));
    const hosts = others.length > 0 ? `${first} and ${countOf(others.length, "other host")}` : first;
    const urls = `${countOf(assumed.length, "old URL")} on ${hosts}`;
    const state = isLaunched(context, assumed[0].url) ? "still answers. It must" : "must";
    run.log.note(`The paths of ${urls} were looked for on ${site.base}. The old host ${state} redirect them there.`);
  }
  const judge = oldUrlJudge(survey, homeOf(pages));
  return wanted.map((old, at) => judge(old, starts[at] ?? old.url));
}

/** The URL below which all the others lie. */
function homeOf(pages: readonly OldPage[]): string | undefined {
  const { url: home } = pages.reduce((best, page) => (page.url.length < best.url.length ? page : best));
  const folder = home.replace(/\/?$/, "/");
  return pages.length > 1 && pages.every(({ url }) => url === home || url.startsWith(folder)) ? home : undefined;
}

function noteLimits(rows: readonly OldUrl[], { run: { log }, site }: AuditContext): void {
  const unchecked = rows.filter(({ outcome }) => outcome === "unchecked");
  if (unchecked.length === rows.length && log.errors === 0) {
    // Otherwise an audit that followed nothing would pass.
    const first = rows[0] ? `: the first is ${quote(rows[0].url)}` : "";
    throw new SitemapError("usage", `No old URL could be followed on ${site.base}${first}.`, {
      hint: "Look at --site, --include and --exclude. A folder cannot show what a server answers: audit the running site.",
    });
  }
  log.note(describeOutcomes(rows));
  const remark = (some: OldUrl[], words: string): void => {
    if (some[0]) log.note(`For ${countOf(some.length, "old URL")}, such as ${some[0].url}, ${words}.`);
  };
  remark(unchecked, "the answer is not known, as it lies outside what this audit could or might request");
  remark(
    rows.filter(({ outcome, verdict }) => outcome === "moved" && verdict === "unchecked"),
    "the redirect leads to an address that was not checked",
  );
  remark(
    rows.filter(({ outcome, verdict }) => outcome === "kept" && verdict === "not-canonical"),
    "the page still answers and names another as its canonical. A redirect is the surer signal",
  );
}
