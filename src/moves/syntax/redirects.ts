import {
  type Edit,
  linesAt,
  type NewRule,
  type OldRule,
  type RuleSetting,
  type Rules,
  type Syntax,
  spannedLines,
} from "./syntax.js";

/** Cloudflare takes these for placeholders anywhere, and Netlify only where they end or start a segment. */
const PLACEHOLDER = { cloudflare: /\*|:[a-z]/i, netlify: /\*|\/:/ };
const RULE =
  /^[ \t]*([^\s#][^ \t]*)((?:[ \t]+[^ \t/=]+=[^ \t]*)*)[ \t]+((?:\/|https?:)[^ \t]*)[ \t]*(\d*)!?[ \t]*(.*)/d;
const PARAMETER = /^[\w.-]+=[\w.~%+-]+$/;

export const hosts: Syntax["hosts"] = ["netlify", "cloudflare"];

/** `_redirects`, of Netlify and Cloudflare. */
export function read(text: string, _file: string, { host }: RuleSetting): Rules {
  const isCloudflare = host === "cloudflare";
  const placeholder = PLACEHOLDER[host === "netlify" ? host : "cloudflare"];
  const rules: OldRule[] = [];
  /** Where each rule starts, with the comments right above it. */
  const starts: [path: string, at: number][] = [];
  let start = 0;
  for (const { line, span } of spannedLines(text)) {
    const match = RULE.exec(line);
    if (match) {
      const [, path = "", parameters = "", target = "", status, rest = ""] = match;
      const [from = 0, to = 0] = match.indices?.[3] ?? [];
      const query = parameters.trim().replace(/[ \t]+/g, "&");
      const isPlain = !placeholder.test(path) && /^(?:#|$)/.test(rest);
      starts.push([path, start]);
      rules.push({
        from: isPlain ? path + (query && `?${query}`) : undefined,
        to: /^3|^$/.test(status ?? "") ? { target, span: [span[0] + from, span[0] + to] } : undefined,
        span,
      });
    }
    if (!line.trimStart().startsWith("#")) start = span[1];
  }

  function obstacleTo({ path, query }: NewRule): string | undefined {
    if (placeholder.test(path)) return 'the host takes "*" and ":" in a path for placeholders';
    if (query === "") return undefined;
    if (isCloudflare) return "Cloudflare's rules cannot look at a query";
    return query.split("&").every((pair) => PARAMETER.test(pair))
      ? undefined
      : "its query is not plain name=value pairs";
  }

  return {
    rules,
    ignoresSlash: !isCloudflare,
    obstacleTo,
    target: (target) => target,
    add(added): Edit {
      const paths = new Set(added.map(({ path }) => path));
      const [, at = text.length] = starts.find(([path]) => placeholder.test(path) || paths.has(path)) ?? [];
      // A file at the same path beats a rule that is not forced.
      const lineOf = ({ path, query, target }: NewRule): string =>
        query === "" ? `${path} ${target} 301` : `${path} ${query.replaceAll("&", " ")} ${target} 301!`;
      return linesAt(text, at, added.map(lineOf));
    },
  };
}
