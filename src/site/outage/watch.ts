import pMap from "p-map";
import { now } from "../../base/clock.js";
import { countOf } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import { lean, type Visit } from "../../page/visit.js";
import { DAY_MS, dateTime, formatTime } from "../../protocol/date.js";
import { respellingKey } from "../../protocol/respelling.js";
import type { Site } from "../../protocol/site.js";
import { FEWEST, groupsOf, isMereEdit, isRetitled, MANY, Scale, type Suspect } from "./groups.js";
import { type KnownPage, type KnownPages, setAside, symptomOf } from "./symptom.js";

/** What a crawl lends to the search for an outage. */
interface Crawl {
  site: Site;
  /** Fetches an address anew. */
  ask(url: string): Promise<Visit>;
  concurrency: number;
}

/** Pages that gave one answer in place of their own. */
interface Outage {
  pages: readonly Suspect[];
  /** The answer is that of the whole site, and so is never believed. */
  isSiteWide?: boolean;
}

/** An answer that has lasted this long is the page's own. A weekend's outage is shorter. */
const PATIENCE_DAYS = 3;
const MAX_SECOND_LOOKS = 500;
/** After this many pages in a row with one answer, the crawl asks whether going on is of any use. */
const STREAK = 30;

/** Tells an outage from a change of the site by what it does: many pages suddenly alike or gone. See docs/crawling.md. */
export class OutageWatch {
  readonly #known: KnownPages;
  readonly #crawl: Crawl;
  #streak = { answer: "", length: 0 };

  constructor(known: KnownPages, crawl: Crawl) {
    this.#known = known;
    this.#crawl = crawl;
  }

  /** Takes each visit in order. True once the whole site gives one answer, so that the rest need not be fetched. */
  async isEverywhere(visit: Visit, witness: string): Promise<boolean> {
    const answer = this.#starkAnswer(visit);
    if (answer !== this.#streak.answer) this.#streak = { answer, length: 0 };
    if (answer === "" || ++this.#streak.length % STREAK !== 0) return false;
    return this.#starkAnswer(await this.#crawl.ask(witness)) === answer;
  }

  /**
   * Gives the finding and sets the visits aside, if they show an outage. `witness` is the first page that answered well,
   * and `turnedAway` are the failures of a site that stopped answering.
   */
  async judge(visits: Visit[], witness: Visit | undefined, turnedAway: readonly Visit[]): Promise<Fault | undefined> {
    const { suspects, scale } = this.#examine(visits);
    const groups = groupsOf(suspects).filter((group) => !isMereEdit(group));
    const ofSite = groups.length > 0 && witness ? await this.#newAnswerOf(witness) : undefined;
    const outages = groups
      .map((group) => this.#outageIn(group, scale, ofSite))
      .concat({ pages: turnedAway.flatMap((visit) => suspectOf(visit, undefined) ?? []), isSiteWide: true })
      .filter(({ pages }) => pages.length > 0);
    if (outages.length === 0) outages.push({ pages: await this.#lookAgain(groups.flat()) });
    const believed = outages.some(({ isSiteWide }) => isSiteWide) ? [] : suspects.filter(hasLasted);
    // A page that still fails keeps its entry, and must not start the wait again.
    for (const { visit, known } of believed) if (isUnread(visit)) visit.held = known?.held;
    const [largest] = outages.sort((a, b) => b.pages.length - a.pages.length);
    const finding = largest && this.#finding(largest);
    if (finding) this.#hold(visits, outages, new Set(believed.map(({ visit }) => visit)));
    return finding;
  }

  #hold(visits: Visit[], outages: readonly Outage[], believed: ReadonlySet<Visit>): void {
    const time = formatTime(Math.floor(now() / 1000) * 1000);
    for (const { pages, isSiteWide } of outages)
      for (const { visit, known } of isSiteWide ? [] : pages) visit.held = known && (known.held ?? time);
    // Pages that look well may be missing what the others gave them, such as a list of posts. But where earlier pages
    // have gone for good, more may go every day, and the rest cannot wait for ever.
    const holdsAll = !this.#known.isEmpty && [...believed].every(isUnread);
    for (const visit of holdsAll ? visits : standIns(outages, visits)) if (!believed.has(visit)) setAside(visit);
  }

  /** Only a page that was fetched has facts. One whose file has left a folder is gone for certain. */
  #knownAs({ url, verdict }: Visit): KnownPage | undefined {
    const known = verdict.loc === undefined ? this.#known.at(url) : this.#known.near(verdict.loc);
    return known?.facts && known;
  }

  /** Empty unless the page is known, and lost or under another title. */
  #starkAnswer(visit: Visit): string {
    const known = this.#knownAs(visit);
    const suspect = known && suspectOf(visit, known);
    const isStark = suspect && (visit.verdict.loc === undefined || isRetitled(suspect));
    return isStark ? `${suspect.symptom.key} ${visit.page?.title}` : "";
  }

  /** Once there is a past, only known pages can show an outage. */
  #examine(visits: readonly Visit[]): { suspects: Suspect[]; scale: Scale } {
    const spelling = (url: string): string => respellingKey(this.#crawl.site, url);
    const suspects: Suspect[] = [];
    const urls: string[] = [];
    let respelt: Set<string> | undefined;
    for (const visit of visits) {
      const known = this.#knownAs(visit);
      if (known) urls.push(visit.url);
      const suspect = known || this.#known.isEmpty ? suspectOf(visit, known) : undefined;
      if (suspect && known && visit.verdict.loc === undefined) {
        // A page that is listed from another spelling of its address is not lost.
        respelt ??= new Set(
          visits.flatMap(({ url, verdict }) => (verdict.loc && !this.#known.at(url) ? spelling(url) : [])),
        );
        if (respelt.size > 0 && respelt.has(spelling(visit.url))) continue;
      }
      if (suspect) suspects.push(suspect);
    }
    return { suspects, scale: new Scale(urls) };
  }

  /** What a page that answered well gives instead by now. Any other page that gave the same did so for the site. */
  async #newAnswerOf(witness: Visit): Promise<string | undefined> {
    const again = await this.#crawl.ask(witness.url);
    const isAsBefore = again.verdict.reason === witness.verdict.reason && again.status === witness.status;
    if (isAsBefore && again.page?.gist === witness.page?.gist) return undefined;
    return symptomOf(again, { facts: witness.page })?.key;
  }

  #outageIn(group: Suspect[], scale: Scale, ofSite: string | undefined): Outage {
    const key = group[0]?.symptom.key;
    const hasHome = group.some(({ visit, known }) => known && visit.url === this.#crawl.site.base);
    if (key === ofSite || (hasHome && group.length >= FEWEST)) return { pages: group, isSiteWide: true };
    // A first crawl meets broken links and redirects in any number, but not pages that fail.
    if (this.#known.isEmpty) return { pages: key === "unreachable" && group.length >= MANY ? group : [] };
    return { pages: scale.outageIn(group.filter((suspect) => !hasLasted(suspect))) };
  }

  /** Asks for known pages once more. Several that are back are an outage that comes and goes, and are given. */
  async #lookAgain(suspects: readonly Suspect[]): Promise<Suspect[]> {
    const doubted = suspects.filter(
      ({ known, symptom }) => known && symptom.kind !== "meant" && symptom.key !== "unreachable",
    );
    const step = Math.ceil(doubted.length / MAX_SECOND_LOOKS);
    const sample = doubted.filter((_, index) => index % step === 0);
    const { ask, concurrency } = this.#crawl;
    const looks = await pMap(sample, async (suspect) => ({ suspect, again: await ask(suspect.visit.url) }), {
      concurrency,
    });
    const back = looks.filter(({ suspect, again }) => again.verdict.loc && !symptomOf(again, suspect.known));
    if (back.length * step >= FEWEST) return back.map(({ suspect }) => suspect);
    for (const { suspect, again } of back) Object.assign(suspect.visit, lean(again));
    return [];
  }

  #finding({ pages, isSiteWide }: Outage): Fault | undefined {
    const example = pages.at(-1);
    if (!example) return undefined;
    const effect = this.#known.isEmpty ? "They were left out." : "Their entries and dates stay as they were.";
    const waiting = isSiteWide || this.#known.isEmpty ? "" : `, or wait: it is believed after ${PATIENCE_DAYS} days`;
    return {
      rule: "site-unavailable",
      url: example.visit.url,
      field: "status",
      value: example.visit.status,
      message: `The site did not answer as itself for ${countOf(pages.length, "page")}, such as this one: ${example.symptom.detail}. ${effect}`,
      hint: `Build again when the site is back, or let this crawler in. If the change is real, run it once with --force${waiting}.`,
    };
  }
}

function suspectOf(visit: Visit, known: KnownPage | undefined): Suspect | undefined {
  const symptom = symptomOf(visit, known);
  return symptom && { visit, known, symptom };
}

function isUnread({ verdict }: Visit): boolean {
  return verdict.reason === "unreachable";
}

function hasLasted({ known }: Suspect): boolean {
  return known?.held !== undefined && now() - dateTime(known.held) >= PATIENCE_DAYS * DAY_MS;
}

/** The pages of these outages, and those that they redirect to. */
function standIns(outages: readonly Outage[], visits: readonly Visit[]): Visit[] {
  const pages = outages.flatMap((outage) => outage.pages.map(({ visit }) => visit));
  const targets = new Set(pages.map(({ verdict }) => verdict.target));
  return pages.concat(visits.filter(({ url }) => targets.has(url)));
}
