import { codeAt } from "./text.js";

/** The two 32-bit halves of the last hash. A shared buffer spares an allocation for each of millions of calls. */
export const hashHalves: Int32Array = new Int32Array(2);

/** A 64-bit hash of the text from `start`, left in `hashHalves`. Quick and well mixed, but not cryptographic. */
export function hash64(text: string, start = 0, end = text.length): void {
  let a = 0x1f83d9ab ^ (end - start);
  let b = 0x5be0cd19;
  for (let at = start; at < end; at += 2) {
    const pair = codeAt(text, at) | (at + 1 < end ? codeAt(text, at + 1) << 16 : 0);
    a = Math.imul(a ^ pair, 0x9e3779b1);
    a ^= a >>> 15;
    b = Math.imul(b + pair, 0x85ebca77);
    b ^= b >>> 13;
    a = (a + b) | 0;
  }
  a = Math.imul(a ^ (a >>> 16), 0xc2b2ae3d);
  b = Math.imul(b ^ a ^ (b >>> 16), 0x27d4eb2f);
  hashHalves[0] = a ^ (a >>> 15);
  hashHalves[1] = b ^ (b >>> 15);
}

/** The hash as 16 hex digits. It is stored in state files, so it must never change. */
export function hashText(text: string): string {
  hash64(text);
  // Joined, since a sum of strings would be kept as its parts.
  return [hexOf(hashHalves[0] ?? 0), hexOf(hashHalves[1] ?? 0)].join("");
}

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** Eight hex digits. `toString(16)` is slow for a number that needs all 32 bits. */
export function hexOf(bits: number): string {
  return `${HEX_PAIRS[bits >>> 24]}${HEX_PAIRS[(bits >>> 16) & 255]}${HEX_PAIRS[(bits >>> 8) & 255]}${HEX_PAIRS[bits & 255]}`;
}

/** 53 bits of the hash, which a number holds exactly. */
export function hashNumber(text: string): number {
  hash64(text);
  return ((hashHalves[0] ?? 0) >>> 0) * 0x200000 + ((hashHalves[1] ?? 0) >>> 11);
}
