import { Role, type Run } from "../page/outline.js";
import type { Page } from "../page/page.js";
import type { Outlines } from "./outlines.js";
import { Fact, kindOf, Template } from "./template.js";

/** A slot is the template's if this part of the pages have it. Three may do on a small site, and twenty on any. */
const [COMMON, MIN_PAGES, MANY_PAGES] = [0.1, 3, 20];
const NEARLY_ALL = 0.8;
/** The part of a slot's teasers that must stand on another page too. */
const RECURRING = 0.25;
/** So many pages show what a slot holds as well as all of them would. */
const SAMPLE = 40;

/** Shows `see` the outline of every page, with the page's place among them. */
type EachPage = (see: (runs: Run[], place: number) => void) => void;

/** Counts the pages on which each of some numbers occurs. Pages come one after the other. */
class PageCounts {
  readonly #tallies = new Map<number, { pages: number; last: number }>();

  of(key: number): number {
    return this.#tallies.get(key)?.pages ?? 0;
  }

  /** Gives how many pages had it before this one. */
  add(key: number, place: number): number {
    const tally = this.#tallies.get(key);
    if (!tally) {
      this.#tallies.set(key, { pages: 1, last: place });
      return 0;
    }
    if (tally.last !== place) tally.pages++;
    tally.last = place;
    return tally.pages - 1;
  }
}

/**
 * Learns what a site's pages, given by `pageNumber`, have around their own content. It reads them three times, and keeps
 * only samples.
 */
export function learnTemplate(pages: ReadonlyMap<number, Page>, outlines: Outlines): Template {
  const eachPage: EachPage = (see) => {
    let place = 0;
    for (const page of pages.values()) see(outlines.runsOf(page), place++);
  };
  const { slots, regular } = countSlots(eachPage);
  const samples = sampleSlots(eachPage, slots, Math.max(MIN_PAGES, Math.min(MANY_PAGES, pages.size * COMMON)));
  const sampled = [...samples.values()].flat();
  const teasers = sampled.filter(({ role }) => role === Role.teaser);
  const counts = countSayings(eachPage, new Set([...sampled.map(Fact.shared), ...teasers.map(({ hash }) => hash)]));

  const isShared = (run: Run): boolean =>
    counts.of(Fact.shared(run)) >= Math.max(MIN_PAGES, slots.of(run.slot) * NEARLY_ALL);
  const leadsToPeer = ({ role, slot, target }: Run): boolean => {
    const page = pages.get(target);
    return page !== undefined && outlines.runsOf(page).some((run) => run.slot === slot && run.role === role);
  };
  // An excerpt belongs to the page that it leads to, and so recurs. What a page says around a link of its own does not.
  const isBorrowed = ({ role, hash }: Run): boolean => role === Role.link || counts.of(hash) > 1;
  const sideways = [...samples.values()].flatMap((runs) => {
    const links = runs.filter(({ target }) => target !== 0).slice(0, 4 * SAMPLE);
    const holdsFor = (test: (run: Run) => boolean, part: number): boolean =>
      links.filter(test).length >= links.length * part;
    return holdsFor(isBorrowed, RECURRING) && holdsFor(leadsToPeer, 0.5) ? links.slice(0, 1) : [];
  });
  return new Template([...regular, ...sampled.filter(isShared).map(Fact.shared), ...sideways.map(Fact.sideways)]);
}

function countSlots(eachPage: EachPage): { slots: PageCounts; regular: number[] } {
  const [slots, kinds, afterwords] = [new PageCounts(), new PageCounts(), new PageCounts()];
  const kindByFact = new Map<number, number>();
  eachPage((runs, place) => {
    const kind = kindOf(runs);
    kinds.add(kind, place);
    for (const run of runs) {
      slots.add(run.slot, place);
      if (run.role !== Role.afterword) continue;
      const fact = Fact.regular(run, kind);
      afterwords.add(fact, place);
      kindByFact.set(fact, kind);
    }
  });
  const regular = [...kindByFact].filter(([fact, kind]) => afterwords.of(fact) >= kinds.of(kind) * NEARLY_ALL);
  return { slots, regular: regular.map(([fact]) => fact) };
}

/** For each slot that `enough` pages have: its runs on evenly spread pages. */
function sampleSlots(eachPage: EachPage, slots: PageCounts, enough: number): Map<number, Run[]> {
  const samples = new Map<number, Run[]>();
  const seen = new PageCounts();
  eachPage((runs, place) => {
    for (const run of runs) {
      const pages = slots.of(run.slot);
      if (pages < enough || seen.add(run.slot, place) % Math.ceil(pages / SAMPLE) !== 0) continue;
      if (!samples.get(run.slot)?.push(run)) samples.set(run.slot, [run]);
    }
  });
  return samples;
}

/** On how many pages each of these hashes stands, in its slot or in any. */
function countSayings(eachPage: EachPage, asked: ReadonlySet<number>): PageCounts {
  const counts = new PageCounts();
  eachPage((runs, place) => {
    for (const run of runs) {
      const shared = Fact.shared(run);
      if (asked.has(shared)) counts.add(shared, place);
      if (asked.has(run.hash)) counts.add(run.hash, place);
    }
  });
  return counts;
}
