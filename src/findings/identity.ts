import { Column } from "../base/column.js";
import type { Finding } from "../base/finding.js";
import { UrlTable } from "../base/url-table.js";

/**
 * Makes the function that tells each finding of one run from the others, and knows it again in a later run. Wording,
 * severity, lines and columns play no part. Findings that are alike in all else, such as two bare ampersands in one file,
 * are numbered in the order of the calls.
 */
export function identifier(): (finding: Finding) => string {
  const kinds = new UrlTable();
  const counts = new Column(Uint32Array);
  return ({ rule, file, url, field, value, target }) => {
    const facts = JSON.stringify([rule, file, url, field, value, target]);
    const kind = kinds.add(facts);
    counts.set(kind, counts.get(kind) + 1);
    return `${facts} ${counts.get(kind)}`;
  };
}
