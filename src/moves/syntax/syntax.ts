import type { HostName } from "../../options/common.js";
import type { Site } from "../../protocol/site.js";

// A file's text is held with one character for each byte. So it is written back as it was, whatever its encoding, and a
// path is compared as the bytes that a server compares.

export type Span = readonly [start: number, end: number];

export interface Edit {
  span: Span;
  text: string;
}

/** A redirect to write. Each part is spelt as in a URL. */
export interface NewRule {
  path: string;
  /** Without its `?`. Empty if there is none. */
  query: string;
  /** A path, or a whole URL. */
  target: string;
}

/** A rule that the file has. */
export interface OldRule {
  /** The one path and query that it is for, or a pattern for decoded paths. Absent where that cannot be told. */
  from?: string | RegExp;
  /** It also holds for all that lies below that path. */
  coversBelow?: boolean;
  /** Where it redirects to, and the part of the text that says so. Absent if it does something else, as a 410 does. */
  to?: { target: string; span: Span };
  span: Span;
}

/** One reading of a file. */
export interface Rules {
  rules: OldRule[];
  /** Why this rule cannot be written, to follow "since". */
  obstacleTo?(rule: NewRule): string | undefined;
  /** The text for the span of a target. */
  target(target: string, span: Span): string;
  /** Default: their spans go. */
  remove?(rules: ReadonlySet<OldRule>): Edit[];
  /** Puts rules where they take effect. Its line ends are LF. */
  add(rules: NewRule[]): Edit;
  /** A rule for `/a` is also one for `/a/`. */
  ignoresSlash?: boolean;
}

/** What is known of the site that the rules are for. */
export interface RuleSetting {
  site: Site;
  /** The built site, if it is at hand. */
  folder?: string;
  host?: HostName;
}

/** What each syntax's file exports. It throws a `SitemapError` if the text is not of its kind. */
export interface Syntax {
  /** The static hosts that read it. Absent for a table, which may be imported anywhere. */
  hosts?: readonly HostName[];
  read(text: string, file: string, setting: RuleSetting): Rules | Promise<Rules>;
}

export const utf8Bytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Each line without its end, and its span with it. */
export function spannedLines(text: string): { line: string; span: Span }[] {
  return Array.from(text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g), ({ 0: whole, 1: line = "", index }) => ({
    line,
    span: [index, index + whole.length],
  }));
}

/** Whole lines at an offset that starts a line or ends the text. */
export function linesAt(text: string, at: number, lines: readonly string[]): Edit {
  const lead = at > 0 && !/[\r\n]/.test(text.charAt(at - 1)) ? "\n" : "";
  return { span: [at, at], text: `${lead}${lines.join("\n")}\n` };
}

/** What a server's regular expression matches: one path if it is anchored and plain, else a pattern. */
export function matchedBy(source: string, flags = ""): string | RegExp | undefined {
  const plain = /^\^((?:[^\\^$*+?()[\]{}|]|\\x[\da-f]{2}|\\\W)*)\$$/i.exec(source)?.[1];
  if (plain !== undefined)
    return plain
      .replaceAll("%", "%25")
      .replaceAll("\\?", "%3F")
      .replace(/\\(x?)/g, (_, x) => x && "%");
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** A server that looks for a folder's default page asks itself for this path, and a plain rule would catch that too. */
export const isDefaultPage = (path: string): boolean => /\/(?:index|default)\.\w+$/i.test(path);
