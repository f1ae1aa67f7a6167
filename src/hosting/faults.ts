import { describeCause } from "../base/error.js";
import type { Place } from "../base/finding.js";
import type { Fault } from "../findings/log.js";

export type OnFault = (fault: Fault) => void;

/** A line that the host ignores or rejects, or that cannot be understood here. */
export function badRule(place: Place, message: string, hint = "Correct or remove it."): Fault {
  return { rule: "hosting-rule", ...place, message, hint };
}

export function badPattern(place: Place, error: unknown): Fault {
  return badRule(place, `The rule cannot be read, so it is not applied: ${describeCause(error)}.`);
}
