import { join, posix, resolve } from "node:path";
import { type Key, pathToRegexp } from "path-to-regexp";
import picomatch from "picomatch";
import * as v from "valibot";
import { decodePath } from "../base/address.js";
import type { Place } from "../base/finding.js";
import type { Site } from "../protocol/site.js";
import { type HostConfig, type KeyPath, PatternText, StatusCode } from "./config.js";
import { badPattern, badRule, type OnFault } from "./faults.js";
import { type Answer, type Deployment, type Header, NOT_FOUND, type Router } from "./host.js";
import { type HostRequest, redirect, requestFor, rewrittenPath, withoutSlash } from "./request.js";
import { RuleList } from "./rule-list.js";

const Pattern = v.object({
  source: v.optional(PatternText),
  glob: v.optional(PatternText),
  regex: v.optional(PatternText),
});
const Redirect = v.object({ ...Pattern.entries, destination: v.string(), type: v.optional(StatusCode, 301) });
const Rewrite = v.object({ ...Pattern.entries, destination: v.optional(v.string()) });
const Headers = v.object({ ...Pattern.entries, headers: v.array(v.object({ key: v.string(), value: v.string() })) });

type Pattern = v.InferOutput<typeof Pattern>;
type Captures = Record<string, string | undefined>;
type Match<Rule> = Rule & { captures: Captures; place: Place };

const GLOB_OPTIONS = { windows: false, strictSlashes: true };

function sitesIn(config: HostConfig): KeyPath[] {
  const hosting = config.at(["hosting"]);
  if (Array.isArray(hosting)) return hosting.map((_, index) => ["hosting", index]);
  return hosting ? [["hosting"]] : [];
}

export function foldersIn(config: HostConfig): string[] | undefined {
  const folders = sitesIn(config).flatMap((key) => config.get([...key, "public"], v.string()) ?? []);
  return folders.length > 0 ? folders.map((folder) => join(".", folder)) : undefined;
}

/** The settings for this folder. Several sites may deploy it, such as one for staging that is all noindex. */
export function siteIn(config: HostConfig, site: Site, folder: string | undefined, report: OnFault): KeyPath {
  const all = sitesIn(config);
  const root = folder === undefined ? undefined : resolve(folder);
  const own = all.filter((key) => resolve(config.folder, `./${config.at([...key, "public"])}`) === root);
  const keys = own.length > 0 ? own : all;
  const nameOf = (key: KeyPath): string => `${config.at([...key, "site"]) ?? config.at([...key, "target"])}`;
  const named =
    keys.find((key) => site.origin.includes(`//${nameOf(key)}.`)) ??
    keys.find((key) => /(?:^|[-_])(?:prod|production|live)$/.test(nameOf(key)));
  const [first = ["hosting"]] = keys;
  const rulesOf = (key: KeyPath): string =>
    JSON.stringify(["cleanUrls", "trailingSlash", "redirects", "headers"].map((name) => config.at([...key, name])));
  if (!named && keys.some((key) => rulesOf(key) !== rulesOf(first))) {
    const message = "Several sites with different rules may deploy this folder, and those of the first are applied.";
    report(badRule(config.placeOf(first), message, "Put the public site first, and end its target in -prod."));
  }
  return named ?? first;
}

/** Redirects come first, then files, then rewrites. */
export function routerFor(deployment: Deployment): Router {
  const { files, config } = deployment;
  const key = config ? siteIn(config, deployment.site, files.root, deployment.report) : [];
  const cleanUrls = config?.get([...key, "cleanUrls"], v.boolean());
  const trailingSlash = config?.get([...key, "trailingSlash"], v.boolean());
  const ignored = config?.get([...key, "ignore"], v.array(v.pipe(PatternText, v.nonEmpty()))) ?? [];
  const isLeftBehind = picomatch(
    ignored.filter((glob) => !glob.startsWith("!")),
    { ...GLOB_OPTIONS, dot: true },
  );
  const find = (path: string): string | undefined => files.find(path, { isLeftBehind: (name) => isLeftBehind(name) });
  const redirectsAt = matcher([...key, "redirects"], Redirect, deployment);
  const rewritesAt = matcher([...key, "rewrites"], Rewrite, deployment);
  const headersAt = matcher([...key, "headers"], Headers, deployment);

  /** The file for a path, and the path at which it is shown. */
  function locate(path: string): { file: string; address: string } | undefined {
    const exact = find(path);
    if (exact !== undefined) {
      const stem = cleanUrls ? path.replace(/(?:\/index)?\.html$/, "") : path;
      return { file: exact, address: stem !== path && (trailingSlash || stem === "") ? `${stem}/` : stem };
    }
    const bare = withoutSlash(path);
    const index = find(`${bare}/index.html`);
    if (index !== undefined)
      return { file: index, address: trailingSlash === false && bare !== "" ? bare : `${bare}/` };
    const file = cleanUrls && (path === bare || trailingSlash !== undefined) ? find(`${bare}.html`) : undefined;
    if (file === undefined) return undefined;
    const stem = bare.replace(/\/index$/, "");
    return { file, address: trailingSlash || stem === "" ? `${stem}/` : stem };
  }

  function serve({ path }: HostRequest, file: string, rule?: Place): Answer {
    const headers = new Map<string, Header>();
    for (const match of headersAt(path)) {
      for (const { key, value } of match.headers) headers.set(key.toLowerCase(), { value, rule: match.place });
    }
    return { kind: "file", file, headers, rewritten: rule !== undefined, rule };
  }

  return (url) => {
    const request = requestFor(url);
    const { path } = request;
    if (path.startsWith("/__/")) return { kind: "unknown" };
    const [moved] = redirectsAt(path);
    if (moved) {
      const { destination, captures, type, place } = moved;
      const target = destination.replace(/(\/?):(\w+)[*+]?/g, (text, slash, name) => {
        if (!(name in captures)) return text;
        return captures[name] === undefined ? "" : slash + captures[name];
      });
      return redirect(request, target || "/", type, place);
    }
    const found = locate(path);
    if (found) return found.address === path ? serve(request, found.file) : redirect(request, found.address, 301);
    const [rewrite] = rewritesAt(path);
    if (!rewrite) return NOT_FOUND;
    const target = rewrite.destination && rewrittenPath(request, posix.join("/", rewrite.destination));
    if (target === undefined) return { kind: "unknown", rule: rewrite.place };
    const file = find(target);
    return file === undefined ? { ...NOT_FOUND, rule: rewrite.place } : serve(request, file, rewrite.place);
  };
}

function matcher<Rule extends Pattern>(
  key: KeyPath,
  schema: v.GenericSchema<unknown, Rule>,
  { config, report }: Deployment,
): (path: string) => Match<Rule>[] {
  const rules = new RuleList<{ rule: Rule; place: Place; test: (path: string) => Captures | undefined }>();
  for (const [rule, place] of config?.rules(key, schema) ?? []) {
    const glob = (rule.glob ?? rule.source)?.replace(/^(!?)\/*/, "$1/");
    try {
      const test = glob === undefined ? regexTest(rule.regex) : globTest(glob);
      rules.add({ rule, place, test }, /^[\w/.-]+$/.test(glob ?? "") ? glob : undefined);
    } catch (error) {
      report(badPattern(place, error));
    }
  }
  return (escaped) => {
    const path = decodePath(escaped);
    return rules.for(path).flatMap(({ rule, place, test }) => {
      const captures = test(path);
      return captures ? [{ ...rule, captures, place }] : [];
    });
  };
}

/** RE2's named groups and its flag for any letter case are written differently in JavaScript. */
function regexTest(regex: string | undefined): (path: string) => Captures | undefined {
  if (regex === undefined) throw new Error('it has neither "source" nor "regex"');
  const source = regex.replace(/^\(\?i\)/, "").replaceAll("(?P<", "(?<");
  if (source.includes("[:")) throw new Error("classes such as [:alpha:] are not supported");
  const pattern = new RegExp(`^(?:${source})$`, regex.startsWith("(?i)") ? "i" : "");
  return (path) => {
    const match = pattern.exec(path);
    return match ? { ...Object.fromEntries(match.entries()), ...match.groups } : undefined;
  };
}

function globTest(glob: string): (path: string) => Captures | undefined {
  if (!/\/:\w/.test(glob)) {
    // Behind a leading slash alone, picomatch does not let `**/` stand for no folder.
    const matches = picomatch(glob.replace("/", "root/"), GLOB_OPTIONS);
    const isMatch = (path: string): boolean => matches(`root${path}`);
    // A final slash is optional, unless the glob has one.
    return (path) => (isMatch(path) || (path !== "/" && isMatch(withoutSlash(path))) ? {} : undefined);
  }
  const keys: Key[] = [];
  const pattern = pathToRegexp(glob.replace(/(?<!:\w+|\*)\*+/g, "(.*)"), keys, { sensitive: true });
  return (path) => {
    const match = pattern.exec(path);
    return match ? Object.fromEntries(keys.map(({ name }, index) => [name, match[index + 1]])) : undefined;
  };
}
