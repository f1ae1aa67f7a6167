import { UrlTable } from "../base/url-table.js";
import { countOf } from "../base/wording.js";
import type { Fault, Log } from "../findings/log.js";
import type { AuditOptions } from "../options/audit.js";
import type { Visit } from "../page/visit.js";
import { urlKey } from "../protocol/url.js";
import { Unlisting } from "../site/kinds/unlisting.js";
import type { AuditedSite } from "./audited-site.js";
import { hreflangProblem, lastmodProblem } from "./disagreements.js";
import { hreflangTargetJudge } from "./hreflang-targets.js";
import type { LinkGraph } from "./link-graph.js";
import { judgeListed } from "./listed-page.js";
import type { Listed, Listing } from "./listing.js";
import { describeOrphan, orphanTest } from "./orphans.js";
import { OUTCOMES, type PageOutcome } from "./pages/row.js";

/** Holds a sitemap against a survey of its site, in both directions. Call `judge` first. */
export class CrossCheck {
  /** The listed URLs of which the survey could tell. */
  checked = 0;
  /** What `findUnlisted` has reported. */
  readonly missing = new Set<Visit>();
  readonly #listing: Listing;
  readonly #survey: AuditedSite;
  readonly #log: Log;
  readonly #indexable: [Listed, Visit][] = [];
  /** The indexable pages that are accounted for. */
  readonly #covered = new UrlTable();

  constructor(survey: AuditedSite, listing: Listing, log: Log) {
    this.#listing = listing;
    this.#survey = survey;
    this.#log = log;
  }

  get indexable(): number {
    return this.#indexable.length;
  }

  /** Reports what is wrong with each of these listed URLs, and counts what became of all that are listed. */
  judge(entries: Listed[], ownFiles: ReadonlySet<string>): Record<PageOutcome, number> {
    const survey = this.#survey;
    const outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<PageOutcome, number>;
    outcomes.unchecked = this.#listing.size - entries.length;
    const judgeTargets = hreflangTargetJudge(survey, this.#listing);
    const datedByUs: Fault[] = [];
    for (const listed of entries) {
      const visit = survey.find(listed.url);
      const { outcome, problem } = judgeListed(listed.url, visit, survey);
      outcomes[outcome]++;
      this.#log.addAt(listed, problem);
      const onPage = outcome === "indexable" ? visit?.page?.alternates : undefined;
      for (const fault of judgeTargets([...(listed.alternates ?? []), ...(onPage ?? [])]))
        this.#log.addAt(listed, fault);
      if (visit?.verdict.loc !== undefined) this.#covered.add(this.#keyOf(visit.verdict.loc));
      if (outcome !== "indexable" || !visit) continue;
      if (visit.verdict.reason === "duplicate") this.#judgeTwin(listed, visit.verdict.target ?? "");
      this.#indexable.push([listed, visit]);
      if (!visit.page) continue;
      const misdated = lastmodProblem(listed, visit.page);
      if (misdated && ownFiles.has(listed.file ?? "")) datedByUs.push(misdated);
      else this.#log.addAt(listed, misdated);
      this.#log.addAt(listed, hreflangProblem(listed, visit.page, survey.site, this.#listing));
    }
    // A build dates a page by its content, and passes over a declared date that is a stamp or did not move with it.
    if (datedByUs[0] && this.#log.isOn("page-lastmod")) {
      const pages = countOf(datedByUs.length, "page declares", "pages declare");
      this.#log.note(
        `${pages} another date than the build gave. If edited since, build again. ${datedByUs[0].message}`,
      );
    }
    this.checked = this.#listing.size - outcomes.unchecked;
    return outcomes;
  }

  /** Reports the listed pages to which no way leads, and counts them and those of which that cannot be known. */
  findOrphans(graph: LinkGraph): { orphans: number; undecided: number } {
    const isOrphan = orphanTest(this.#survey, graph);
    const counts = { orphans: 0, undecided: 0 };
    for (const [listed, visit] of this.#indexable) {
      // A separate mobile page, an image or a feed is not found through links.
      const answer = visit.verdict.loc !== undefined && isOrphan(visit);
      if (answer === undefined) counts.undecided++;
      if (!answer) continue;
      counts.orphans++;
      this.#log.addAt(listed, describeOrphan(listed.url, visit, graph));
    }
    return counts;
  }

  /** Reports the indexable pages that the sitemap lacks and should have, and gives their number. */
  findUnlisted(options: AuditOptions): number {
    const { site, visits, graph } = this.#survey;
    const unlisting = new Unlisting(visits, site, options);
    const optional: Visit[] = [];
    const before = this.#covered.size;
    for (const visit of visits) {
      const { file, page, verdict } = visit;
      if (verdict.loc === undefined || !(page || options.documents) || unlisting.verdictOn(visit)) continue;
      const known = this.#covered.size;
      if (this.#listing.has(verdict.loc) || this.#covered.add(this.#keyOf(verdict.loc)) < known) continue;
      if (unlisting.kindsOf(visit).length > 0) {
        optional.push(visit);
        continue;
      }
      this.missing.add(visit);
      const source = graph?.linksTo(visit)[0];
      this.#log.add({
        rule: "page-unlisted",
        message: `${verdict.loc} can be indexed, but is not in the sitemap.${source ? ` ${source} links to it.` : ""}`,
        hint: "Add it to the sitemap. If it should stay out of search results, give it noindex or a canonical.",
        file,
        url: verdict.loc,
      });
    }
    if (optional.length > 0 && this.#log.isOn("page-unlisted")) {
      const pages = countOf(optional.length, "page is", "pages are");
      this.#log.note(`${pages} not in the sitemap, and need not be: ${unlisting.describe(optional).counts}.`);
    }
    return this.#covered.size - before - optional.length;
  }

  /** A listed URL stands for the spelling that a build would choose, unless that is listed too. */
  #judgeTwin(listed: Listed, target: string): void {
    this.#covered.add(this.#keyOf(target));
    if (!this.#listing.has(target)) return;
    this.#log.addAt(listed, {
      rule: "loc-duplicate",
      target,
      message: `${listed.url} is the same page as ${target}, which is listed too.`,
      hint: "List one of them, and give the page that one as its canonical.",
    });
  }

  /** A server may show one page as `/a` and as `/a/`. In a folder, those would be two files. */
  #keyOf(loc: string): string {
    return this.#survey.offline ? urlKey(loc) : this.#survey.site.pageKey(loc);
  }
}
