import type { Finding } from "../base/finding.js";

/**
 * Makes the function that tells each finding of one run from the others, and knows it again in a later run. Wording,
 * severity, lines and columns play no part. Findings that are alike in all else, such as two bare ampersands in one file,
 * are numbered in the order of the calls.
 */
export function identifier(): (finding: Finding) => string {
  const counts = new Map<string, number>();
  return ({ rule, file, url, field, value, target }) => {
    const facts = JSON.stringify([rule, file, url, field, value, target]);
    const count = (counts.get(facts) ?? 0) + 1;
    counts.set(facts, count);
    return `${facts} ${count}`;
  };
}
