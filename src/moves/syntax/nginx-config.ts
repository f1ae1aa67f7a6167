import { SitemapError } from "../../base/error.js";
import type { Span } from "./syntax.js";

export interface Directive {
  /** Its name and arguments, without quotes. */
  words: { text: string; span: Span }[];
  /** What stands between its braces, and where that starts. */
  block?: { directives: Directive[]; start: number };
  span: Span;
}

const TOKEN = /#.*|[{};]|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*'|(?:\$\{|\\[\s\S]|[^ \t\r\n;{])+/g;

export const nameOf = ({ words }: Directive): string | undefined => words[0]?.text;

/** The directives of an nginx file, with their places. */
export function directivesIn(text: string, file: string): Directive[] {
  const top: Directive[] = [];
  const open: Directive[] = [];
  let words: Directive["words"] = [];
  const damaged = (at: number): SitemapError =>
    new SitemapError(
      "unreadable",
      `${file}:${text.slice(0, at).split("\n").length} is not in nginx's syntax, so no redirect can be added.`,
      { hint: 'Look for a missing ";" or "}". For Apache, name a .htaccess file.' },
    );
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const end = index + token.length;
    if (token === "}") {
      const closed = open.pop();
      if (!closed || words.length > 0) throw damaged(index);
      closed.span = [closed.span[0], end];
    } else if (token === ";" || token === "{") {
      const block = token === "{" ? { directives: [], start: end } : undefined;
      const directive: Directive = { words, block, span: [words[0]?.span[0] ?? index, end] };
      (open.at(-1)?.block?.directives ?? top).push(directive);
      if (block) open.push(directive);
      words = [];
    } else if (!token.startsWith("#")) {
      words.push({ text: token.replace(/^(["'])(.*)\1$/s, "$2").replace(/\\(["'\\])/g, "$1"), span: [index, end] });
    }
  }
  const unended = words[0] ?? open[0];
  if (unended) throw damaged(unended.span[0]);
  return top;
}
