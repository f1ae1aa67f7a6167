import { Column } from "../base/column.js";
import { TextStore } from "../base/text-store.js";
import { UrlTable } from "../base/url-table.js";
import { countOf, describeShare, formatNumber } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import { respellingKey } from "../protocol/respelling.js";
import type { Collection } from "../sitemap/index.js";

export interface Changes {
  added: number;
  changed: number;
  removed: number;
}

/** The first 100 URLs of each kind of change. */
export type ChangedUrls = Record<keyof Changes, string[]>;

const NAMED_URLS = 100;
const SHOWN_LOSSES = 5;
/** Smaller sites change by large shares in the normal course of things. */
const MIN_GUARDED_URLS = 20;

/** This build's URLs held against the last build's. */
export class Comparison {
  kept = 0;
  changed = 0;
  removed = 0;
  readonly #removedUrls = new TextStore();
  readonly #isKept = new Column(Uint8Array);
  readonly #firstChanged: number[] = [];

  keep(id: number, hasChanged: boolean): void {
    this.kept++;
    this.#isKept.set(id, 1);
    if (hasChanged && this.changed++ < NAMED_URLS) this.#firstChanged.push(id);
  }

  has(id: number): boolean {
    return this.#isKept.get(id) === 1;
  }

  lose(loc: string): void {
    this.#removedUrls.set(this.removed++, loc);
  }

  *removedUrls(): Generator<string> {
    for (let index = 0; index < this.removed; index++) yield this.#removedUrls.get(index);
  }

  changes(urls: number): Changes {
    return { added: urls - this.kept, changed: this.changed, removed: this.removed };
  }

  changedUrls(entries: Collection): ChangedUrls {
    const added: string[] = [];
    const wanted = Math.min(entries.size - this.kept, NAMED_URLS);
    for (let id = 0; added.length < wanted; id++) if (!this.has(id)) added.push(entries.locOf(id));
    return {
      added,
      changed: this.#firstChanged.map((id) => entries.locOf(id)),
      removed: Array.from({ length: Math.min(this.removed, NAMED_URLS) }, (_, index) => this.#removedUrls.get(index)),
    };
  }

  /** Refuses a build that loses more than the allowed percentage of the last one's URLs. */
  guard(entries: Collection, log: Log, maxShrink: number | string = "50%"): void {
    const maxShare = Number.parseFloat(String(maxShrink)) / 100;
    const before = this.kept + this.removed;
    const isAllowed = (count: number): boolean => before < MIN_GUARDED_URLS || count <= before * maxShare + 1e-9;
    if (isAllowed(this.removed)) return;
    const lost = this.#notRespelt(entries);
    if (isAllowed(lost.length)) {
      log.note(
        `Of the removed URLs, ${formatNumber(this.removed - lost.length)} are still listed, in another spelling.`,
      );
      return;
    }
    const share = describeShare(lost.length, before);
    const shown = lost.slice(0, SHOWN_LOSSES).map((index) => this.#removedUrls.get(index));
    const rest = lost.length > SHOWN_LOSSES ? [`… and ${formatNumber(lost.length - SHOWN_LOSSES)} more`] : [];
    const summary = `This build lists ${countOf(entries.size, "URL")} and loses ${formatNumber(lost.length)} of the last build's ${formatNumber(before)} (${share}). The old files were kept. Lost:`;
    throw log.refusal(
      "shrink",
      [summary, ...shown, ...rest].join("\n"),
      `If that is meant, run it once with --force, or raise --max-shrink from ${Number((maxShare * 100).toFixed(2))}%.`,
    );
  }

  /** The numbers of the removed URLs that are gone. An entry makes up for one, so many that collapse into it are lost. */
  #notRespelt(entries: Collection): number[] {
    const [keys, spare] = [new UrlTable(), new Column(Uint32Array)];
    for (let id = 0; id < entries.size; id++) {
      const key = keys.add(respellingKey(entries.site, entries.locOf(id)));
      spare.set(key, spare.get(key) + 1);
    }
    const lost: number[] = [];
    for (let index = 0; index < this.removed; index++) {
      const key = keys.find(respellingKey(entries.site, this.#removedUrls.get(index)));
      if (key < 0 || spare.get(key) === 0) lost.push(index);
      else spare.set(key, spare.get(key) - 1);
    }
    return lost;
  }
}
