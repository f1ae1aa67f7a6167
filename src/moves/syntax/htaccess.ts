import { unescapedBytes } from "../../base/address.js";
import { escapeRegExp } from "../../base/text.js";
import {
  type Edit,
  isDefaultPage,
  linesAt,
  matchedBy,
  type NewRule,
  type OldRule,
  type RuleSetting,
  type Rules,
  type Span,
  type Syntax,
  spannedLines,
} from "./syntax.js";

const HEADING = ["# Pages that have moved", "RewriteEngine On"];
const WORD = /"[^"]*"|(?:\\ |[^ \t])+/g;
const REDIRECT_STATUS = /^(?:30\d|permanent|temp|seeother)$/i;
const ASKED = "%{THE_REQUEST}";

interface Word {
  text: string;
  span: Span;
}

/** For a RewriteRule, where these would be filled in. */
const substitution = (target: string): string => target.replace(/[$%]/g, "\\$&");

function patternOf(path: string): string {
  const hex = (char: string): string => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `^${escapeRegExp(unescapedBytes(path)).replace(/\\\\|[^!#-&(-~]/g, (found) => hex(found.slice(-1)))}$`;
}

/** Rules see the path below the file's folder, which is taken to be the site's. */
function linesFor({ path, query, target }: NewRule, basePath: string): string[] {
  const conditions = [
    query !== "" && `RewriteCond %{QUERY_STRING} ^${escapeRegExp(query)}$`,
    isDefaultPage(path) && `RewriteCond ${ASKED} ${escapeRegExp(path.slice(path.lastIndexOf("/")))}`,
  ];
  const flags = query === "" ? "R=301,L,NE" : "R=301,L,NE,QSD";
  const rule = `RewriteRule ${patternOf(path.slice(basePath.length))} ${substitution(target)} [${flags}]`;
  return [...conditions.filter((line) => line !== false), rule];
}

/** `Redirect [status] path [target]`, and its kin. */
function aliasRule(name: string, words: Word[], span: Span): OldRule {
  const status = /^(?:\d+|[a-z]+)$/i.test(words[0]?.text ?? "") ? words.shift()?.text : "302";
  const [path, target] = words;
  const literal = path?.text.replace(/[%?]/g, encodeURIComponent);
  return {
    from: name === "redirectmatch" ? matchedBy(path?.text ?? "") : literal,
    coversBelow: name !== "redirectmatch",
    to: target && REDIRECT_STATUS.test(status ?? "") ? { target: target.text, span: target.span } : undefined,
    span,
  };
}

function rewriteRule([pattern, target, flags]: Word[], conditions: Word[][], basePath: string, span: Span): OldRule[] {
  const isRedirect = /[[,](?:R|redirect)(?:=(?:30\d|[a-z]+))?[\],]/i.test(flags?.text ?? "");
  const isGone = /[[,](?:G|gone|R=410)[\],]/i.test(flags?.text ?? "");
  if (!pattern || !target || !(isRedirect || isGone)) return [];
  const path = matchedBy(pattern.text.replace(/^\^(?:\/\?)?/, () => `^${escapeRegExp(basePath)}`));
  const [condition, another] = conditions.filter(([subject]) => subject?.text !== ASKED);
  const query = condition?.[0]?.text === "%{QUERY_STRING}" && !another && matchedBy(condition[1]?.text ?? "");
  const withQuery = typeof path === "string" && typeof query === "string" && `${path}?${unescapedBytes(query)}`;
  // A pattern that is tried only on what was asked for does not hold for every path that it matches.
  const alone = typeof path === "string" || conditions.length === 0 ? path : undefined;
  const to = isRedirect ? { target: target.text.replace(/\\(.)|\?$/g, "$1"), span: target.span } : undefined;
  return [{ from: condition ? withQuery || undefined : alone, to, span }];
}

export const hosts: Syntax["hosts"] = [];

/** Apache's .htaccess. New rules are mod_rewrite's, which run before mod_alias's, and go above all others. */
export function read(text: string, _file: string, { site: { basePath } }: RuleSetting): Rules {
  const lines = spannedLines(text);
  const rules: OldRule[] = [];
  const rewritten = new Set<Span | undefined>();
  let conditions: Word[][] = [];
  let start: number | undefined;
  for (const { line, span } of lines) {
    const [first, ...words] = Array.from(line.matchAll(WORD), ({ 0: word, index }): Word => {
      const at = span[0] + index;
      return { text: word.replace(/^"(.*)"$/, "$1"), span: [at, at + word.length] };
    });
    const name = first?.text.toLowerCase() ?? "";
    if (/^redirect(?:match|permanent|temp)?$/.test(name)) rules.push(aliasRule(name, words, span));
    if (name === "rewritecond") {
      conditions.push(words);
      start ??= span[0];
    } else if (name === "rewriterule") {
      rules.push(...rewriteRule(words, conditions, basePath, [start ?? span[0], span[1]]));
      rewritten.add(words[1]?.span);
      [conditions, start] = [[], undefined];
    }
  }
  return {
    rules,
    obstacleTo({ path }): string | undefined {
      if (!path.startsWith(basePath)) return `it is not below ${basePath}, where the file is`;
      return /%2f|%00/i.test(path) ? "Apache answers 404 to an escaped slash before it reads a rule" : undefined;
    },
    target: (target, span) => (rewritten.has(span) ? substitution(target) : target.replaceAll("$", "%24")),
    add(added): Edit {
      const written = added.flatMap((rule) => linesFor(rule, basePath));
      const ours = lines.find(({ line }, index) => line === HEADING[1] && lines[index - 1]?.line === HEADING[0]);
      if (ours) return linesAt(text, ours.span[1], written);
      return linesAt(text, 0, [...HEADING, ...written, ...(text === "" ? [] : [""])]);
    },
  };
}
