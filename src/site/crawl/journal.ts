import { closeSync, ftruncateSync, mkdirSync, openSync, readSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeCause } from "../../base/error.js";
import { hashText } from "../../base/hash.js";
import { countOf } from "../../base/wording.js";
import { FINGERPRINT_VERSION } from "../../page/page.js";
import { VISIT_FORMAT, type Visit } from "../../page/visit.js";

const FOLDER = ".sitemapsmith";
const CHUNK_BYTES = 1 << 20;

/**
 * The visits of a crawl so far, one line each: the URL, a tab and JSON. A crawl is resumed by running it again from
 * its start and answering from here. A crawl does not fail for want of its journal.
 */
export class Journal {
  readonly #folder = resolve(FOLDER);
  readonly #path: string;
  readonly #note: (text: string) => void;
  /** The position and length of each visit of the interrupted crawl. */
  readonly #earlier = new Map<string, [number, number]>();
  #file: number | undefined;
  #madeFolder = false;
  #lines = 0;
  #unwritten = "";

  /** Crawls with the same `identity` find the same for each URL. */
  constructor(identity: unknown, resume: boolean, note: (text: string) => void) {
    const name = hashText(JSON.stringify([VISIT_FORMAT, FINGERPRINT_VERSION, identity]));
    this.#path = join(this.#folder, `crawl-${name}.log`);
    this.#note = note;
    this.#attempt(() => {
      this.#madeFolder = mkdirSync(this.#folder, { recursive: true }) !== undefined;
      if (!resume) rmSync(this.#path, { force: true });
      this.#file = openSync(this.#path, "a+");
      if (resume) this.#index(this.#file);
    });
    if (!resume) return;
    const { size } = this.#earlier;
    this.#lines = size;
    note(
      size === 0
        ? "No interrupted crawl of this version and with these settings was found, so this one began at the start."
        : `The crawl was resumed, with ${countOf(size, "page")} already fetched.`,
    );
  }

  /** Whether it holds no more than a crawl's first two requests, which are not worth a file. */
  get isSlight(): boolean {
    return this.#lines <= 2;
  }

  recall(url: string): Visit | undefined {
    const [position, length] = this.#earlier.get(url) ?? [];
    if (this.#file === undefined || position === undefined || length === undefined) return undefined;
    this.#earlier.delete(url);
    const bytes = Buffer.alloc(length);
    try {
      readSync(this.#file, bytes, 0, length, position);
      return JSON.parse(bytes.toString());
    } catch {
      // A damaged line costs one request.
      return undefined;
    }
  }

  /** Written within this turn of the event loop, so that a kill loses little more than the requests in flight. */
  record(visit: Visit): void {
    if (this.#file === undefined) return;
    if (this.#unwritten === "") setImmediate(() => this.#flush());
    this.#unwritten += `${visit.url}\t${JSON.stringify(visit)}\n`;
    this.#lines++;
  }

  close(): void {
    this.#flush();
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  remove(): void {
    this.close();
    try {
      rmSync(this.#path, { force: true });
      if (this.#madeFolder) rmdirSync(this.#folder);
    } catch {
      // The folder has come to hold other files, or was never writable.
    }
  }

  #flush(): void {
    const [file, text] = [this.#file, this.#unwritten];
    this.#unwritten = "";
    if (file !== undefined && text !== "") this.#attempt(() => writeFileSync(file, text));
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.close();
      this.#note(`An interrupted crawl could not be resumed, as ${FOLDER} cannot be written: ${describeCause(error)}.`);
    }
  }

  #index(file: number): void {
    let position = 0;
    let rest: Buffer = Buffer.alloc(0);
    const chunk = Buffer.alloc(CHUNK_BYTES);
    for (;;) {
      const size = readSync(file, chunk, 0, CHUNK_BYTES, position + rest.length);
      if (size === 0) break;
      rest = Buffer.concat([rest, chunk.subarray(0, size)]);
      for (let end = rest.indexOf("\n"); end >= 0; end = rest.indexOf("\n")) {
        const tab = rest.subarray(0, end).indexOf("\t");
        if (tab > 0) this.#earlier.set(rest.toString("utf8", 0, tab), [position + tab + 1, end - tab - 1]);
        position += end + 1;
        rest = rest.subarray(end + 1);
      }
    }
    // A kill may have cut the last line short.
    if (rest.length > 0) ftruncateSync(file, position);
  }
}
