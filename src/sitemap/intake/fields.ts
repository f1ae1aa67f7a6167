import type { Fault } from "../../findings/log.js";
import { xmlSafe } from "../../protocol/fields.js";
import { MAX_LOC_LENGTH } from "../../protocol/limits.js";
import type { DateReading } from "../../protocol/loose-date.js";
import type { Site } from "../../protocol/site.js";

/** What normalising one entry's fields needs. */
export interface FieldContext {
  site: Site;
  dates: DateReading;
  /** How a message says what became of a bad value: in place of a verb, and after its cause. */
  wasDropped: string;
  andDropped: string;
  /** A field was dropped or cut. */
  lose(problem: Fault): void;
  warn(problem: Fault): void;
}

/** Null and empty text are how tables and databases say that there is no value. */
export function isGiven(value: unknown): boolean {
  return value !== undefined && value !== null && value !== "";
}

export function asList(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  return isGiven(value) ? [value] : [];
}

export function urlText(value: unknown): string | undefined {
  if (typeof value === "string") return value;
  return value instanceof URL ? value.href : undefined;
}

/** A spelt URL on any host, with its query. */
export function linkedUrl(value: unknown, site: Site): string | undefined {
  const text = urlText(value);
  const url = text === undefined ? undefined : site.resolve(text);
  return url !== undefined && url.length <= MAX_LOC_LENGTH ? url : undefined;
}

/** Text that XML can carry and gives back unchanged, or undefined if none is left. */
export function plainText(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return xmlSafe(String(value)).replace(/\r\n?/g, "\n").trim() || undefined;
}
