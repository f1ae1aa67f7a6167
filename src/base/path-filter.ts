import picomatch from "picomatch";
import { decodePath, redactUrl } from "./address.js";
import { invalidOption } from "./error.js";
import { quote } from "./wording.js";

export interface PathFilterOptions {
  /** List only paths below the site that match one of these globs. */
  include?: readonly string[];
  /** Leave out paths below the site that match one of these globs. */
  exclude?: readonly string[];
}

/** Tests what follows the site's address in a URL: a path that starts with a slash, and any query. */
export type PathTest = (address: string) => boolean;

const trimSlashes = (path: string): string => path.replace(/^\.?\/|\/$/g, "");

/**
 * Leading and trailing slashes make no difference, and a glob that names a folder covers all that is in it.
 * A glob with a wildcard and no slash, such as `*.pdf`, matches at any depth. Only one with `=` sees the query.
 */
export function globTest(given: readonly string[], option = "A glob"): PathTest {
  // Spaces around a glob are nearly always a slip, but a file's name may have them too.
  const globs = [...new Set(given.flatMap((glob) => [glob, glob.trim()]))];
  // Either would match nothing or everything, without a word.
  const odd = globs.find((glob) => /^(?:https?:\/\/|!)/i.test(glob));
  if (odd !== undefined) {
    const hint = odd.startsWith("!")
      ? "There is no negation: use --exclude in place of --include, or the reverse."
      : undefined;
    throw invalidOption(option, redactUrl(odd), "a path below the site, such as drafts/**", hint);
  }
  const matchesPath = matcherOf(globs);
  const queryGlobs = globs.filter((glob) => glob.includes("="));
  const matchesQuery = queryGlobs.length > 0 ? matcherOf(queryGlobs) : undefined;
  return (address) => {
    const mark = address.indexOf("?");
    return mark < 0 ? matchesPath(address) : matchesPath(address.slice(0, mark)) || matchesQuery?.(address) === true;
  };
}

function matcherOf(globs: string[]): PathTest {
  const matchesHome = globs.some((glob) => /^(?:\/|\/?\*\*(?:\/\*)?|\/?\*)$/.test(glob));
  const patterns = globs.flatMap((glob) => {
    const pattern = glob.includes("*") && !glob.includes("/") ? `**/${glob}` : trimSlashes(glob);
    if (pattern === "") return [];
    return pattern.endsWith("*") ? [pattern] : [pattern, `${pattern}/**`];
  });
  const matches = picomatch(patterns, { dot: true, windows: false });
  return (path) => {
    const bare = trimSlashes(path);
    return bare === "" ? matchesHome : matches(bare) || (bare.includes("%") && matches(decodePath(bare)));
  };
}

/**
 * Makes the test for `include` and `exclude`, or undefined when there is nothing to test.
 * A page with several names, such as its file and its URL, passes them all.
 */
export function pathFilter({
  include = [],
  exclude = [],
}: PathFilterOptions): ((...addresses: string[]) => boolean) | undefined {
  if (include.length === 0 && exclude.length === 0) return undefined;
  const included = include.length === 0 ? (): boolean => true : globTest(include, "--include");
  const excluded = globTest(exclude, "--exclude");
  return (...addresses) => addresses.some(included) && !addresses.some(excluded);
}

/** The globs of a run that have matched nothing so far. */
export class IdleGlobs {
  #idle: { flag: string; glob: string; matches: PathTest }[];

  constructor(options: PathFilterOptions & { unlist?: readonly string[] }) {
    this.#idle = (["include", "exclude", "unlist"] as const).flatMap((key) =>
      (options[key] ?? []).map((glob) => ({ flag: `--${key}`, glob, matches: globTest([glob], `--${key}`) })),
    );
  }

  get remain(): boolean {
    return this.#idle.length > 0;
  }

  /** Gives whether the address is the first that some glob matches. */
  readonly see = (address: string): boolean => {
    const isFirst = this.#idle.some(({ matches }) => matches(address));
    if (isFirst) this.#idle = this.#idle.filter(({ matches }) => !matches(address));
    return isFirst;
  };

  /** Only a note, since a glob may well guard against what is absent today. */
  notes(): string[] {
    if (!this.remain) return [];
    const named = this.#idle.map(({ flag, glob }) => `${flag} ${quote(glob)}`).join(" or ");
    return [`Nothing matches ${named}. A glob is held against the path below the site, and letter case counts.`];
  }
}
