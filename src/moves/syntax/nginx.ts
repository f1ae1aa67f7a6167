import { isUtf8 } from "node:buffer";
import { unescapedBytes } from "../../base/address.js";
import { SitemapError } from "../../base/error.js";
import { escapeRegExp } from "../../base/text.js";
import { requestFor } from "../../hosting/request.js";
import { type Directive, directivesIn, nameOf } from "./nginx-config.js";
import {
  type Edit,
  isDefaultPage,
  linesAt,
  matchedBy,
  type NewRule,
  type OldRule,
  type RuleSetting,
  type Rules,
  type Syntax,
} from "./syntax.js";

const QUERY = "$is_args$args";

/** nginx has no escape for `$` in a value. */
function quotedTarget(target: string): string {
  return `"${target.replaceAll("$", "%24")}"`;
}

function lineOf({ path, query, target }: NewRule): string {
  const bytes = unescapedBytes(path);
  const answer = (passed: string): string =>
    `{ return 301 ${quotedTarget(target).replace(/"$/, () => `${passed}"`)}; }`;
  const kept = target.includes("?") ? "" : QUERY;
  if (query !== "") return `if ($request_uri ~ "^${escapeRegExp(`${path}?${query}`)}$") ${answer("")}`;
  // A location sees the path after nginx has decoded and tidied it, and is also reached from within.
  if (isDefaultPage(path) || /%[01]|%2f|%7f|\/\//i.test(path) || !isUtf8(Buffer.from(bytes, "latin1"))) {
    return `if ($request_uri ~ "^${escapeRegExp(path)}(\\?|$)") ${answer(kept)}`;
  }
  return `location = "${bytes.replace(/["\\]/g, "\\$&")}" ${answer(kept)}`;
}

function ruleOf(directive: Directive): OldRule[] {
  const { words, block, span } = directive;
  const [name, first = "", second = "", third = ""] = words.map(({ text }) => text);
  const targetIn = (word: Directive["words"][number] | undefined): OldRule["to"] =>
    word && { target: word.text.replace(QUERY, "").replace(/\?$/, ""), span: word.span };
  if (name === "rewrite") {
    const isRedirect = /^(?:permanent|redirect)$/.test(third) || /^https?:/.test(second);
    return isRedirect ? [{ from: matchedBy(first), to: targetIn(words[2]), span }] : [];
  }
  const answer = block?.directives.find((inner) => nameOf(inner) === "return");
  const to = /^30[12378]$/.test(answer?.words[1]?.text ?? "") ? targetIn(answer?.words[2]) : undefined;
  if (name === "if" && first === "($request_uri" && second === "~") {
    const from = matchedBy(third.replace("(\\?|$)", "$"));
    return [{ from: typeof from === "string" ? unescapedBytes(from) : undefined, to, span }];
  }
  if (name !== "location") return [];
  if (first === "=") return [{ from: second.replace(/[%?]/g, encodeURIComponent), to, span }];
  const inner = (block?.directives ?? []).flatMap(ruleOf);
  return to ? [{ from: first.startsWith("~") ? matchedBy(second) : undefined, to, span }, ...inner] : inner;
}

function serversIn(directives: Directive[]): Directive[] {
  return directives.flatMap((directive) => {
    if (nameOf(directive) === "http") return serversIn(directive.block?.directives ?? []);
    return nameOf(directive) === "server" && directive.block ? [directive] : [];
  });
}

/** The block that serves the site's pages, and not one that only sends requests on to it. */
function serverFor(servers: Directive[], file: string, { site }: RuleSetting): Directive {
  const has = ({ block }: Directive, name: string, word?: string): boolean =>
    (block?.directives ?? []).some(
      (inner) => nameOf(inner) === name && (word === undefined || inner.words.some(({ text }) => text === word)),
    );
  const tests = [
    (server: Directive): boolean => !has(server, "return"),
    (server: Directive): boolean => has(server, "server_name", requestFor(site.base).hostname),
    (server: Directive): boolean => has(server, "listen", "ssl") === site.origin.startsWith("https:"),
  ];
  const [server, rival] = tests.reduce((rest, test) => (rest.some(test) ? rest.filter(test) : rest), servers);
  if (server && !rival) return server;
  throw new SitemapError("ambiguous", `No one server block of ${file} is known to serve ${site.origin}.`, {
    hint: 'Name a file of its own, such as redirects.conf, and add "include redirects.conf;" to that block.',
  });
}

export const hosts: Syntax["hosts"] = [];

/** A file that is included in a server block, or one that holds that block. */
export function read(text: string, file: string, setting: RuleSetting): Rules {
  const top = directivesIn(text, file);
  const servers = serversIn(top);
  const isWhole = servers.length > 0 || top.some((directive) => nameOf(directive) === "http");
  const block = isWhole ? serverFor(servers, file, setting).block : undefined;
  const directives = block?.directives ?? top;
  return {
    rules: directives.flatMap(ruleOf),
    target: quotedTarget,
    add(added): Edit {
      // A location is found wherever it stands, but an `if` must come before a catch-all `rewrite`.
      const next = directives.find((directive) => /^(?:rewrite|location|if|include)$/.test(nameOf(directive) ?? ""));
      if (!block && !next) return linesAt(text, text.length, added.map(lineOf));
      const at = (next ? (directives[directives.indexOf(next) - 1]?.span[1] ?? block?.start) : block?.start) ?? 0;
      if (at === 0) return linesAt(text, 0, added.map(lineOf));
      const indent = /\n([ \t]*)$/.exec(text.slice(0, directives[0]?.span[0]))?.[1] ?? "";
      const end = at + (/^[ \t]*(?:#.*)?/.exec(text.slice(at))?.[0].length ?? 0);
      return { span: [end, end], text: added.map((rule) => `\n${indent}${lineOf(rule)}`).join("") };
    },
  };
}
