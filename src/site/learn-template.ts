import { Role, type Run, unpackOutline } from "../page/outline.js";
import { Fact, kindOf, Template } from "./template.js";

/** A slot is the template's if this part of the pages have it. Three may do on a small site, and twenty on any. */
const [COMMON, MIN_PAGES, MANY_PAGES] = [0.1, 3, 20];
const NEARLY_ALL = 0.8;
/** The part of a slot's teasers that must stand on another page too. */
const RECURRING = 0.25;
/** So many pages show what a slot holds as well as all of them would. */
const SAMPLE = 40;

/** The outlines of a site's pages, by `pageNumber`. */
type Outlines = ReadonlyMap<number, string>;

/** Counts the pages on which each of some numbers occurs. */
class PageCounts extends Map<number, number> {
  of(key: number): number {
    return this.get(key) ?? 0;
  }

  addPage(keys: number[]): void {
    for (const key of new Set(keys)) this.set(key, this.of(key) + 1);
  }
}

/** Learns what a site's pages have around their own content. It reads them three times, and keeps only samples. */
export function learnTemplate(outlines: Outlines): Template {
  const { slots, regular } = countSlots(outlines);
  const samples = sampleSlots(outlines, slots);
  const sampled = [...samples.values()].flat();
  const teasers = sampled.filter(({ role }) => role === Role.teaser);
  const counts = countSayings(outlines, new Set([...sampled.map(Fact.shared), ...teasers.map(({ hash }) => hash)]));

  const isShared = (run: Run): boolean =>
    counts.of(Fact.shared(run)) >= Math.max(MIN_PAGES, slots.of(run.slot) * NEARLY_ALL);
  const leadsToPeer = ({ role, slot, target }: Run): boolean =>
    unpackOutline(outlines.get(target) ?? "").some((run) => run.slot === slot && run.role === role);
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

function countSlots(outlines: Outlines): { slots: PageCounts; regular: number[] } {
  const [slots, kinds, afterwords] = [new PageCounts(), new PageCounts(), new PageCounts()];
  const kindByFact = new Map<number, number>();
  for (const outline of outlines.values()) {
    const runs = unpackOutline(outline);
    const kind = kindOf(runs);
    const facts = runs.filter(({ role }) => role === Role.afterword).map((run) => Fact.regular(run, kind));
    slots.addPage(runs.map(({ slot }) => slot));
    kinds.addPage([kind]);
    afterwords.addPage(facts);
    for (const fact of facts) kindByFact.set(fact, kind);
  }
  const regular = [...kindByFact].filter(([fact, kind]) => afterwords.of(fact) >= kinds.of(kind) * NEARLY_ALL);
  return { slots, regular: regular.map(([fact]) => fact) };
}

/** For each common slot: its runs on evenly spread pages. */
function sampleSlots(outlines: Outlines, slots: PageCounts): Map<number, Run[]> {
  const enough = Math.max(MIN_PAGES, Math.min(MANY_PAGES, outlines.size * COMMON));
  const samples = new Map<number, Run[]>();
  const seen = new PageCounts();
  for (const outline of outlines.values()) {
    const runs = unpackOutline(outline).filter(({ slot }) => slots.of(slot) >= enough);
    for (const run of runs) {
      if (seen.of(run.slot) % Math.ceil(slots.of(run.slot) / SAMPLE) !== 0) continue;
      if (!samples.get(run.slot)?.push(run)) samples.set(run.slot, [run]);
    }
    seen.addPage(runs.map(({ slot }) => slot));
  }
  return samples;
}

/** On how many pages each of these hashes stands, in its slot or in any. */
function countSayings(outlines: Outlines, asked: ReadonlySet<number>): PageCounts {
  const counts = new PageCounts();
  for (const outline of outlines.values()) {
    const keys: number[] = [];
    for (const run of unpackOutline(outline)) keys.push(Fact.shared(run), run.hash);
    counts.addPage(keys.filter((key) => asked.has(key)));
  }
  return counts;
}
