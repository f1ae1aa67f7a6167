import { decodePath } from "../base/address.js";
import { type PathFilterOptions, pathFilter } from "../base/path-filter.js";
import type { Fault } from "../findings/log.js";
import { barePath } from "../protocol/url-style.js";
import type { Route } from "./framework.js";

const OPTIONAL = /\/\[\[[^\]]*\]\](?=\/|$)/g;
/** An address that is left out for such a reason may fit a dynamic route by chance, and says nothing about it. */
const NO_PAGE = new Set([
  "status",
  "redirect",
  "not-a-page",
  "error-page",
  "soft-404",
  "verification-file",
  "fragment",
  "blocked",
  "excluded",
]);

const keyOf = (path: string): string => barePath(decodePath(path));
const isDynamic = (pattern: string): boolean => pattern.includes("[");

/** `/shop/:id`, `/:lang?` and `/docs/*`, as React Router and Vue Router write them, in brackets. */
export function fromColons(path: string): string {
  return path
    .replace(/\/(?:\*|:(\w+)(?:\(\.\*\)[*+]?|(?:\([^)]*\))?[*+]))(?=\/|$)/g, (_, name = "rest") => `/[...${name}]`)
    .replace(/:([\w-]+?)(?:\([^)]*\)|(?!\w))(\??)/g, (_, name, optional) => (optional ? `[[${name}]]` : `[${name}]`))
    .replace(/\/([^/]+)\?(?=\/|$)/g, "/[[$1]]");
}

/** The path of a route that needs no parameter. */
export function plainPath({ pattern }: Route): string | undefined {
  const path = pattern.replace(OPTIONAL, "") || "/";
  return isDynamic(path) ? undefined : path;
}

function testOf(pattern: string): RegExp {
  const source = pattern.replace(/\/$/, "").replace(/\/?\[+[^\]]*\]+|[^\w/]/g, (part) => {
    if (part.length === 1) return `\\${part}`;
    const slash = part.startsWith("/") ? "/" : "";
    if (part.includes("...")) return `(?:${slash}.*)?`;
    return part.includes("[[") ? `(?:${slash}[^/]+)?` : `${slash}[^/]+`;
  });
  return new RegExp(`^${source}$`);
}

/** Routers try words before parameters, and those before the rest of a path. */
function rankOf(pattern: string): string {
  const ranks = pattern
    .replace(OPTIONAL, "")
    .split("/")
    .map((part) => (part.includes("[...") ? 3 : isDynamic(part) ? 2 : 1));
  return ranks.join("");
}

/** Keeps track of the routes that have not given a page yet. */
export class RouteTally {
  readonly #plain = new Map<string, Route>();
  readonly #dynamic: { route: Route; test: RegExp }[];
  readonly #open: Set<Route>;
  readonly #prefixes: string[];

  /** Each route is also served below each of the language folders. */
  constructor(routes: readonly Route[], languageFolders: readonly string[]) {
    for (const route of routes) if (!isDynamic(route.pattern)) this.#plain.set(keyOf(route.pattern), route);
    this.#dynamic = routes
      .filter(({ pattern }) => isDynamic(pattern))
      .sort((a, b) => rankOf(a.pattern).localeCompare(rankOf(b.pattern)))
      .map((route) => ({ route, test: testOf(route.pattern) }));
    this.#open = new Set([...this.#plain.values(), ...this.#dynamic.map(({ route }) => route)]);
    for (const route of this.#open) if (route.prerendered) this.#open.delete(route);
    this.#prefixes = languageFolders.filter(Boolean).map((folder) => `/${folder}/`);
  }

  count(path: string, reason = ""): void {
    if (this.#open.size === 0) return;
    const key = keyOf(path);
    const prefix = this.#prefixes.find((folder) => `${key}/`.startsWith(folder));
    for (const each of prefix ? [key, key.slice(prefix.length - 1)] : [key]) {
      const route = this.#plain.get(each) ?? (NO_PAGE.has(reason) ? undefined : this.#dynamicAt(each));
      if (route) this.#open.delete(route);
    }
  }

  #dynamicAt(key: string): Route | undefined {
    return this.#dynamic.find(({ test }) => test.test(key))?.route;
  }

  /** For each route that gave no page and is not excluded. */
  faults(options: PathFilterOptions, isBlocked: (path: string) => boolean, framework?: string): Fault[] {
    const passes = pathFilter(options) ?? ((): boolean => true);
    return [...this.#open]
      .map(({ pattern }) => pattern)
      .filter((pattern) => passes(pattern) && !options.exclude?.includes(pattern) && !isBlocked(pattern))
      .sort()
      .map((pattern) => unlisted(pattern, framework));
  }
}

function unlisted(pattern: string, framework: string | undefined): Fault {
  const supply = (source: string): string =>
    `in the config: build: { ${framework ? `framework: "${framework}", ` : ""}sources: [${source}] }`;
  const fault = { rule: "route-unlisted", field: "route", value: pattern } as const;
  const exclude = `If it should not be listed, add: exclude: [${JSON.stringify(pattern)}]`;
  if (!isDynamic(pattern)) {
    return {
      ...fault,
      message: `The route ${pattern} is rendered on demand, and no server was there to show it, so it is not listed.`,
      hint: `Prerender it, give --start, or list it ${supply(JSON.stringify([pattern]))}\n${exclude}`,
    };
  }
  const template = pattern.replace(OPTIONAL, "").replace(/\[+\W*(\w+)[^\]]*\]+/g, (_, name) => `\${row.${name}}`);
  return {
    ...fault,
    message: `The route ${pattern} gave no URL: none of its pages is prerendered or linked to.`,
    hint: `Supply its URLs ${supply(`async () => (await loadRows()).map((row) => \`${template}\`)`)}\n${exclude}`,
  };
}
