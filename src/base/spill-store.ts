import { closeSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cannot, SitemapError } from "./error.js";
import { type ByteStore, MemoryStore } from "./spool.js";

const MEMORY_BYTES = 2 * 1024 * 1024;

/** Keeps the first bytes in memory and the rest in a temporary file. Small builds never touch the disk. */
export class SpillStore implements ByteStore {
  readonly #memory = new MemoryStore();
  #file: number | undefined;

  append(data: string | Uint8Array, bytes: number): void {
    if (this.#memory.size < MEMORY_BYTES) {
      this.#memory.append(data, bytes);
      return;
    }
    try {
      this.#file ??= openNameless();
      const encoding = bytes === data.length ? "latin1" : "utf8";
      let written =
        typeof data === "string" ? writeSync(this.#file, data, null, encoding) : writeSync(this.#file, data);
      while (written < bytes) written += writeSync(this.#file, Buffer.from(data), written);
    } catch (cause) {
      throw cannot(
        "unwritable",
        `write a temporary file in ${tmpdir()}`,
        cause,
        "Free some space there, or point TMPDIR at another folder.",
      );
    }
  }

  copy(start: number, end: number, target: Uint8Array, at: number): void {
    const inMemory = this.#memory.size;
    if (start < inMemory) this.#memory.copy(start, Math.min(end, inMemory), target, at);
    for (let from = Math.max(start, inMemory); from < end; ) {
      const read = readSync(this.#file ?? -1, target, at + from - start, end - from, from - inMemory);
      if (read === 0) throw new SitemapError("unreadable", `A temporary file in ${tmpdir()} was cut short.`);
      from += read;
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

/** The file loses its name at once, so that the system frees it however the process ends. */
function openNameless(): number {
  const path = join(tmpdir(), `sitemapsmith-${crypto.randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  rmSync(path);
  return file;
}
