import { isRecord } from "../base/json.js";
import { withoutAssetHash } from "./asset-names.js";
import type { Piece } from "./blocks.js";
import { MAX_JSON_DEPTH, textOf, valuesOf } from "./json-ld.js";
import { type Line, linesOf } from "./lines.js";
import { packOutline, pageNumber, Role, type Run, within } from "./outline.js";
import type { Page } from "./page.js";
import { Passages } from "./passages.js";
import { passingWordsFilter } from "./passing-words.js";
import { decodeText } from "./references.js";
import { Region } from "./regions.js";
import type { Target } from "./resolver.js";
import { Cast, type Casting, casting } from "./roles.js";
import type { PageSource } from "./source.js";
import { TextHash } from "./text-hash.js";

/** Stamps that many generators set to the time of the build. An event's `startDate` is content, and counts. */
const DATE_STAMP = /^(?:date(?:Modified|Published|Created)|sdDatePublished|uploadDate|copyrightYear|priceValidUntil)$/;
/** What readers add. */
const REACTION = /^(?:comment|commentCount|interactionStatistic|interactionCount|review|aggregateRating)$/;
const PRICE = /^(?:lowP|highP|p)rice$/;
/** Between a page's title and its site's name. */
const TITLE_JOINT = /(?= [-–—|·•»:]{1,2} )/;
const MAX_FIGURE = 40;
const DIGIT = /\d/;
const PLAIN = casting(Role.text, 0);

/** Hashes what a reader or a search engine gets from the page: see "What counts as a change" in docs/lastmod.md. */
export function fingerprintOf(
  source: PageSource,
  url: string,
  isDated: boolean,
): Pick<Page, "fingerprint" | "outline" | "passages"> {
  const { markup, data } = source;
  const writer = new OutlineWriter(source);
  const own = pageNumber(url);
  const lines = linesOf(source, own);

  markup.title.split(TITLE_JOINT).forEach((part, index, { length }) => {
    writer.addText(Role.label, within(length - index, "title"), part);
  });
  writer.addText(Role.summary, within(0, "description"), `|${markup.metaValue("description") ?? ""}|`);
  // Where the user has named the content, all of it counts.
  const isNamed = (markup.found & Region.selected) !== 0;
  const cast = isNamed ? undefined : new Cast(markup, lines, own, isDated);
  lines.forEach((line, index) => {
    const part = cast ? cast.of(line, index) : PLAIN;
    if (part) writer.addLine(line, part);
  });
  for (const node of data.blocks.flatMap(topNodes)) writer.addData(node);

  const { fingerprint, runs } = writer.finish();
  return { fingerprint, outline: isNamed ? undefined : packOutline(runs), passages: `${writer.passages}` || undefined };
}

function byLink({ link: a = "" }: Piece, { link: b = "" }: Piece): number {
  return Number(a > b) - Number(a < b);
}

function topNodes(block: unknown): unknown[] {
  return valuesOf(isRecord(block) ? (block["@graph"] ?? block) : block);
}

/** Hashes a page's content in order, and starts a run wherever its role or slot changes. */
class OutlineWriter {
  readonly passages = new Passages();
  readonly #source: PageSource;
  readonly #withoutPassingWords: (texts: string[]) => string[];
  readonly #hash = new TextHash();
  readonly #runs: Run[] = [];
  #run: Run | undefined;

  constructor(source: PageSource) {
    this.#source = source;
    this.#withoutPassingWords = passingWordsFilter(source.markup.lang ?? "");
  }

  addText(role: Role, slot: number, text: string): void {
    this.#enter(role, slot);
    this.#hash.add(text);
  }

  addLine(line: Line, { role, slot, target, isByline, mayHoldFigures }: Casting): void {
    // Some generators write a post's tags in another order at each build.
    const pieces = role === Role.link && line.targetLength < line.inward ? line.pieces.toSorted(byLink) : line.pieces;
    // Each entry of a list must be seen to recur, whatever its neighbours are.
    if (role === Role.teaser && line.target !== undefined) this.#cut();
    const texts = isByline ? this.#steadyTexts(pieces) : undefined;
    let figures = 0;
    let index = -1;
    for (const piece of pieces) {
      index++;
      const text = piece.address === undefined ? texts?.[index] : undefined;
      const isFigure = mayHoldFigures && text !== undefined && text.length <= MAX_FIGURE && DIGIT.test(text);
      if (isFigure) this.#enter(Role.trimming, within(slot, ++figures));
      else this.#enter(role, slot, target);
      this.#addPiece(piece, text);
    }
  }

  /** `text` takes the place of the piece's own. */
  #addPiece({ start, end, link, target, address, alt }: Piece, text: string | undefined): void {
    const hash = this.#hash;
    const { html, units } = this.#source.markup;
    if (address !== undefined) {
      this.#addAddress(address, alt !== undefined, address === link ? target : undefined);
      if (alt) hash.add(`${alt}|`);
      return;
    }
    hash.mark();
    if (text === undefined) hash.addHtml(html, units, start, end);
    else hash.add(text);
    if (this.#run?.role === Role.text) this.passages.add(hash.sinceMark());
  }

  addData(node: unknown): void {
    this.#enter(Role.trimming, within(0, `data ${isRecord(node) ? textOf(node["@type"]) : ""}`));
    this.#addJson(node, 0);
  }

  finish(): { fingerprint: string; runs: Run[] } {
    this.#cut();
    return { fingerprint: this.#hash.digest(), runs: this.#runs };
  }

  /** The texts of a short line without counts and relative times, which may be split over several elements. */
  #steadyTexts(pieces: Piece[]): string[] {
    const { html } = this.#source.markup;
    const texts: string[] = [];
    for (const { start, end } of pieces) texts.push(start === end ? "" : decodeText(html.slice(start, end)));
    return this.#withoutPassingWords(texts);
  }

  #enter(role: number, slot: number, target = 0): void {
    if (this.#run?.role === role && this.#run.slot === slot) return;
    this.#cut();
    this.#run = { role, slot, target, hash: 0, length: 0 };
  }

  #cut(): void {
    const { hash, length } = this.#hash.cut();
    const run = this.#run;
    if (run && length > 0) {
      run.hash = hash;
      run.length = length;
      this.#runs.push(run);
    }
    this.#run = undefined;
  }

  #addAddress(href: string, isAsset: boolean, resolved?: Target): void {
    const target = href ? (resolved ?? this.#source.resolver.target(href)) : undefined;
    if (!target || isAsset) this.#addField(this.#fieldOf(target?.url ?? href, isAsset));
    else {
      target.field ??= this.#fieldOf(target.url, false);
      this.#addField(target.field);
    }
  }

  #fieldOf(url: string, isAsset: boolean): string {
    const { site } = this.#source;
    return withoutAssetHash(site.contains(url) ? site.below(url) : url, isAsset);
  }

  /** Adds a value that must not run into its neighbours. */
  #addField(value: string): void {
    this.#hash.add("|");
    this.#hash.add(value);
    this.#hash.add("|");
  }

  #addJson(value: unknown, depth: number): void {
    if (depth > MAX_JSON_DEPTH) return;
    if (Array.isArray(value)) {
      for (const item of value) this.#addJson(item, depth + 1);
    } else if (isRecord(value)) {
      for (const key of Object.keys(value).sort()) {
        if (DATE_STAMP.test(key) || REACTION.test(key)) continue;
        if (PRICE.test(key) && this.#run) this.#run.role = Role.fixed;
        this.#addField(key);
        this.#addJson(value[key], depth + 1);
      }
    } else if (typeof value === "string" && /^(?:https?:\/)?\/\S*$/.test(value)) {
      this.#addAddress(value, false);
    } else {
      this.#addField(String(value));
    }
  }
}
