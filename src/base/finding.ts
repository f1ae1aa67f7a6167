export type Severity = "error" | "warning";

/** Where something stands. Lines and columns count from 1. */
export interface Place {
  file?: string;
  line?: number;
  column?: number;
  url?: string;
}

/** What a message says, as data, so that no program has to read it. */
export interface Facts {
  /** The element, field or option concerned, such as `lastmod`. */
  field?: string;
  /** What stands there. A long value is cut. */
  value?: string;
  /** The other address involved: an alternate, a canonical, where a redirect leads. */
  target?: string;
}

/** What is wrong and what to do about it, before it has a place. */
export interface Problem<Rule extends string = string> extends Facts {
  rule: Rule;
  message: string;
  hint?: string;
}

/** What a URL drew, by the server's logs and Search Console. A figure is absent where it is 0 or not known. */
export interface Stake {
  clicks?: number;
  botVisits?: number;
}

/** The most clicks first, then the most visits. */
export function byStake(a: Stake, b: Stake): number {
  return (b.clicks ?? 0) - (a.clicks ?? 0) || (b.botVisits ?? 0) - (a.botVisits ?? 0);
}

export interface Finding extends Problem, Place, Stake {
  rule: string;
  severity: Severity;
  /** A short piece of the file around the place, and the column of the place within that piece. */
  excerpt?: { text: string; column: number };
  /** For a broken link or an orphan: the first 100 pages that link to `url`. */
  pages?: string[];
  /** How many such pages there are. */
  pageCount?: number;
}

/** A page or row that was not listed. */
export interface LeftOut extends Place {
  reason: string;
  detail: string;
}

/** `file:line:column` as far as known, else the URL. */
export function describePlace({ file, line, column, url }: Place): string {
  if (file === undefined) return url ?? "";
  return [file, line, line === undefined ? undefined : column].filter((part) => part !== undefined).join(":");
}
