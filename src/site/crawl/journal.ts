import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { describeCause } from "../../base/error.js";
import { hashText } from "../../base/hash.js";
import { countOf } from "../../base/wording.js";
import { FINGERPRINT_VERSION } from "../../page/page.js";
import { VISIT_FORMAT, type Visit } from "../../page/visit.js";
import { RecordFile } from "./record-file.js";

const FOLDER = ".sitemapsmith";
const FLUSH_MS = 10;

/**
 * The visits of a crawl so far. A crawl is resumed by running it again from its start and answering from here. A crawl
 * does not fail for want of its journal.
 */
export class Journal {
  readonly #folder = resolve(FOLDER);
  readonly #path: string;
  readonly #note: (text: string) => void;
  #file: RecordFile | undefined;
  #madeFolder = false;
  #lines = 0;

  /** Crawls with the same `identity` find the same for each URL. */
  constructor(identity: unknown, resume: boolean, note: (text: string) => void) {
    const name = hashText(JSON.stringify([VISIT_FORMAT, FINGERPRINT_VERSION, identity]));
    this.#path = join(this.#folder, `crawl-${name}.log`);
    this.#note = note;
    this.#attempt(() => {
      this.#madeFolder = mkdirSync(this.#folder, { recursive: true }) !== undefined;
      if (!resume) rmSync(this.#path, { force: true });
      this.#file = new RecordFile(this.#path, "a+");
      this.#lines = this.#file.size;
    });
    if (!resume) return;
    note(
      this.#lines === 0
        ? "No interrupted crawl of this version and with these settings was found, so this one began at the start."
        : `The crawl was resumed, with ${countOf(this.#lines, "page")} already fetched.`,
    );
  }

  /** Whether it holds no more than a crawl's first two requests, which are not worth a file. */
  get isSlight(): boolean {
    return this.#lines <= 2;
  }

  recall(url: string): Visit | undefined {
    const text = this.#file?.get(url);
    return text === undefined ? undefined : JSON.parse(text);
  }

  /** Written within moments, so that a kill loses little more than the requests in flight. */
  record(visit: Visit): void {
    if (this.#file === undefined) return;
    if (this.#file.unwritten === 0) setTimeout(() => this.#flush(), FLUSH_MS).unref();
    this.#file.add(visit.url, JSON.stringify(visit));
    this.#lines++;
  }

  close(): void {
    this.#flush();
    this.#file?.close();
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
    this.#attempt(() => this.#file?.flush());
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.close();
      this.#note(`An interrupted crawl could not be resumed, as ${FOLDER} cannot be written: ${describeCause(error)}.`);
    }
  }
}
