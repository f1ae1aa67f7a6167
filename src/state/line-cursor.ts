import type { Spool } from "../base/spool.js";

const MAX_WINDOW = 512;

/** Walks this build's spooled state lines, to hold the last state's lines against them as plain text. */
export class LineCursor {
  /** The line that is expected next. */
  id = 0;
  readonly #lines: Spool;
  /** How many lines in a row have come in order. Reading ahead grows with it, so shuffled input wastes little. */
  #streak = 1;
  #window: string[] = [];
  #windowStart = 0;

  constructor(lines: Spool) {
    this.#lines = lines;
  }

  moveTo(id: number): void {
    const isNear = id > this.id && id - this.id < MAX_WINDOW;
    this.#streak = isNear ? this.#streak + 1 : 0;
    this.id = id;
  }

  /** Moves on if the line is the expected one, whatever its first character. */
  skipIf(line: string): boolean {
    if (this.#streak === 0 || this.id >= this.#lines.count || this.#lines.bytesOf(this.id) !== line.length + 1)
      return false;
    if (this.id < this.#windowStart || this.id >= this.#windowStart + this.#window.length) this.#readAhead();
    const expected = this.#window[this.id - this.#windowStart];
    if (expected !== line && expected?.slice(1) !== line.slice(1)) return false;
    this.id++;
    this.#streak++;
    return true;
  }

  #readAhead(): void {
    const count = Math.min(this.#streak, MAX_WINDOW, this.#lines.count - this.id);
    const [run] = this.#lines.read(new Uint32Array(count).map((_, index) => this.id + index));
    const bytes = run?.bytes ?? new Uint8Array(1);
    this.#window = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length - 1)
      .toString("latin1")
      .split("\n");
    this.#windowStart = this.id;
  }
}
