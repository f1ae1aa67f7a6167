import picomatch from "picomatch";
import { decodePath, redactUrl } from "./address.js";
import { invalidOption } from "./error.js";

export interface PathFilterOptions {
  /** List only paths below the site that match one of these globs. */
  include?: readonly string[];
  /** Leave out paths below the site that match one of these globs. */
  exclude?: readonly string[];
}

/** Tests a path below the site, which starts with a slash. */
export type PathTest = (path: string) => boolean;

const trimSlashes = (path: string): string => path.replace(/^\.?\/|\/$/g, "");

/**
 * Leading and trailing slashes make no difference, and a glob that names a folder covers all that is in it.
 * A glob with a wildcard and no slash, such as `*.pdf`, matches at any depth.
 */
export function globTest(globs: readonly string[], option = "A glob"): PathTest {
  // Either would match nothing or everything, without a word.
  const odd = globs.find((glob) => /^(?:https?:\/\/|!)/i.test(glob));
  if (odd !== undefined) {
    const hint = odd.startsWith("!")
      ? "There is no negation: use --exclude in place of --include, or the reverse."
      : undefined;
    throw invalidOption(option, redactUrl(odd), "a path below the site, such as drafts/**", hint);
  }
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
}: PathFilterOptions): ((...paths: string[]) => boolean) | undefined {
  if (include.length === 0 && exclude.length === 0) return undefined;
  const included = include.length === 0 ? (): boolean => true : globTest(include, "--include");
  const excluded = globTest(exclude, "--exclude");
  return (...paths) => paths.some(included) && !paths.some(excluded);
}
