import { closeSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { Column } from "../../base/column.js";
import { hexOf } from "../../base/hash.js";
import { UrlTable } from "../../base/url-table.js";

const CHUNK_BYTES = 1 << 20;
const SUM_DIGITS = 8;
const [TAB, NEWLINE] = [9, 10];

const sumOf = (data: string | Buffer): string => hexOf(crc32(data));

/**
 * What a crawl found of each address, a line for each: a checksum, the URL, a tab and a text. A line that is damaged
 * reads as missing, which costs one request. Only the lines' places are kept in memory.
 */
export class RecordFile {
  readonly #file: number;
  /** Of the lines that were there when it was opened. */
  readonly #ids = new UrlTable();
  readonly #starts = new Column(Float64Array);
  readonly #lengths = new Column(Uint32Array);
  #unwritten = "";

  constructor(path: string, flags: "r" | "a+") {
    // The pages may be behind a login.
    this.#file = openSync(path, flags, 0o600);
    try {
      const { end, isCut } = this.#index();
      // A kill may have cut the last line short.
      if (isCut && flags === "a+") ftruncateSync(this.#file, end);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get size(): number {
    return this.#ids.size;
  }

  /** How many characters wait for `flush`. */
  get unwritten(): number {
    return this.#unwritten.length;
  }

  get(url: string): string | undefined {
    const id = this.#ids.find(url);
    return id < 0 ? undefined : this.at(id)?.text;
  }

  at(id: number): { url: string; text: string } | undefined {
    const line = Buffer.allocUnsafe(this.#lengths.get(id));
    try {
      readSync(this.#file, line, 0, line.length, this.#starts.get(id));
    } catch {
      return undefined;
    }
    if (line.toString("latin1", 0, SUM_DIGITS) !== sumOf(line.subarray(SUM_DIGITS))) return undefined;
    const tab = line.indexOf(TAB);
    return { url: line.toString("utf8", SUM_DIGITS, tab), text: line.toString("utf8", tab + 1) };
  }

  add(url: string, text: string): void {
    const line = `${url}\t${text}`;
    this.#unwritten += `${sumOf(line)}${line}\n`;
  }

  flush(): void {
    const text = this.#unwritten;
    this.#unwritten = "";
    if (text !== "") writeFileSync(this.#file, text);
  }

  close(): void {
    closeSync(this.#file);
  }

  #index(): { end: number; isCut: boolean } {
    let chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let position = 0; ; ) {
      const bytes = chunk.subarray(0, readSync(this.#file, chunk, 0, chunk.length, position));
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        const tab = bytes.subarray(start, end).indexOf(TAB);
        if (tab > SUM_DIGITS) {
          const id = this.#ids.add(bytes.toString("utf8", start + SUM_DIGITS, start + tab));
          this.#starts.set(id, position + start);
          this.#lengths.set(id, end - start);
        }
        start = end + 1;
      }
      position += start;
      if (bytes.length < chunk.length) return { end: position, isCut: start < bytes.length };
      if (start === 0) chunk = Buffer.allocUnsafe(chunk.length * 2);
    }
  }
}
