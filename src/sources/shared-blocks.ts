import type { Chunks, Decoder } from "../base/decode.js";
import type { WorkAhead } from "../base/work-ahead.js";
import { type Block, blocksOf, cutAtLineEnds, LINE_FEED, textOf, unixLines } from "./lines.js";

/** All that the earlier lines of a list have taught its reader, with which any thread can read later ones. */
export type Reading = { kind: "text"; hasCaptions: boolean } | { kind: "jsonl"; keys: KnownKeys };

/** The keys of a list's objects in the order in which they were met, and those that have stood in for a field. */
export interface KnownKeys {
  seen: string[];
  used: string[];
  guessed: string | undefined;
}

export interface BlockTask {
  /** Whole lines. As bytes they wait outside the heap, and are decoded by the thread that reads them. */
  bytes: Uint8Array;
  reading: Reading;
  file: string;
}

/** Takes blocks off a reader's hands. */
export interface BlockHelp {
  ahead: Pick<WorkAhead<BlockTask, unknown>, "reach" | "hasThreads" | "offer">;
  /** Gives how many lines it took: 0 if it leaves the block to the reader. Bytes that it took are gone. */
  take(task: BlockTask, firstLine: number): Promise<number>;
}

/** The decoder may hold back a shorter piece, which a thread's rows would then overtake. */
const MIN_BYTES = 1024;
/** Each block has a fixed cost, so they grow with the file, up to about this size. */
const MAX_BYTES = 200 * 1024;
const BLOCKS_TO_DOUBLE = 16;

/** The lines of one file, of which threads may read some. */
export class SharedBlocks {
  /** Set by whoever takes the list's rows, if it can also take them from threads. */
  help: BlockHelp | undefined;
  readonly #chunks: Chunks;
  readonly #decoder: Decoder;
  readonly #file: string;
  readonly #size: number;
  readonly #next = { line: 1 };
  readonly #waiting: BlockTask[] = [];
  #readingNow: () => Reading | undefined = () => undefined;

  /** `size` is how many bytes there are at least. */
  constructor(chunks: Chunks, decoder: Decoder, file: string, size: number) {
    this.#size = size;
    this.#chunks = chunks;
    this.#decoder = decoder;
    this.#file = file;
  }

  /**
   * The blocks that are left to the reader. The others are taken in their turn, between these. `readingNow` gives
   * nothing while the reader holds rows back, or needs to see every row.
   */
  read(readingNow: () => Reading | undefined): AsyncGenerator<Block> {
    this.#readingNow = () => (this.#decoder.foreign ? undefined : readingNow());
    return blocksOf(textOf(this.#unshared(), this.#decoder), this.#file, this.#next);
  }

  async *#unshared(): Chunks {
    let [startsLine, done, announced] = [false, 0, 0];
    const wanted = (): number => (this.help ? Math.min(MAX_BYTES, done / BLOCKS_TO_DOUBLE) : 0);
    try {
      for await (const bytes of cutAtLineEnds(this.#chunks, wanted)) {
        done += bytes.length;
        const endsLine = bytes.length >= MIN_BYTES && bytes.at(-1) === LINE_FEED;
        const ahead = this.help?.ahead;
        const reading = ahead && startsLine && endsLine && this.#readingNow();
        startsLine = endsLine;
        if (reading) {
          const task = { bytes, reading, file: this.#file };
          this.#waiting.push(task);
          // Told of the whole file at once, threads are ready sooner.
          const known = Math.max(this.#size, done);
          ahead.offer([task], known - announced);
          announced = known;
        }
        yield* this.#catchUp(reading && ahead.hasThreads ? ahead.reach : 0);
        if (!reading) yield bytes;
      }
    } catch (error) {
      yield* this.#catchUp(0);
      throw error;
    }
    yield* this.#catchUp(0);
  }

  async *#catchUp(keep: number): Chunks {
    for (const task of this.#waiting.splice(0, Math.max(0, this.#waiting.length - keep))) {
      const lines = this.#readingNow() && (await this.help?.take(task, this.#next.line));
      if (lines) this.#next.line += lines;
      else yield task.bytes;
    }
  }
}

/** A task's lines as UTF-8, numbered from 0. */
export function blockOf({ bytes }: BlockTask): Block {
  const text = unixLines(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString());
  return { text: text.slice(0, -1), firstLine: 0, isOpenEnded: false };
}
