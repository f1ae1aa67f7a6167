import { join } from "node:path";
import * as v from "valibot";
import { decodePath } from "../base/address.js";
import type { Place } from "../base/finding.js";
import { escapeRegExp } from "../base/text.js";
import { formatNumber, quote } from "../base/wording.js";
import type { HostConfig, KeyPath } from "./config.js";
import { badRule } from "./faults.js";
import { type Answer, type Deployment, type Header, NOT_FOUND, type Router } from "./host.js";
import { ignoredBy } from "./ignore-file.js";
import { filled, type HostRequest, redirect, requestFor, rewrittenPath, withoutSlash } from "./request.js";
import { type HeaderBlock, headerBlocks, redirectLines } from "./rule-files.js";
import { RuleList } from "./rule-list.js";

const HtmlHandling = v.picklist(["auto-trailing-slash", "force-trailing-slash", "drop-trailing-slash", "none"]);
type HtmlHandling = v.InferOutput<typeof HtmlHandling>;

interface Rule {
  pattern: RegExp;
  to: string;
  status: number;
  place: Place;
}

type Find = (path: string) => string | undefined;

/** How Pages or a Worker finds a file: at the path, at another path, or as the page for all that is missing. */
type Assets = (path: string) => { file: string; isFallback?: true } | { movedTo: string; status: number } | undefined;

const STATUSES = [200, 301, 302, 303, 307, 308];
const MAX_RULES = { static: 2000, dynamic: 100, headers: 100 };
const PLACEHOLDER = /\*|:[A-Za-z]\w*/g;

function assetsKey(config: HostConfig): KeyPath {
  return config.at(["env", "production", "assets"]) ? ["env", "production", "assets"] : ["assets"];
}

export function foldersIn(config: HostConfig): string[] | undefined {
  const assets = assetsKey(config);
  const folder = config.get(["pages_build_output_dir"], v.string()) ?? config.get([...assets, "directory"], v.string());
  if (folder !== undefined) return [folder];
  return config.at(assets) ? [] : undefined;
}

/** A rule beats a file. It is Pages, unless the config or the address shows a Worker. */
export async function routerFor(deployment: Deployment): Promise<Router> {
  const { site, files, config } = deployment;
  const key = config ? assetsKey(config) : [];
  const isWorker = config?.at(key) !== undefined || site.origin.endsWith(".workers.dev");
  const handling = config?.get([...key, "html_handling"], HtmlHandling) ?? "auto-trailing-slash";
  const isApp = config?.at([...key, "not_found_handling"]) === "single-page-application";
  const isLeftBehind = isWorker ? await ignoredBy(join(files.root, ".assetsignore")) : undefined;
  const find: Find = (path) => files.find(path, { isLeftBehind });
  const assets = isWorker ? workerAssets(find, handling, isApp) : pagesAssets(find);
  const rules = readRedirects(deployment, handling);
  const headersFor = readHeaders(deployment);
  const workerFirst = config && readWorkerFirst(config, [...key, "run_worker_first"]);

  function serve(request: HostRequest, path: string, rule?: Place): Answer {
    const asset = assets(path);
    if (!asset) return { ...NOT_FOUND, rule };
    if ("movedTo" in asset) return redirect(request, asset.movedTo, asset.status, rule);
    const rewritten = asset.isFallback ?? rule !== undefined;
    return { kind: "file", file: asset.file, headers: headersFor(request), rewritten, rule };
  }

  function answer(request: HostRequest): Answer {
    for (const { pattern, to, status, place } of rules.for(request.path)) {
      const match = pattern.exec(request.path);
      if (!match) continue;
      const target = filled(to, Object.entries(match.groups ?? {})).replace(/^\/.*/, (path) =>
        path.replace(/\/+/g, "/"),
      );
      if (status !== 200) return redirect(request, target, status, place);
      return serve(request, rewrittenPath(request, target) ?? target, place);
    }
    return serve(request, request.path);
  }

  return (url) => {
    const request = requestFor(url);
    return { ...answer(request), unjudged: workerFirst?.(request.path) };
  };
}

function fullyEscaped(path: string): string {
  return path.replace(/[^/]+/g, (segment) => encodeURIComponent(decodePath(segment)));
}

function pagesAssets(find: Find): Assets {
  const moved = (movedTo: string): ReturnType<Assets> => ({ movedTo: fullyEscaped(movedTo), status: 308 });
  function missing(path: string): ReturnType<Assets> {
    const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
    const file = folders.some((folder) => find(`${folder}/404.html`)) ? undefined : find("/index.html");
    return file === undefined ? undefined : { file, isFallback: true };
  }
  return (path) => {
    const bare = withoutSlash(path);
    const file = path === bare ? find(path) : find(`${path}index.html`);
    if (file !== undefined) {
      const clean = path.replace(/(?:(?<=\/)index)?\.html$/, "");
      return clean === path || find(clean) ? { file } : moved(clean);
    }
    if (bare.endsWith("/index")) return moved(bare.slice(0, -"index".length));
    const page = find(`${bare}.html`);
    if (page !== undefined) return path === bare ? { file: page } : moved(bare);
    return path === bare && find(`${path}/index.html`) ? moved(`${path}/`) : missing(path);
  };
}

function workerAssets(find: Find, handling: HtmlHandling, isApp: boolean): Assets {
  const [adds, drops] = [handling === "force-trailing-slash", handling === "drop-trailing-slash"];

  /** Each page has one address. If `a.html` and `a/index.html` would share it, one keeps its file's name. */
  function addressOf(name: string): string {
    const stem = name.replace(/(?:\/index)?\.html$/, "");
    const isIndex = name.endsWith("/index.html");
    const address = (isIndex ? !drops || stem === "" : adds) ? `${stem}/` : stem;
    const rival = isIndex ? drops && find(`${stem}.html`) : adds && find(`${stem}/index.html`);
    return rival || find(address) ? name : address;
  }

  function locate(path: string): { file: string; address: string } | undefined {
    const exact = find(path);
    if (exact !== undefined) {
      return { file: exact, address: handling !== "none" && path.endsWith(".html") ? addressOf(path) : path };
    }
    const stem = path.replace(/(?:\/index)?\.html$|\/(?:index)?$/, "");
    const names = handling === "none" ? [] : [`${stem}.html`, `${stem}/index.html`];
    if (adds || (!drops && path.startsWith(`${stem}/`))) names.reverse();
    for (const name of names) {
      const file = find(name);
      if (file !== undefined) return { file, address: addressOf(name) };
    }
    return undefined;
  }

  return (path) => {
    const found = locate(path.replace(/\/+/g, "/"));
    const file = found?.file ?? (isApp ? find("/index.html") : undefined);
    if (file === undefined) return undefined;
    // Only the spelling with every reserved character escaped answers.
    const address = fullyEscaped(found?.address ?? path);
    if (address !== path) return { movedTo: address, status: 307 };
    return found ? { file } : { file, isFallback: true };
  };
}

/** As the host keeps it: a pattern with its escapes, and no query. */
function spelt(pattern: string): string {
  const [, origin = "", path = ""] = /^(https:\/\/[^/]+)?\/?(.*)/.exec(pattern) ?? [];
  return origin + new URL(`https://host.invalid/${path}`).pathname;
}

/** Undefined where a name is used twice. */
function compile(pattern: string): RegExp | undefined {
  const hostEnd = pattern.startsWith("/") ? 0 : pattern.indexOf("/", "https://".length);
  const names = pattern.match(PLACEHOLDER)?.map((name) => (name === "*" ? ":splat" : name)) ?? [];
  if (new Set(names).size < names.length) return undefined;
  const source = pattern.replace(/\*|:[A-Za-z]\w*|./g, (text, at: number) => {
    if (text === "*") return "(?<splat>.*)";
    return text.length > 1 ? `(?<${text.slice(1)}>[^/${at < hostEnd ? "." : ""}]+)` : escapeRegExp(text);
  });
  return new RegExp(`^${source}$`);
}

function faultOf([from = "", to = "", status = "302", ...rest]: string[]): string | undefined {
  if (to === "" || rest.length > 0) return "a rule is a path, a target and perhaps a status";
  if (/^https?:\/\//.test(from)) return "it redirects paths, not whole addresses";
  if (!/^(?:\/|https:\/\/.)/.test(to)) return 'a target starts with "/" or "https://"';
  if (!STATUSES.includes(Number(status))) return `${quote(status)} is none of ${STATUSES.join(", ")}`;
  return status === "200" && !to.startsWith("/") ? "it rewrites only to paths of the site" : undefined;
}

function readRedirects(deployment: Deployment, handling: HtmlHandling): RuleList<Rule> {
  const rules = new RuleList<Rule>();
  const counts = { static: 0, dynamic: 0 };
  for (const [words, place] of redirectLines(deployment)) {
    const [source = "", to = "", status = "302"] = words;
    const from = spelt(source);
    const isPattern = from.search(PLACEHOLDER) >= 0;
    // Below the first pattern, every rule counts as one.
    const kind = isPattern || counts.dynamic > 0 ? "dynamic" : "static";
    const isCounted = words.length >= 2 && words.length <= 3 && from.startsWith("/");
    if (isCounted && ++counts[kind] > MAX_RULES[kind]) {
      const limit = `${formatNumber(MAX_RULES[kind])} rules ${kind === "static" ? "for single paths" : 'from the first "*" or ":name" on'}`;
      const message = `Cloudflare reads ${limit}, and ignores this one and the later ones.`;
      const hint = "Put the rules for single paths first, and move the excess to Bulk Redirects.";
      if (counts[kind] === MAX_RULES[kind] + 1) deployment.report(badRule(place, message, hint));
      continue;
    }
    const pattern = compile(from);
    const fault = faultOf(words) ?? (pattern ? undefined : 'it takes one "*", and each name once');
    // The host drops these as loops. They are meant for apps, which it serves without them.
    const loops = /^\/(?:.*\/)?index(?:.html)?$/.test(to) && (handling === "none" ? /\/\*$/ : /\/\*?$/).test(from);
    if (fault) deployment.report(badRule(place, `Cloudflare ignores the rule for ${quote(source)}: ${fault}.`));
    else if (pattern && !loops) rules.add({ pattern, to, status: Number(status), place }, isPattern ? undefined : from);
  }
  return rules;
}

/** Every block that matches applies, and repeats are joined. */
function readHeaders(deployment: Deployment): (request: HostRequest) => Map<string, Header> {
  // A later block for the same pattern replaces the earlier one.
  const blocks = new Map<string, HeaderBlock & { test: RegExp }>();
  let count = 0;
  for (const block of headerBlocks(deployment).filter(({ set, unset }) => set.size + unset.length > 0)) {
    const pattern = /^(?:\/|https:\/\/[^/])/.test(block.pattern) ? spelt(block.pattern) : undefined;
    const test = pattern && compile(pattern);
    if (!test) {
      const message = `Cloudflare ignores the headers for ${quote(block.pattern)}: it takes a path or an https address, with one "*".`;
      deployment.report(badRule(block.place, message));
    } else if (count++ <= MAX_RULES.headers) {
      blocks.set(pattern, { ...block, test });
    } else {
      const message = `Cloudflare reads the headers of ${MAX_RULES.headers} paths, and ignores these and the later ones.`;
      deployment.report(badRule(block.place, message, 'Join paths with "*".'));
      break;
    }
  }
  return ({ hostname, path }) => {
    const headers = new Map<string, Header>();
    for (const [pattern, { test, set, unset, place }] of blocks) {
      const match = test.exec(pattern.startsWith("/") ? path : `https://${hostname}${path}`);
      if (!match) continue;
      for (const name of unset) headers.delete(name);
      for (const [name, text] of set) {
        const [before, value] = [headers.get(name), filled(text, Object.entries(match.groups ?? {}))];
        headers.set(name, { value: before ? `${before.value}, ${value}` : value, rule: place });
      }
    }
    return headers;
  };
}

/** Gives the setting's place for the paths that go to the Worker's code before any file. */
function readWorkerFirst(config: HostConfig, key: KeyPath): (path: string) => Place | undefined {
  const setting = config.get(key, v.union([v.boolean(), v.array(v.string())])) || [];
  const globs = (setting === true ? ["*"] : setting).map((glob) => ({
    excepts: glob.startsWith("!"),
    test: new RegExp(`^${glob.replace(/^!/, "").split("*").map(escapeRegExp).join(".*")}$`),
  }));
  const place = config.placeOf(key);
  return (path) => {
    const matching = globs.filter(({ test }) => test.test(path));
    return matching.length > 0 && !matching.some(({ excepts }) => excepts) ? place : undefined;
  };
}
