import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import type { Content } from "../base/content.js";
import type { Chunks } from "../base/decode.js";
import { cannot, SitemapError, systemCode } from "../base/error.js";
import type { RunOptions } from "../base/progress.js";
import { fileChunks } from "../read/bytes.js";
import { acquireLock, type Lock } from "./lock.js";
import type { Output } from "./output.js";

/** Holds the lock and the staged files while a build runs. It is in the output, since a rename cannot cross disks. */
const WORK_FOLDER = ".sitemapsmith.tmp";

const isAbsence = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "");

/** A local folder. Files are written under a temporary name, flushed, and renamed. */
export class FolderOutput implements Output {
  readonly #folder: string;
  readonly #work: string;
  readonly #journal: string;
  readonly #run: RunOptions;
  readonly #staged = new Map<string, string>();
  readonly #flushes: Promise<SitemapError | undefined>[] = [];
  #lock: Lock | undefined;
  #createdFolder: string | undefined;

  /** `owner` keeps apart the journals of sitemaps that share the folder. Outputs with one `work` folder share a lock. */
  constructor(folder: string, owner: string, run: RunOptions, work = WORK_FOLDER) {
    this.#folder = folder;
    this.#work = join(folder, work);
    this.#journal = join(this.#work, `journal-${owner}`);
    this.#run = run;
  }

  async open(): Promise<void> {
    try {
      this.#createdFolder = fs.mkdirSync(resolve(this.#folder), { recursive: true });
      this.#lock = await acquireLock(this.#work, this.#folder, this.#run);
      for (const name of fs.readdirSync(this.#work)) {
        if (name.startsWith("staged-")) fs.rmSync(join(this.#work, name), { force: true });
      }
    } catch (error) {
      throw systemCode(error) === undefined || error instanceof SitemapError ? error : this.#unwritable("", error);
    }
  }

  async list(): Promise<string[]> {
    return this.#unlessAbsent("", (path) => fs.readdirSync(path)) ?? [];
  }

  async read(path: string): Promise<Uint8Array | undefined> {
    return this.#unlessAbsent(path, (file) => fs.readFileSync(file));
  }

  async stream(path: string): Promise<Chunks | undefined> {
    return this.#unlessAbsent(path, (file) => (fs.statSync(file).isFile() ? fileChunks(file) : undefined));
  }

  async holds(path: string, content: Content): Promise<boolean> {
    return this.#unlessAbsent(path, (file) => hasContent(file, content)) ?? false;
  }

  async stage(path: string, content: Content): Promise<void> {
    const temporary = this.#temporaryName(String(this.#staged.size));
    this.#staged.set(path, temporary);
    let file: number | undefined;
    try {
      file = fs.openSync(temporary, "wx");
      const replaced = this.#unlessAbsent(path, (target) => fs.statSync(target));
      if (replaced) fs.fchmodSync(file, replaced.mode & 0o777);
      for (const chunk of content()) fs.writeFileSync(file, chunk);
    } catch (error) {
      if (file !== undefined) fs.closeSync(file);
      throw error instanceof SitemapError ? error : this.#unwritable(path, error);
    }
    // The disk catches up while the next file is made. Waiting now and then bounds the open files.
    this.#flushes.push(
      flushAndClose(file).then(
        () => undefined,
        (error) => this.#unwritable(path, error),
      ),
    );
    await this.#flushes.at(-64);
  }

  async prepare(ours: readonly string[]): Promise<void> {
    const failure = (await Promise.all(this.#flushes)).find(Boolean);
    if (failure) throw failure;
    if (!this.#lock?.isHeld()) {
      throw new SitemapError("locked", `${this.#folder} was emptied or taken over while this build ran.`, {
        hint: "Run it again.",
      });
    }
    if (ours.length === 0) return;
    this.#change("", () => {
      fs.writeFileSync(this.#temporaryName("journal"), ours.join("\n"));
      fs.renameSync(this.#temporaryName("journal"), this.#journal);
    });
  }

  async leftovers(): Promise<string[]> {
    return fs.existsSync(this.#journal) ? fs.readFileSync(this.#journal, "utf8").split("\n") : [];
  }

  async commit(order: readonly string[], stale: readonly string[]): Promise<void> {
    for (const path of order) {
      this.#change(path, (target) => {
        fs.mkdirSync(dirname(target), { recursive: true });
        fs.renameSync(this.#staged.get(path) ?? "", target);
      });
    }
    for (const path of stale) this.#change(path, (target) => fs.rmSync(target, { force: true }));
    this.#change("", () => fs.rmSync(this.#journal, { force: true }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#flushes);
    for (const temporary of [...this.#staged.values(), this.#temporaryName("journal")]) {
      if (this.#lock) fs.rmSync(temporary, { force: true });
    }
    this.#lock?.release();
    if (this.#lock) removeEmptyFolders(resolve(this.#work), this.#createdFolder ?? resolve(this.#work));
  }

  #temporaryName(suffix: string): string {
    return join(this.#work, `staged-${this.#lock?.id}-${suffix}`);
  }

  #unlessAbsent<T>(path: string, read: (file: string) => T): T | undefined {
    try {
      return read(join(this.#folder, path));
    } catch (cause) {
      if (isAbsence(cause)) return undefined;
      if (cause instanceof SitemapError) throw cause;
      throw cannot("unreadable", `read ${join(this.#folder, path)}`, cause);
    }
  }

  #change(path: string, change: (file: string) => void): void {
    try {
      change(join(this.#folder, path));
    } catch (error) {
      throw this.#unwritable(path, error);
    }
  }

  #unwritable(path: string, cause: unknown): SitemapError {
    return cannot(
      "unwritable",
      `write ${join(this.#folder, path)}`,
      cause,
      "The sitemap names only complete files. Mend the cause, or choose another place with --out or --state, and run it again.",
    );
  }
}

async function flushAndClose(file: number): Promise<void> {
  try {
    await promisify(fs.fsync)(file);
  } finally {
    fs.closeSync(file);
  }
}

function hasContent(path: string, content: Content): boolean {
  const file = fs.openSync(path, "r");
  try {
    let buffer = Buffer.alloc(1);
    for (const chunk of content()) {
      if (chunk.length > buffer.length) buffer = Buffer.allocUnsafe(Math.ceil(chunk.length * 1.25));
      const read = fs.readSync(file, buffer, 0, chunk.length, null);
      if (!buffer.subarray(0, read).equals(chunk)) return false;
    }
    return fs.readSync(file, buffer, 0, 1, null) === 0;
  } finally {
    fs.closeSync(file);
  }
}

/** From `deepest` up to and with `top`, until one is not empty. */
function removeEmptyFolders(deepest: string, top: string): void {
  try {
    for (let folder = deepest; folder.length >= top.length; folder = dirname(folder)) fs.rmdirSync(folder);
  } catch {
    // It holds the sitemap, a journal, or another build's claim.
  }
}
