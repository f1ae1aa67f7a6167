import { join } from "node:path";
import * as v from "valibot";
import type { Place } from "../base/finding.js";
import { escapeRegExp } from "../base/text.js";
import { quote } from "../base/wording.js";
import { spellUrl, urlKey } from "../protocol/url.js";
import { type HostConfig, PatternText, StatusCode } from "./config.js";
import { badRule } from "./faults.js";
import { type Answer, type Deployment, type Header, NOT_FOUND, type Router } from "./host.js";
import { filled, type HostRequest, redirect, requestFor, rewrittenPath, withoutSlash } from "./request.js";
import { type HeaderBlock, headerBlocks, redirectLines } from "./rule-files.js";
import { RuleList } from "./rule-list.js";

const Redirect = v.object({
  from: PatternText,
  to: v.optional(v.string()),
  status: v.optional(StatusCode),
  force: v.optional(v.boolean()),
  query: v.optional(v.record(v.string(), v.unknown()), {}),
  conditions: v.optional(v.record(v.string(), v.unknown()), {}),
});
const Headers = v.object({
  for: PatternText,
  values: v.optional(v.record(v.string(), v.union([v.string(), v.array(v.string())])), {}),
});

type Redirect = v.InferOutput<typeof Redirect>;

interface Rule extends Required<Omit<Redirect, "from" | "conditions">> {
  place: Place;
  pattern: RegExp;
  /** What each group of the pattern captures. */
  names: string[];
  /** In lower case. */
  conditions: string[];
  /** The start of the paths that it would send in a circle. */
  spares?: string;
}

/** The file for a path, and the path at which Pretty URLs shows it. */
interface Found {
  file: string;
  pretty: string;
}

const IS_URL = /^https?:\/\//;
const isTarget = (word: string): boolean => word.startsWith("/") || IS_URL.test(word);

export function foldersIn(config: HostConfig): string[] {
  const setting = (key: string): string | undefined =>
    config.get(["context", "production", key], v.string()) ?? config.get(["build", key], v.string());
  const publish = setting("publish");
  // Whether it is below `base` depends on the site's age.
  return publish === undefined ? [] : [join(setting("base") ?? "", publish), join(".", publish)];
}

/** A file beats a rule that is not forced. Of the rules, the first that matches decides. */
export function routerFor(deployment: Deployment): Router {
  const { files, config } = deployment;
  const rules = readRedirects(deployment);
  const headersAt = readHeaders(deployment);
  const isPretty = config?.get(["build", "processing", "html", "pretty_urls"], v.boolean()) ?? true;
  const find = (path: string): string | undefined => files.find(path, { anyCase: true });

  function lookUp(path: string): Found | undefined {
    const bare = withoutSlash(path);
    const names = [path, `${bare}.html`, `${bare}.htm`, `${bare}/index.html`, `${bare}/index.htm`];
    for (const [index, name] of names.entries()) {
      const file = find(name);
      if (file === undefined) continue;
      if (!/\.html?$/i.test(file)) return { file, pretty: path };
      const pretty = index === 0 ? path : index < 3 ? bare : `${bare}/`;
      const lower = pretty.replace(/%..|[A-Z]/g, (text) => (text.length === 1 ? text.toLowerCase() : text));
      return { file, pretty: lower === pretty ? pretty : lower.replace(/(?:(?<=\/)index)?\.html$/, "") };
    }
    return undefined;
  }

  function serve(request: HostRequest, file: string, rule?: Place): Answer {
    const headers = headersAt(request.path);
    const password = headers.get("basic-auth");
    if (password) return { kind: "error", status: 401, rule: password.rule };
    return { kind: "file", file, headers, rewritten: rule !== undefined, rule };
  }

  function serveOwn(request: HostRequest, found: Found | undefined, unjudged: Place | undefined): Answer {
    if (!found) return { ...NOT_FOUND, unjudged };
    const isRespelt = isPretty && found.pretty !== request.path;
    return { ...(isRespelt ? redirect(request, found.pretty, 301) : serve(request, found.file)), unjudged };
  }

  function apply(request: HostRequest, { status, place: rule }: Rule, target: string): Answer {
    if (status >= 400) return { kind: "error", status, rule };
    if (status >= 300) return redirect(request, target, status, rule);
    const path = rewrittenPath(request, target);
    if (path === undefined || path.startsWith("/.netlify/")) return { kind: "unknown", rule };
    const file = lookUp(path)?.file;
    return file === undefined ? { ...NOT_FOUND, rule } : serve(request, file, rule);
  }

  return (url) => {
    const request = requestFor(url);
    const found = lookUp(request.path);
    let unjudged: Place | undefined;
    let forRoles: Place | undefined;
    const path = urlKey(request.path);
    for (const rule of rules.for(path)) {
      const target = targetOf(rule, path, request.search);
      if (target === undefined) continue;
      if (rule.spares !== undefined && path.startsWith(rule.spares)) break;
      // A crawler has no login, sends no cookie and asks for no language. Its country is not known.
      if (rule.conditions.includes("role")) forRoles ??= rule.place;
      if (rule.conditions.some((name) => name !== "country")) continue;
      const decides = rule.force || !found;
      if (rule.conditions.length > 0) unjudged ??= decides ? rule.place : undefined;
      else if (decides) return { ...apply(request, rule, target), hides: found?.file, unjudged };
      else return serveOwn(request, found, unjudged);
    }
    return forRoles ? { ...NOT_FOUND, rule: forRoles } : serveOwn(request, found, unjudged);
  };
}

function targetOf({ pattern, names, query, to }: Rule, path: string, search: string): string | undefined {
  const match = pattern.exec(path);
  if (!match) return undefined;
  const captures = names.map((name, index): [string, string | undefined] => [name, match[index + 1]]);
  for (const [key, wanted] of Object.entries(query)) {
    const value = new URLSearchParams(search).get(key);
    if (value === null) return undefined;
    if (`${wanted}`.startsWith(":")) captures.push([`${wanted}`.slice(1), encodeURIComponent(value)]);
    else if (value !== `${wanted}`) return undefined;
  }
  // A rule that reads the query does not pass it on.
  return filled(to, captures) + (Object.keys(query).length > 0 && !to.includes("?") ? "?" : "");
}

function readRedirects(deployment: Deployment): RuleList<Rule> {
  const { site, config, report } = deployment;
  const inFile = redirectLines(deployment).map(([words, place]): [Redirect, Place] => [parseLine(words), place]);
  const rules = new RuleList<Rule>();
  for (const [rule, place] of [...inFile, ...(config?.rules(["redirects"], Redirect) ?? [])]) {
    const { from, status = 301, force = false, query } = rule;
    const to = rule.to ?? (status < 300 && from.endsWith("/*") ? from.replace(/\*$/, ":splat") : undefined);
    const address = isTarget(from) && !/[?#]/.test(from) ? spellUrl(from.replace(/^\/\//, "https://"), site.base) : "";
    if (to === undefined || Number.isNaN(status) || address === "") {
      const fault =
        address === ""
          ? 'is not a path that starts with "/" and has no "?" or "#"'
          : `has no valid ${to === undefined ? "target" : "status"}`;
      report(badRule(place, `${quote(from)} ${fault}, so Netlify ignores the rule.`));
    } else if (address?.startsWith(`${site.origin}/`)) {
      const path = urlKey(address.slice(site.origin.length));
      const conditions = Object.keys(rule.conditions).map((name) => name.toLowerCase());
      const { pattern, names } = compile(path);
      // `/* /en/:splat` leaves alone what is already below `/en`.
      const stem = to.replace(site.origin, "").replace(/\/?:splat$/, "");
      const spares = status !== 200 && path.endsWith("*") && pattern.test(stem) ? stem : undefined;
      const compiled = { to, status, force, query, conditions, place, pattern, names, spares };
      rules.add(compiled, names.length > 0 ? undefined : path);
    }
  }
  return rules;
}

/** `from [query] to [status[!]] [conditions]` */
function parseLine([from = "", ...words]: string[]): Redirect {
  const at = /^\d/.test(words[0] ?? "") ? -1 : words.findIndex(isTarget);
  const [status, ...conditions] = words.slice(at + 1);
  const pairs = (texts: string[]): Record<string, unknown> => Object.fromEntries(texts.map((text) => text.split("=")));
  return {
    from,
    query: pairs(words.slice(0, Math.max(at, 0))),
    to: words[at],
    status: status === undefined ? undefined : Number.parseInt(status, 10),
    force: status?.endsWith("!"),
    conditions: pairs(conditions.filter((text) => !/^(?:Sign|signed)=/.test(text))),
  };
}

/** A placeholder is a whole segment, and a splat ends one. A final slash makes no difference. */
function compile(path: string): Pick<Rule, "pattern" | "names"> {
  const names: string[] = [];
  const segments = withoutSlash(path).split("/").slice(1);
  const parts = segments.map((segment, index) => {
    if (segment.startsWith(":")) {
      names.push(segment.slice(1));
      return "/([^/]+)";
    }
    if (!segment.endsWith("*")) return `/${escapeRegExp(segment)}`;
    names.push("splat");
    if (index < segments.length - 1) return `/${escapeRegExp(segment.slice(0, -1))}(.*)`;
    return segment === "*" ? "(?:/(.*))?" : `/${escapeRegExp(segment.slice(0, -1))}/?(.*)`;
  });
  return { pattern: new RegExp(`^${parts.join("")}/?$`), names };
}

/** Of the blocks that match, the last to set a header decides it. */
function readHeaders(deployment: Deployment): (path: string) => Map<string, Header> {
  const inConfig = (deployment.config?.rules(["headers"], Headers) ?? []).map(([rule, place]): HeaderBlock => {
    const values = Object.entries(rule.values).map(([name, value]): [string, string] => [
      name.trim().toLowerCase(),
      [value]
        .flat()
        .flatMap((text) => text.split(","))
        .map((part) => part.trim())
        .join(", "),
    ]);
    return { pattern: rule.for.trim(), place, set: new Map(values), unset: [] };
  });
  const blocks = new RuleList<HeaderBlock & { test: RegExp }>();
  for (const block of [...headerBlocks(deployment), ...inConfig]) {
    if (IS_URL.test(block.pattern)) {
      deployment.report(
        badRule(block.place, "Netlify sets headers by path, not by address, so these are not applied."),
      );
      continue;
    }
    const segments = block.pattern.split("/").filter(Boolean);
    const parts = segments.map((segment) => {
      if (segment.startsWith(":")) return "[^/]+";
      return segment === "*" ? "?.*" : segment.split("*").map(escapeRegExp).join(".*");
    });
    const path = /[:*]/.test(block.pattern) ? undefined : `/${segments.join("/")}`.toLowerCase();
    blocks.add({ ...block, test: new RegExp(`^/${parts.join("/")}/?$`, "i") }, path);
  }
  return (path) => {
    const headers = new Map<string, Header>();
    for (const { test, set, place } of blocks.for(path.toLowerCase())) {
      if (test.test(path)) for (const [name, value] of set) headers.set(name, { value, rule: place });
    }
    return headers;
  };
}
