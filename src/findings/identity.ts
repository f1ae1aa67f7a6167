import { isLoopback, redactUrl } from "../base/address.js";
import { Column } from "../base/column.js";
import type { Finding } from "../base/finding.js";
import { compact } from "../base/json.js";
import { UrlTable } from "../base/url-table.js";

/**
 * Makes the function that tells each finding of one run from the others, and knows it again in a later run. Wording,
 * severity, lines and columns play no part. Findings that are alike in all else, such as two bare ampersands in one file,
 * are numbered in the order of the calls.
 */
export function identifier(): (finding: LastingFacts) => string {
  const kinds = new UrlTable();
  const counts = new Column(Uint32Array);
  return ({ rule, file, url, field, value, target }) => {
    const facts = JSON.stringify([rule, file, url, field, value, target]);
    const kind = kinds.add(facts);
    counts.set(kind, counts.get(kind) + 1);
    return `${facts} ${counts.get(kind)}`;
  };
}

/** What a baseline keeps of a finding: the facts that stay the same for as long as the fault does. */
export type LastingFacts = Pick<Finding, "rule" | "url" | "file" | "field" | "value" | "target">;

/** Reported once for each target, at whichever entry names it first. */
const OF_THE_TARGET = ["hreflang-target", "media-unreachable"];
/** A generator that stamps the time of its build gives the same fault a new value each time. */
const DATE_FIELD = /(?:lastmod|_date)$/;

/** An address without its secrets, and without the host and port that a preview on this machine happens to have. */
export function lastingAddress(text: string): string {
  const shown = redactUrl(text);
  return shown.replace(/^https?:\/\/[^/?#]+/i, (origin) => (isLoopback(origin) ? "http://localhost" : origin));
}

/** The file counts only where there is no URL, since URLs move between the files of an index. */
export function lastingFacts(finding: LastingFacts, nameOf: (file: string) => string): LastingFacts {
  const { rule, file, url, field, value, target } = finding;
  if (rule === "loc-mixed-origin") return { rule, value: lastingAddress(URL.parse(url ?? "")?.origin ?? "") };
  const isOfTarget = target !== undefined && OF_THE_TARGET.includes(rule);
  const isPlain = field === "loc" && value === url;
  return compact({
    rule,
    url: isOfTarget ? undefined : url && lastingAddress(url),
    file: isOfTarget || url !== undefined ? undefined : file && nameOf(file),
    field: isPlain ? undefined : field,
    value: isPlain || DATE_FIELD.test(field ?? "") ? undefined : value && lastingAddress(value),
    // Where a lost URL may have moved is a guess, which any new page can change.
    target: rule === "url-lost" ? undefined : target && lastingAddress(target),
  });
}
