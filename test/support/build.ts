import { join } from "node:path";
import { build } from "sitemapsmith";
import { onTestFinished, vi } from "vitest";
import { filesIn, folder, locsIn, textOf } from "./folder.js";

export const SITE = "https://e.test";

export const paths = (count, from = 0) => Array.from({ length: count }, (_, index) => `/p/${from + index}`);

/** Sets the build's clock for the rest of the test. */
export function setClock(time) {
  vi.stubEnv("SOURCE_DATE_EPOCH", String(Date.parse(time) / 1000));
  onTestFinished(() => vi.unstubAllEnvs());
}

/** An output folder and a state of their own, with ways to build into them and look at the result. */
export function project(defaults = {}) {
  const root = folder();
  const out = join(root, "out");
  const state = join(root, "state", "site.state");
  const text = (path = "sitemap.xml") => textOf(out, path);
  const everything = () =>
    filesIn(out)
      .filter((path) => /\.xml(\.gz)?$/.test(path))
      .map(text)
      .join("");
  const entryOf = (path) =>
    everything()
      .split("\n")
      .find((line) => line.startsWith(`<url><loc>${SITE}${path}</loc>`));
  return {
    root,
    out,
    state,
    text,
    build: (sources, options) => build({ site: SITE, sources, out, state, ...defaults, ...options }),
    files: () => filesIn(out),
    snapshot: () => Object.fromEntries(filesIn(out).map((path) => [path, textOf(out, path)])),
    /** The paths listed in one file. */
    listed: (path) => locsIn(text(path)).map((loc) => loc.replace(SITE, "")),
    entryOf,
    lastmodOf: (path) => /<lastmod>(.*?)</.exec(entryOf(path))?.[1],
    /** An entry's hreflang links, as `{ code: path }`. */
    linksOf: (path) =>
      Object.fromEntries(
        [...entryOf(path).matchAll(/hreflang="(.*?)" href="(.*?)"/g)].map(([, code, href]) => [
          code,
          href.replace(SITE, ""),
        ]),
      ),
  };
}

export const rulesOf = ({ findings }) => findings.map((finding) => finding.rule);
