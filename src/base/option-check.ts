import { SitemapError } from "./error.js";
import { quote } from "./wording.js";

export function invalidOption(flag: string, value: unknown, expected: string, hint?: string): SitemapError {
  return new SitemapError("usage", `${flag} must be ${expected}, not ${quote(value)}.`, { hint });
}

export function checkChoice(flag: string, value: unknown, choices: readonly string[]): void {
  if (value === undefined || choices.some((choice) => choice === value)) return;
  throw invalidOption(flag, value, `one of ${choices.join(", ")}`);
}
