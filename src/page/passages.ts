import { within } from "./outline.js";
import type { Stretch } from "./text-hash.js";

const KEPT = 6;
/** Shorter texts are labels and phrases, which many pages have. */
const MIN_LENGTH = 24;
/** Characters of base64, for 30 bits. */
const WIDTH = 5;
const bytes = Buffer.alloc(4);

/**
 * A sample of a page's sentences and paragraphs: those with the lowest hashes. An edited page keeps about as many of
 * them as it keeps of its text, whatever its title and theme. It is stored in state files.
 */
export class Passages {
  readonly #hashes: number[] = [];

  add({ hash, length }: Stretch): void {
    if (length < MIN_LENGTH) return;
    const mixed = within(within(hash, length), 0) >>> 0;
    const hashes = this.#hashes;
    if (mixed > (hashes[KEPT - 1] ?? mixed) || hashes.includes(mixed)) return;
    let at = Math.min(hashes.length, KEPT - 1);
    for (; at > 0 && (hashes[at - 1] ?? 0) > mixed; at--) hashes[at] = hashes[at - 1] ?? 0;
    hashes[at] = mixed;
  }

  toString(): string {
    // The high bits of a low hash say little, so they are the ones that are cut off.
    return this.#hashes
      .map((hash) => bytes.writeUInt32LE(hash) && bytes.toString("base64url").slice(0, WIDTH))
      .join("");
  }
}

export function passagesIn(sample = ""): string[] {
  return Array.from({ length: sample.length / WIDTH }, (_, index) => sample.slice(index * WIDTH, (index + 1) * WIDTH));
}
