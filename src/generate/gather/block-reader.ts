import { isUtf8 } from "node:buffer";
import { IdleGlobs } from "../../base/path-filter.js";
import { MemoryStore } from "../../base/spool.js";
import { type Call, Tape } from "../../findings/tape.js";
import type { BuildOptions } from "../../options/build.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import { parseRobots, type Robots, SEARCH_AGENT } from "../../protocol/robots.js";
import { Site, type SpellingOptions } from "../../protocol/site.js";
import { ClosedMedia, type EntrySink, Family, Intake, Layout, type PackedPart, Part } from "../../sitemap/index.js";
import { readJsonBlock } from "../../sources/json/lines.js";
import { type Block, countLineEnds } from "../../sources/lines.js";
import { type BlockTask, blockOf } from "../../sources/shared-blocks.js";
import type { Rows } from "../../sources/source.js";
import { readTextBlock } from "../../sources/text.js";
import { type PackedStateLines, StateLines } from "../../state/state-lines.js";
import { type PlainEntry, PlainLines } from "./plain-lines.js";

/** What any thread needs to take in rows as the gatherer does. */
export interface ListSettings {
  options: BuildOptions;
  base: string;
  spelling: SpellingOptions;
  /** The addresses of the sites that are built together. */
  bases: string[];
  siteIsGuess: boolean;
  robotsText: string | undefined;
  hasState: boolean;
}

/** A block of a list, made ready for the collection. */
export interface BlockResult {
  part: PackedPart;
  state: PackedStateLines | undefined;
  calls: Call[];
  lineCount: number;
  /** By entry: its line within the block, and how many of the calls came before it. */
  lines: Uint32Array;
  callsBefore: Uint32Array;
  /** The first address that each glob matched. */
  globbed: string[];
}

/** By line: the entries that were plain, and the rows of the other lines. */
interface Lines {
  count: number;
  entries: (PlainEntry | undefined)[];
  rows: Map<number, unknown>;
}

/** Does to a block's rows what the gatherer would. It gives nothing where that depends on more than the block. */
export class BlockReader {
  readonly #settings: ListSettings;
  readonly #site: Site;
  readonly #layout: Layout;
  readonly #robots: Robots | undefined;
  readonly #idleGlobs: IdleGlobs;
  readonly #intake: Intake;
  readonly #plainLines: PlainLines | undefined;
  readonly #tape = new Tape();
  /** Kept from block to block, since memory outside the heap sets off full collections. */
  readonly #stores = [new MemoryStore(), new MemoryStore()] as const;
  #part: Part;
  #state: StateLines | undefined;

  constructor(settings: ListSettings) {
    const { options, base, spelling, bases, robotsText } = settings;
    const site = new Site(base, spelling);
    const family = new Family(bases.map((other) => new Site(other)));
    const sink: Required<Omit<EntrySink, "allowAsDefault" | "rename">> = {
      site,
      add: (entry) => this.#part.add(entry),
      isOthers: (url) => family.holds(url),
      dropLinksTo: (url) => this.#part.dropLinksTo(url),
    };
    this.#settings = settings;
    this.#site = site;
    this.#layout = new Layout(site, options);
    this.#robots = robotsText === undefined ? undefined : parseRobots(robotsText);
    this.#idleGlobs = new IdleGlobs(options);
    this.#part = new Part(site, this.#layout, options, this.#stores[0]);
    this.#intake = new Intake(sink, options, this.#tape);
    this.#intake.robots = this.#robots?.policyFor(SEARCH_AGENT);
    const takesAsGiven = Object.keys(options.column ?? {}).length === 0 && (spelling.urlStyle ?? "auto") === "auto";
    this.#plainLines = takesAsGiven ? new PlainLines(site, this.#intake.isCredible) : undefined;
  }

  /** With `onlyIfPlain`, it leaves a block on which it would be no quicker than the list's own reader. */
  read(task: BlockTask, onlyIfPlain = false): BlockResult | undefined {
    // The file's own decoder must learn of other bytes.
    if (!isUtf8(task.bytes)) return undefined;
    const lines = this.#siftedLines(task) ?? (onlyIfPlain ? undefined : this.#wholeLines(task));
    if (!lines) return undefined;
    const { options, hasState } = this.#settings;
    for (const store of this.#stores) store.size = 0;
    this.#part = new Part(this.#site, this.#layout, options, this.#stores[0]);
    this.#state = hasState ? new StateLines(this.#stores[1]) : undefined;
    this.#intake.closedMedia = this.#robots && new ClosedMedia(this.#robots, this.#site.origin);
    this.#intake.place.file = task.file;
    const places = this.#list(lines);
    if (!places || this.#intake.closedMedia?.hasRemovedAny) return undefined;
    const [part, state] = [this.#part.pack(), this.#state?.pack()];
    return { part, state, calls: this.#tape.calls, lineCount: lines.count, ...places };
  }

  #siftedLines(task: BlockTask): Lines | undefined {
    const sifted = this.#plainLines?.sift(task);
    const batch = sifted && this.#rowsOf(sifted.rest, task);
    // What the reader says of the other lines would have the wrong numbers.
    if (!batch || this.#tape.calls.length > 0) return undefined;
    const { entries, restLines } = sifted;
    return { count: entries.length, entries, rows: byLine(batch, (line) => restLines[line] ?? 0) };
  }

  #wholeLines(task: BlockTask): Lines | undefined {
    const block = blockOf(task);
    const batch = this.#rowsOf(block, task);
    return batch && { count: countLineEnds(block.text) + 1, entries: [], rows: byLine(batch, (line) => line) };
  }

  #rowsOf(block: Block, { reading, file }: BlockTask): Rows | undefined {
    this.#tape.calls = [];
    const context = { ...this.#tape, options: { ...this.#settings.options, site: this.#site.base } };
    return reading.kind === "text"
      ? readTextBlock(block, file, reading.hasCaptions, context)
      : readJsonBlock(block, file, reading.keys, context);
  }

  #list({ count, entries, rows }: Lines): Pick<BlockResult, "lines" | "callsBefore" | "globbed"> | undefined {
    const [intake, idleGlobs, site] = [this.#intake, this.#idleGlobs, this.#site];
    const places = { lines: new Uint32Array(count), callsBefore: new Uint32Array(count), globbed: [] as string[] };
    for (let line = 0; line < count; line++) {
      const plain = entries[line];
      if (!plain && !rows.has(line)) continue;
      const { size } = this.#part;
      places.lines[size] = intake.place.line = line;
      const entry = plain ?? intake.normalise(rows.get(line));
      if (!entry && this.#settings.siteIsGuess) return undefined;
      if (!entry) continue;
      if (idleGlobs.remain && idleGlobs.see(site.below(entry.loc))) places.globbed.push(site.below(entry.loc));
      const isAdmitted = intake.admits(entry.loc);
      if (isAdmitted && plain) this.#listPlain(plain);
      else if (isAdmitted) intake.list(entry, this.#onListed);
      places.callsBefore[size] = this.#tape.calls.length;
    }
    return places;
  }

  #listPlain(entry: PlainEntry): void {
    this.#intake.complete(entry);
    this.#part.add(entry, entry.time);
    this.#onListed(entry);
  }

  readonly #onListed = (entry: GroupedEntry): void => this.#state?.add(entry);
}

function byLine({ rows, lines = [] }: Rows, lineOf: (line: number) => number): Lines["rows"] {
  return new Map(rows.map((row, index) => [lineOf(lines[index] ?? 0), row]));
}
