import { groupBy } from "../../base/groups.js";
import type { Visit } from "../../page/visit.js";
import type { KnownPage, Symptom } from "./symptom.js";

export interface Suspect {
  visit: Visit;
  known: KnownPage | undefined;
  symptom: Symptom;
}

/** The share of a site's known pages from which one answer is an outage. */
const SITE_SHARE: Record<Symptom["kind"], number> = { foreign: 0.01, gone: 0.2, meant: 0.5 };
const SECTION_SHARE = 0.8;
export const FEWEST = 3;
export const MANY = 10;

/** Suspects by their answer. */
export function groupsOf(suspects: readonly Suspect[]): Suspect[][] {
  return [...groupBy(suspects, ({ symptom }) => symptom.key).values()];
}

/** Whether nothing is lost, and the pages were as alike before as now: a gallery, or one page at several addresses. */
export function isMereEdit(group: readonly Suspect[]): boolean {
  const [first] = group;
  const isListed = group.every(({ visit }) => visit.verdict.loc !== undefined);
  if (first && group.length === 1) return !first.known || (isListed && !isRetitled(first));
  if (!isListed) return false;
  const variety = (of: (suspect: Suspect) => unknown): number => new Set(group.map(of)).size;
  const differed = (of: (suspect: Suspect) => unknown): boolean => variety(of) > group.length / 2;
  const gotOneTitle = variety(({ visit }) => visit.page?.title) === 1 && group.some(isRetitled);
  if (gotOneTitle) return !differed(({ known, visit }) => known?.fingerprint ?? visit.url);
  return !differed(({ known }) => (known?.facts?.long ? known.fingerprint : known?.facts?.gist));
}

export function isRetitled({ visit, known }: Suspect): boolean {
  return known === undefined || visit.page?.title !== known.facts?.title;
}

/** Every folder above an address, and the address as a folder. A query counts as below its path. */
function sectionsOf(url: string): string[] {
  const { pathname } = new URL(url);
  const sections: string[] = [];
  for (const name of pathname.split("/")) if (name !== "") sections.push(`${sections.at(-1) ?? ""}/${name}`);
  return sections;
}

function countBySection(urls: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const url of urls) for (const section of sectionsOf(url)) counts.set(section, (counts.get(section) ?? 0) + 1);
  return counts;
}

/** The known pages that a crawl asked for, against which the size of a group is held. */
export class Scale {
  readonly #urls: readonly string[];
  readonly #least: number;
  #sections: Map<string, number> | undefined;

  constructor(urls: readonly string[]) {
    this.#urls = urls;
    this.#least = Math.max(FEWEST, Math.min(MANY, urls.length * SITE_SHARE.gone));
  }

  /** Those of a group that are too many for a day's editing: all of it, or the part that makes up whole sections. */
  outageIn(group: readonly Suspect[]): readonly Suspect[] {
    const kind = group.at(-1)?.symptom.kind;
    if (kind === undefined || group.length < this.#least) return [];
    if (group.length >= this.#urls.length * SITE_SHARE[kind]) return group;
    if (kind === "meant") return [];
    this.#sections ??= countBySection(this.#urls);
    const hit = countBySection(group.map(({ visit }) => visit.url));
    const isWhole = (section: string): boolean =>
      (hit.get(section) ?? 0) >= Math.max(this.#least, (this.#sections?.get(section) ?? 0) * SECTION_SHARE);
    return group.filter(({ visit }) => sectionsOf(visit.url).some(isWhole));
  }
}
