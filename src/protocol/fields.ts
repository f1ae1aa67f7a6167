import type { Changefreq } from "./entry.js";

export const CHANGEFREQS: readonly Changefreq[] = ["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"];

export function isChangefreq(text: string): text is Changefreq {
  return (CHANGEFREQS as readonly string[]).includes(text);
}

/** Forgives letter case and padding. */
export function spellChangefreq(value: unknown): Changefreq | undefined {
  if (typeof value !== "string") return undefined;
  const text = isChangefreq(value) ? value : value.trim().toLowerCase();
  return isChangefreq(text) ? text : undefined;
}

/** The value of an XML Schema decimal, which has no exponent or comma; else NaN. */
export function decimalValue(text: string): number {
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/.test(text) ? Number(text) : Number.NaN;
}

/** A number, or text with a decimal point or comma; else NaN. */
export function looseNumber(value: unknown): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  return typeof value === "string" ? decimalValue(value.trim().replace(",", ".")) : Number.NaN;
}

export function isPriority(value: number): boolean {
  return value >= 0 && value <= 1;
}

export function spellPriority(value: unknown): number | undefined {
  const priority = looseNumber(value);
  return isPriority(priority) ? priority : undefined;
}

/** At least one decimal and never an exponent: `0.0`, `0.85`. Six places hide the noise of float arithmetic. */
export function formatDecimal(value: number): string {
  const rounded = Math.round(value * 1e6) / 1e6;
  return Number.isInteger(rounded) ? `${rounded}.0` : String(rounded);
}

// With the `u` flag, the surrogate range matches only halves without a partner.
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that XML 1.0 cannot carry
const NOT_XML = /[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]/gu;

/** The text without the characters that XML cannot carry, even as references. */
export function xmlSafe(text: string): string {
  return text.replace(NOT_XML, "");
}

/** Length as the schemas count it, in characters rather than UTF-16 units. */
export function characterCount(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}
