import { countOf } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import { pageNumber } from "../../page/outline.js";
import type { Page } from "../../page/page.js";
import { learnTemplate } from "../../site/learn-template.js";
import type { Outlines } from "../../site/outlines.js";
import { AFTERWORD_SLOT, type Template } from "../../site/template.js";
import type { PageContent } from "../../state/state-format.js";
import type { GatheredVisit } from "../gather/gathered-pages.js";

/** A trimming that changes on this many pages at once, and on half of those that have it, was not edited. */
const MIN_PAGES = 3;

/** Pages that could not be read were last seen under the former template, which therefore stays in force. */
export function templateOf(visits: GatheredVisit[], outlines: Outlines, former: Template): Template {
  const pages = new Map<number, Page>();
  for (const { verdict, page } of visits) {
    if (page?.outline !== undefined) pages.set(pageNumber(verdict.loc ?? ""), page);
  }
  const template = learnTemplate(pages, outlines);
  return visits.some(({ remembered }) => remembered) ? template.with(former) : template;
}

const marksOf = (trimmings = ""): string[] => trimmings.match(/.{8}/g) ?? [];
const slotOf = (mark: string): string => mark.slice(0, 3);

/** The slots of trimmings that came, went or changed. One that only moved to another slot is the same. */
function differingSlots(before: string[], after: string[]): Set<string> {
  const lacking = (marks: string[], others: string[]): string[] =>
    marks.filter((mark) => !others.some((other) => other.endsWith(mark.slice(3))));
  return new Set([...lacking(before, after), ...lacking(after, before)].map(slotOf));
}

/** Finds the pages that were edited since the last build. `add` each one, and then ask for the `result`. */
export class Edits {
  /** How many pages had a fingerprint both times. */
  compared = 0;
  readonly #former: Template;
  readonly #outlines: Outlines;
  readonly #edited = new Set<GatheredVisit>();
  /** Pages that differ only in their trimmings, and in which. */
  readonly #trimmed = new Map<GatheredVisit, Set<string>>();
  readonly #slots = new Map<string, { pages: number; changed: number }>();

  constructor(former: Template, outlines: Outlines) {
    this.#outlines = outlines;
    this.#former = former;
  }

  /** `isRedeclared` tells that the page itself gives a new date for its last change. */
  add(visit: GatheredVisit, now: PageContent, before: PageContent, isRedeclared: boolean): void {
    if (now.fingerprint === undefined || before.fingerprint === undefined) return;
    this.compared++;
    const { page } = visit;
    const isSame = now.fingerprint === before.fingerprint && now.trimmings === before.trimmings;
    // The former template fits while the markup is as it was, and the new one once a theme has changed.
    const views = isSame || page?.outline === undefined ? [now] : [now, this.#former.contentOf(page, this.#outlines)];
    const marks = marksOf(before.trimmings);
    const [slots] = views
      .filter(({ fingerprint }) => fingerprint === before.fingerprint)
      .map(({ trimmings }) => differingSlots(marks, marksOf(trimmings)))
      .sort((a, b) => a.size - b.size);
    if (!slots) {
      this.#edited.add(visit);
      return;
    }
    if (!isRedeclared) slots.delete(AFTERWORD_SLOT);
    if (slots.size > 0) this.#trimmed.set(visit, slots);
    for (const slot of new Set([...marks.map(slotOf), ...slots])) {
      const tally = this.#slots.get(slot) ?? { pages: 0, changed: 0 };
      this.#slots.set(slot, { pages: tally.pages + 1, changed: tally.changed + Number(slots.has(slot)) });
    }
  }

  result(log: Log): ReadonlySet<GatheredVisit> {
    const isEdit = (slot: string): boolean => {
      const { pages = 0, changed = 0 } = this.#slots.get(slot) ?? {};
      return changed < MIN_PAGES || changed * 2 < pages;
    };
    for (const [visit, slots] of this.#trimmed) if ([...slots].some(isEdit)) this.#edited.add(visit);
    const spared = [...this.#trimmed.keys()].filter((visit) => !this.#edited.has(visit));
    if (spared.length > 0) {
      log.note(
        `The same figure, outside link or structured data changed on ${countOf(spared.length, "page")}, such as ${spared[0]?.verdict.loc}. That was taken for the template's doing, and moved no date. To make it count, name the content with --content.`,
      );
    }
    return this.#edited;
  }
}
