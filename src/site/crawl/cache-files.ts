import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { describeCause } from "../../base/error.js";
import { DAY_MS } from "../../protocol/date.js";
import { RecordFile } from "./record-file.js";

/** Nothing in the cache is believed for longer, which bounds the harm of a 304 that was wrong. */
export const CACHE_DAYS = 10;
const OUR_FILE = /^[\da-f]{16}[.-][\w.-]*(?:pages|doubt|tmp)$/;
const FLUSH_LENGTH = 1 << 16;

/** The user's own cache folder, which no site is published from and no repository holds. */
function defaultFolder(): string {
  const { XDG_CACHE_HOME: chosen = "", LOCALAPPDATA: windows } = process.env;
  const usual = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return join(isAbsolute(chosen) ? chosen : (windows ?? join(homedir(), usual)), "sitemapsmith");
}

/**
 * The files of one crawl's cache. A crawl reads the last one's file and writes its own, which takes that one's name at
 * the end, so two crawls at once never see half of each other. A crawl does not fail for want of them.
 */
export class CacheFiles {
  /** What the last crawl left. */
  last: RecordFile | undefined;
  /** Why this site's 304s are not believed, if so. */
  doubt: string | undefined;
  #folder = "";
  readonly #crawl: string;
  readonly #name: string;
  readonly #draft: string;
  readonly #note: (text: string) => void;
  #next: RecordFile | undefined;
  /** The addresses that are as `last` has them, until one is not. While all are, there is nothing to write. */
  #unchanged: string[] | undefined = [];
  #isBroken = false;

  /** Of the files for one `crawl`, only that of the latest `edition` is kept. Both are hashes. */
  constructor(folder: string | undefined, crawl: string, edition: string, note: (text: string) => void) {
    this.#crawl = crawl;
    this.#name = `${crawl}-${edition}.pages`;
    this.#draft = `${crawl}-${randomUUID()}.tmp`;
    this.#note = note;
    try {
      this.#folder = resolve(folder ?? defaultFolder(), "crawls");
      this.#remove((path) => statSync(path).mtimeMs < Date.now() - CACHE_DAYS * DAY_MS);
      const doubt = this.#path(`${crawl}.doubt`);
      if (existsSync(doubt)) this.doubt = readFileSync(doubt, "utf8").replace(/[^ -~]/g, "");
      else this.last = new RecordFile(this.#path(this.#name), "r");
    } catch {
      // There is none yet, or none that can be read.
      this.#isBroken = this.#folder === "";
    }
  }

  /** Adds a page with the text that `last` has for it. */
  carryOver(url: string, text: string): void {
    if (this.#unchanged) this.#unchanged.push(url);
    else this.add(url, text);
  }

  add(url: string, text: string): void {
    this.#catchUp();
    this.#write(() => {
      this.#next ??= new RecordFile(this.#place(this.#draft), "a+");
      this.#next.add(url, text);
      if (this.#next.unwritten >= FLUSH_LENGTH) this.#next.flush();
    });
  }

  distrust(doubt: string): void {
    this.doubt = doubt;
    this.#write(() => writeFileSync(this.#place(`${this.#crawl}.doubt`), doubt, { mode: 0o600 }));
  }

  /** Unless the crawl `isWhole`, the last one's file stays. */
  close(isWhole: boolean): void {
    if (isWhole && this.#unchanged?.length !== this.last?.size) this.#catchUp();
    const next = this.#next;
    this.#write(() => next?.flush());
    this.last?.close();
    next?.close();
    this.last = this.#next = undefined;
    const keeps = isWhole && next !== undefined && this.doubt === undefined;
    this.#write(() => {
      if (keeps) renameSync(this.#path(this.#draft), this.#path(this.#name));
      const isOutdated = (name: string): boolean =>
        name.startsWith(this.#crawl) && name.endsWith(".pages") && !(keeps && name === this.#name);
      if (keeps || this.doubt !== undefined) this.#remove((_, name) => isOutdated(name));
    });
    if (next) this.#remove((_, name) => name === this.#draft);
    this.#isBroken = true;
  }

  #catchUp(): void {
    const urls = this.#unchanged ?? [];
    this.#unchanged = undefined;
    for (const url of urls) {
      const text = this.last?.get(url);
      if (text !== undefined) this.add(url, text);
    }
  }

  #path(name: string): string {
    return join(this.#folder, name);
  }

  /** The path for a new file. Nothing is made before a page is worth keeping. */
  #place(name: string): string {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    if (!existsSync(this.#path(".gitignore"))) writeFileSync(this.#path(".gitignore"), "*\n");
    return this.#path(name);
  }

  #remove(test: (path: string, name: string) => boolean): void {
    try {
      for (const name of readdirSync(this.#folder)) {
        if (OUR_FILE.test(name) && test(this.#path(name), name)) rmSync(this.#path(name), { force: true });
      }
    } catch {
      // Another crawl got there first, or the folder is read-only.
    }
  }

  #write(action: () => void): void {
    if (this.#isBroken) return;
    try {
      action();
    } catch (error) {
      this.#isBroken = true;
      const remedy = "Name another folder with --cache, or use --no-cache.";
      this.#note(
        `The next crawl cannot skip unchanged pages, as ${this.#folder} cannot be written: ${describeCause(error)}. ${remedy}`,
      );
    }
  }
}
