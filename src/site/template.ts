import { hexOf } from "../base/hash.js";
import { Role, type Run, within } from "../page/outline.js";
import type { Page } from "../page/page.js";
import { joinHash } from "../page/text-hash.js";
import type { Outlines } from "./outlines.js";

/** A page's content, once the template is taken away. */
interface OwnContent {
  fingerprint: string;
  /** Eight hex digits for each trimming: three for its slot, and five for what it says. */
  trimmings?: string;
}

/** The slot of what follows the article on this page alone. It may be a comment, or the author's. */
export const AFTERWORD_SLOT = "000";
/** A page with more, such as a table of figures, keeps them in its fingerprint. */
const MAX_TRIMMINGS = 16;
/** A byline, or a page's links to its tags, is a trimming if the page's text is so many times longer. */
const DWARFED = 4;
const MAX_BYLINE = 40;
/** Links that are longer together are a list, and so the content of a page that has no text. */
const MAX_BREADCRUMB = 150;
/** What follows an article is no comment on it if it is longer than both the article and this. */
const MAX_AFTERWORD = 500;

/** Each gives the key under which a template knows a fact about a run. */
export const Fact = {
  /** Nearly every page that has its slot says the same there. */
  shared: ({ slot, hash }: Run): number => within(slot, hash),
  /** Its slot leads from page to page of one kind, as related posts and "next" do and a category's list does not. */
  sideways: ({ slot }: Run): number => within(slot, "sideways"),
  /** Its slot follows the article on nearly every page of a kind, so it is no reader's doing. */
  regular: ({ slot }: Run, kind: number): number => within(within(slot, "regular"), kind),
};

const hex = (value: number, digits: number): string => hexOf(value).slice(0, digits);
const lengthOf = (runs: Run[]): number => runs.reduce((sum, { length }) => sum + length, 0);
const fingerprintOf = (runs: Run[]): string => [runs.reduce(joinHash, 0), lengthOf(runs)].map(hexOf).join("");
const isSubstance = ({ role }: Run): boolean => role === Role.text || role === Role.fixed;
const isPointer = ({ role }: Run): boolean => role === Role.link || role === Role.teaser;

/** Pages are of one kind if their longest text or list is in the same slot. */
export function kindOf(runs: Run[]): number {
  let longest: Run | undefined;
  for (const run of runs) {
    if ((isSubstance(run) || isPointer(run)) && (!longest || run.length > longest.length)) longest = run;
  }
  return longest?.slot ?? 0;
}

/** What a site's pages have around their own content. It is stored in state files. */
export class Template {
  readonly #keys: ReadonlySet<number>;

  constructor(keys: Iterable<number>) {
    this.#keys = new Set(keys);
  }

  /** Reads what `toString` wrote. */
  static parse(text = ""): Template {
    return new Template(text.match(/.{8}/g)?.map((key) => Number.parseInt(key, 16) | 0) ?? []);
  }

  toString(): string {
    return Array.from(this.#keys, (key) => hex(key, 8))
      .sort()
      .join("");
  }

  with(other: Template): Template {
    return new Template([...this.#keys, ...other.#keys]);
  }

  contentOf(page: Page, outlines: Outlines): OwnContent {
    const { modified } = page;
    const all = outlines.runsOf(page);
    const kind = kindOf(all);
    const runs = this.#withoutLayout(all);
    // A page that declares its date will say so itself when more than a comment changes.
    const apart = trimmingsOf(runs, (run) => modified !== undefined || !this.#keys.has(Fact.regular(run, kind)));
    const bySlot = new Map<string, number>();
    for (const [run, slot] of apart) bySlot.set(slot, joinHash(bySlot.get(slot) ?? 0, run));
    if (bySlot.size > MAX_TRIMMINGS) return { fingerprint: fingerprintOf(runs) };
    return {
      fingerprint: fingerprintOf(runs.filter((run) => !apart.has(run))),
      trimmings: Array.from(bySlot, ([slot, hash]) => slot + hex(within(hash, 0), 5)).join("") || undefined,
    };
  }

  /** A page always has some content. If the template would take it all, its lists count, or else everything does. */
  #withoutLayout(runs: Run[]): Run[] {
    const unshared = runs.filter((run) => run.role === Role.fixed || !this.#keys.has(Fact.shared(run)));
    const own = unshared.filter((run) => !isPointer(run) || !this.#keys.has(Fact.sideways(run)));
    const hasList = lengthOf(own.filter(isPointer)) > MAX_BREADCRUMB || own.some(({ role }) => role === Role.teaser);
    if (hasList || own.some(isSubstance)) return own;
    return unshared.some(isPointer) ? unshared : runs;
  }
}

/** The runs that are small beside the page's content, each with the slot under which it is remembered. */
function trimmingsOf(runs: Run[], isIrregular: (run: Run) => boolean): Map<Run, string> {
  const substance = lengthOf(runs.filter(isSubstance));
  const pointers = lengthOf(runs.filter(isPointer));
  const isAfterword = (run: Run): boolean => run.role === Role.afterword && isIrregular(run);
  const mayBeComment = substance > 0 && lengthOf(runs.filter(isAfterword)) <= Math.max(MAX_AFTERWORD, substance);
  // The words between two figures belong to the same byline.
  const isShort = ({ length }: Run, index: number): boolean =>
    length <= MAX_BYLINE ||
    (length <= 2 * MAX_BYLINE && runs[index - 1]?.role === Role.trimming && runs[index + 1]?.role === Role.trimming);
  const isBody = (run: Run, index: number): boolean => isSubstance(run) && !isShort(run, index);
  const [first, last] = [runs.findIndex(isBody), runs.findLastIndex(isBody)];

  function isTrimming(run: Run, index: number): boolean {
    if (run.role === Role.trimming || run.role === Role.summary) return substance + pointers > 0;
    if (isPointer(run)) return pointers * DWARFED < substance;
    const isByline = first >= 0 && isShort(run, index) && (index < first || index > last);
    return isByline && run.role !== Role.fixed && run.role !== Role.label && run.length * DWARFED < substance;
  }

  const apart = new Map<Run, string>();
  runs.forEach((run, index) => {
    if (mayBeComment && isAfterword(run)) apart.set(run, AFTERWORD_SLOT);
    else if (isTrimming(run, index)) apart.set(run, hex(within(run.slot, 0) | 0x100000, 3));
  });
  return apart;
}
