import { SitemapError } from "./error.js";
import { quote } from "./wording.js";

/** The time in epoch milliseconds. `SOURCE_DATE_EPOCH` sets it, for reproducible builds. */
export function now(): number {
  const fixed = globalThis.process?.env?.SOURCE_DATE_EPOCH;
  if (!fixed) return Date.now();
  if (/^\d{1,11}$/.test(fixed)) return Number(fixed) * 1000;
  throw new SitemapError("usage", `SOURCE_DATE_EPOCH is ${quote(fixed)}, which is not a number of seconds.`, {
    hint: "Set it to a Unix time such as 1767225600, or unset it.",
  });
}
