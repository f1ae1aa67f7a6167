import { join, resolve } from "node:path";
import { type Key, pathToRegexp } from "path-to-regexp";
import * as v from "valibot";
import type { Place } from "../base/finding.js";
import { HostConfig, PatternText } from "./config.js";
import { badPattern } from "./faults.js";
import { type Answer, type Deployment, type Header, NOT_FOUND, type Router } from "./host.js";
import { ignoredBy } from "./ignore-file.js";
import { type HostRequest, redirect, requestFor, rewrittenPath, withoutSlash } from "./request.js";
import { RuleList } from "./rule-list.js";
import { textIn } from "./text-file.js";

const Condition = v.object({ type: v.string(), key: v.optional(v.string(), ""), value: v.optional(v.unknown()) });
const Conditions = v.object({ has: v.optional(v.array(Condition)), missing: v.optional(v.array(Condition)) });
const Rule = v.object({
  ...Conditions.entries,
  source: PatternText,
  destination: v.optional(v.union([v.string(), v.object({})])),
  permanent: v.optional(v.boolean()),
  statusCode: v.optional(v.number()),
  headers: v.optional(v.array(v.object({ key: v.string(), value: v.string() })), []),
});
/** The low-level form, of `routes` and of what a framework's adapter writes. Every other rule is turned into it. */
const Route = v.object({
  ...Conditions.entries,
  handle: v.optional(v.string()),
  src: v.optional(PatternText),
  dest: v.optional(v.string()),
  headers: v.optional(v.record(v.string(), v.string())),
  status: v.optional(v.number()),
  methods: v.optional(v.array(v.string())),
  continue: v.optional(v.boolean()),
  check: v.optional(v.boolean()),
});

type Condition = v.InferOutput<typeof Condition>;
type Route = v.InferOutput<typeof Route>;
type Phase = RuleList<Route & { pattern: RegExp; place?: Place }>;

/** Their builds make `a.html` answer at `/a` alone, whatever vercel.json says. By package, and by Vercel's name. */
const DROP_EXTENSION = { next: "nextjs", "@sveltejs/kit": "sveltekit-1" };
const CRAWLER_HEADERS: Record<string, string> = {
  "user-agent": "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
  accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
  "x-forwarded-proto": "https",
};
/** Stands for a server of the project's own. */
const SERVICE = "https://service.invalid/";

export function foldersIn(config: HostConfig): string[] {
  const folder = config.get(["outputDirectory"], v.string());
  return folder === undefined ? [] : [join(".", folder), ".vercel/output/static"];
}

/** Redirects and headers come first, then files, then rewrites. */
export async function routerFor(deployment: Deployment): Promise<Router> {
  const { files, config, project } = deployment;
  const output = await adapterOutput(deployment);
  const [early, late] = readPhases(deployment, output);
  const isClean = config?.get(["cleanUrls"], v.boolean()) || (!output && frameworkDropsExtension(deployment));
  const isUploaded = resolve(files.root) === resolve(config?.folder ?? project.folder);
  const isLeftBehind = isUploaded ? await ignoredBy(join(files.root, ".vercelignore")) : undefined;
  const overrides = output?.get(["overrides"], v.record(v.string(), v.object({ path: v.optional(v.string()) }))) ?? {};
  const moves = Object.entries(overrides).filter(([, { path }]) => path !== undefined);
  const movedHere = new Map(moves.map(([name, { path = "" }]) => [encodeURI(withoutSlash(join("/", path))), name]));
  const movedAway = new Set(moves.map(([name]) => join(files.root, name)));
  const builds = config?.at(["builds"]) ? config.placeOf(["builds"]) : undefined;
  const find = (path: string): string | undefined => files.find(path, { isLeftBehind });

  function fileAt(path: string): string | undefined {
    const bare = withoutSlash(path);
    const moved = movedHere.get(bare) ?? movedHere.get(`${bare}/index`);
    if (moved !== undefined) return join(files.root, moved);
    const named = isClean && bare.endsWith(".html") ? undefined : find(bare);
    const page = named ?? (isClean ? find(`${bare}.html`) : undefined);
    const file = page ?? find(`${bare}/index.html`) ?? find(`${bare}/index.htm`);
    return file !== undefined && movedAway.has(file) ? undefined : file;
  }

  function answer(request: HostRequest, passOver: (rule?: Place) => void): Answer {
    const headers = new Map<string, Header>();
    let { path } = request;
    let rule: Place | undefined;
    for (const phase of [early, late]) {
      for (const route of phase.for(path)) {
        const match = route.pattern.exec(path);
        const applies = match && meetsConditions(route, request);
        if (applies === undefined && changesIndexing(route)) passOver(route.place);
        if (!match || !applies) continue;
        const fill = (text: string): string =>
          text.replace(
            /\$(\d+|[a-z]\w*)/gi,
            (whole, name) => match.groups?.[name] ?? (/^\d/.test(name) ? (match[name] ?? "") : whole),
          );
        for (const [name, value] of Object.entries(route.headers ?? {})) {
          headers.set(name.toLowerCase(), { value: fill(value), rule: route.place ?? {} });
        }
        const { status = 200, dest } = route;
        const target = headers.get("location")?.value ?? fill(dest ?? path);
        if (status >= 400 && !route.continue) return { kind: "error", status, rule: route.place };
        if (status >= 300 && status < 400) return redirect(request, target, status, route.place);
        const next = dest === undefined ? path : rewrittenPath(request, fill(dest).replace(/^(?!\w+:|\/)/, "/"));
        if (next === undefined) return { kind: "unknown", rule: route.place };
        if (next !== path) [path, rule] = [next, route.place];
        if (!route.continue && !(route.check && fileAt(path) === undefined)) break;
      }
      const file = fileAt(path);
      if (file !== undefined) return { kind: "file", file, headers, rewritten: rule !== undefined, rule };
    }
    // What a rewrite leads to and is no page's file is a function.
    return rule && !path.endsWith(".html") ? { kind: "unknown", rule } : { ...NOT_FOUND, rule };
  }

  return (url) => {
    // `builds` moves files about, in ways that only its builders know.
    if (builds) return { kind: "unknown", rule: builds };
    let unjudged: Place | undefined;
    const result = answer(requestFor(url), (rule) => {
      unjudged ??= rule;
    });
    return { ...result, unjudged };
  };
}

/** The routes that an adapter wrote beside `.vercel/output/static`. */
async function adapterOutput({ files, report }: Deployment): Promise<HostConfig | undefined> {
  const file = join(files.root, "..", "config.json");
  const text = files.isVercelOutput ? textIn(file) : undefined;
  return text === undefined ? undefined : HostConfig.parse(file, text, report);
}

function frameworkDropsExtension({ config, project }: Deployment): boolean {
  const framework = config?.at(["framework"]);
  if (framework !== undefined) return Object.values(DROP_EXTENSION).some((name) => name === framework);
  const manifest = textIn(join(project.folder, "package.json")) ?? "";
  return Object.keys(DROP_EXTENSION).some((name) => new RegExp(`"${name}"\\s*:`).test(manifest));
}

/** The routes that are tried before the files, and those after. */
function readPhases({ config, report }: Deployment, output: HostConfig | undefined): [Phase, Phase] {
  const [early, late]: [Phase, Phase] = [new RuleList(), new RuleList()];
  function add(phase: Phase, place: Place | undefined, make: () => Route, path?: string): void {
    try {
      const route = make();
      const source = route.src?.replaceAll("(?P<", "(?<");
      for (const { value } of [...(route.has ?? []), ...(route.missing ?? [])]) {
        if (typeof value === "string") RegExp(value);
      }
      if (source !== undefined) phase.add({ ...route, pattern: new RegExp(`^(?:${source})$`), place }, path);
    } catch (error) {
      report(badPattern(place ?? {}, error));
    }
  }
  function addRoutes(from: HostConfig | undefined): void {
    let phase: Phase | undefined = early;
    for (const [route, place] of from?.rules(["routes"], Route) ?? []) {
      if (route.handle !== undefined) phase = route.handle === "filesystem" ? late : undefined;
      else if (phase) add(phase, place, () => route);
    }
  }
  function addRules(key: "redirects" | "headers" | "rewrites"): void {
    for (const [rule, place] of config?.rules([key], Rule) ?? []) {
      const path = /^[\w/.%-]+$/.test(rule.source) ? rule.source : undefined;
      add(key === "rewrites" ? late : early, place, () => routeOf(rule, key), path);
    }
  }
  for (const route of config ? spellingRoutes(config) : []) add(early, undefined, () => route);
  addRoutes(config);
  addRules("redirects");
  addRules("headers");
  addRules("rewrites");
  addRoutes(output);
  return [early, late];
}

function spellingRoutes(config: HostConfig): Route[] {
  const trailingSlash = config.get(["trailingSlash"], v.boolean());
  const moved = (src: string, location: string): Route => ({ src, headers: { location }, status: 308 });
  const routes: Route[] = [];
  if (config.at(["cleanUrls"]) === true) {
    const slash = trailingSlash ? "/" : "";
    routes.push(moved("/index(?:\\.html)?/?", "/"), moved("(/.+?)(?:/index(?:\\.html)?|\\.html)/?", `$1${slash}`));
  }
  if (trailingSlash === false) routes.push(moved("(/.*)/", "$1"));
  // A name with a dot is taken for a file's, which gets no slash.
  if (trailingSlash)
    routes.push({ src: "/\\.well-known(?:/.*)?" }, moved(".*/[^/.]+", "$0/"), moved("(.*[^/]\\.\\w+)/", "$1"));
  return routes;
}

function routeOf(rule: v.InferOutput<typeof Rule>, key: "redirects" | "headers" | "rewrites"): Route {
  const { source, destination, permanent, statusCode, has, missing } = rule;
  const keys: Key[] = [];
  const src = pathToRegexp(source, keys, { strict: true, sensitive: true, delimiter: "/" }).source;
  const withGroups = (text: string): string =>
    text.replace(/:(\w+)([*+?]?)/g, (whole, name) => {
      const index = keys.findIndex((found) => found.name === name);
      return index < 0 ? whole : `$${index + 1}`;
    });
  if (key === "headers") {
    const headers = Object.fromEntries(rule.headers.map(({ key, value }) => [key, withGroups(value)]));
    return { src, has, missing, headers, continue: true };
  }
  if (destination === undefined) throw new Error('it has no "destination"');
  const target = typeof destination === "string" ? withGroups(destination) : SERVICE;
  if (key === "rewrites") return { src, has, missing, dest: target, status: statusCode, check: true };
  const status = permanent === undefined ? (statusCode ?? 308) : permanent ? 308 : 307;
  return { src, has, missing, status, headers: { location: target } };
}

function changesIndexing({ dest, status, headers = {} }: Route): boolean {
  return (
    dest !== undefined || status !== undefined || Object.keys(headers).some((name) => /^x-robots-tag$/i.test(name))
  );
}

/** For a crawler, which sends no cookie. Undefined where that depends on where it comes from. */
function meetsConditions({ has = [], missing = [], methods }: Route, request: HostRequest): boolean | undefined {
  if (methods && !methods.some((method) => method.toUpperCase() === "GET")) return false;
  const results = [...has.map((one) => holds(one, request, true)), ...missing.map((one) => holds(one, request, false))];
  return results.includes(false) ? false : results.includes(undefined) ? undefined : true;
}

function holds(
  { type, key, value }: Condition,
  { hostname, search }: HostRequest,
  wanted: boolean,
): boolean | undefined {
  const name = key.toLowerCase();
  if (type === "header" && /^(?:x-vercel-ip-|cf-|x-forwarded-for|x-real-ip)/.test(name)) return undefined;
  const headers: Record<string, string> = { ...CRAWLER_HEADERS, host: hostname, "x-forwarded-host": hostname };
  const actual = { host: hostname, header: headers[name], query: new URLSearchParams(search).get(key) }[type];
  if (typeof actual !== "string") return !wanted;
  if (value === undefined) return wanted;
  if (typeof value !== "string") return undefined;
  return new RegExp(`^(?:${value})$`).test(actual) === wanted;
}
