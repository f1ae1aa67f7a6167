import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { decodePath } from "../base/address.js";
import { withImport, withWrapped } from "./edit-script.js";
import type { App, Framework, Route, Setup } from "./framework.js";
import { PORT } from "./launch.js";
import { firstText, notBuilt, quoted, scripts, shortPath } from "./project-files.js";
import { type PluginOptions, runPlugin, STREAMS } from "./run.js";

export type { PluginOptions };

/** The part of SvelteKit's builder that is used, so that these types do not need SvelteKit. */
interface Builder {
  config: { paths?: { base: string }; kit?: { paths: { base: string } } };
  routes: { id: string; prerender: boolean | "auto"; page: { methods: unknown[] } }[];
  prerendered: { pages: Map<string, unknown> };
  getClientDirectory(): string;
}

/** SvelteKit 2 has `appDir`, `appPath` and `_`. */
interface Manifest extends Partial<Record<"app_dir" | "app_path" | "appDir" | "appPath", string>> {
  routes?: { id: string; page: unknown }[];
  _?: Manifest;
}

const MODULE = "sitemapsmith/sveltekit";
const OUTPUT = ".svelte-kit/output";
/** It serves the build whatever the adapter is, and before the adapter has run. */
const PREVIEW = `vite preview --host 127.0.0.1 --strictPort --port ${PORT}`;

/**
 * Wraps a SvelteKit adapter, and builds the sitemap just before that packs the site's files.
 *
 * @example
 * sveltekit({ adapter: withSitemap(adapter()) });
 */
export default function withSitemap<Adapter extends { adapt(builder: never): unknown }>(
  adapter: Adapter,
  options: PluginOptions = {},
): Adapter {
  async function adapt(builder: Builder): Promise<unknown> {
    const base = (builder.config.paths ?? builder.config.kit?.paths)?.base ?? "";
    const routes = builder.routes
      .filter(({ page }) => page.methods.length > 0)
      .map(({ id, prerender }) => ({ ...routeOf(id), prerendered: prerender === true }));
    const paths = [...builder.prerendered.pages.keys()].map((path) => decodePath(path.slice(base.length)) || "/");
    const out = shortPath(builder.getClientDirectory());
    const samples = join(out, "../prerendered/pages");
    await runPlugin({ out, base, routes, paths, samples, server: PREVIEW }, options, STREAMS);
    return adapter.adapt(builder as never);
  }
  return { ...adapter, adapt };
}

function routeOf(id: string): Route {
  const pattern = id
    .replace(/\/\([^/]*\)(?=\/|$)/g, "")
    .replace(/\[[xu]\+([\da-f]+)\]/gi, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)))
    .replace(/=\w+\]/g, "]");
  return { pattern: pattern || "/" };
}

async function readBuild(): Promise<Pick<App, "routes" | "base"> | undefined> {
  const file = join(OUTPUT, "server/manifest-full.js");
  if (!existsSync(file)) return undefined;
  const { manifest }: { manifest: Manifest } = await import(pathToFileURL(file).href);
  const { appDir, appPath, app_dir: folder = appDir ?? "", app_path: path = appPath ?? "" } = manifest;
  const routes = (manifest._ ?? manifest).routes?.filter(({ page }) => page).map(({ id }) => routeOf(id));
  return { routes, base: `/${path.slice(0, -folder.length)}` };
}

/** @internal */
export const sveltekit: Framework = {
  name: "SvelteKit",
  dependency: "@sveltejs/kit",
  configs: [...scripts("svelte.config"), ...scripts("vite.config")],
  // Svelte alone, without its kit, has both files too.
  confirms: () => false,
  builds: { pattern: /\bvite build\b/, script: "vite build" },
  routeFiles: ["src/routes/**"],

  describe({ config, file = "vite.config.js", depends }): Setup {
    const base = quoted(config, "base");
    const named = /@sveltejs\/adapter-(\w+)/.exec(config)?.[1];
    if (named ? named === "static" : depends("@sveltejs/adapter-static")) {
      const slashes = quoted(firstText(scripts("src/routes/+layout")) ?? "", "trailingSlash") === "always";
      return { folder: quoted(config, "pages") ?? "build", base, urlStyle: slashes ? "slash" : "clean" };
    }
    const add = (text: string): string | undefined =>
      withImport(withWrapped(text, "adapter", "withSitemap"), "withSitemap", MODULE);
    const byHand = [`import withSitemap from "${MODULE}";`, "adapter: withSitemap(adapter()),"];
    return { base, plugin: { module: MODULE, file, add, byHand } };
  },

  async open({ folder, base, urlStyle }): Promise<App> {
    const built = await readBuild();
    if (folder !== undefined) return { folder, out: folder, base, urlStyle, ...built };
    if (!built) throw notBuilt("SvelteKit", OUTPUT);
    const sealed = "SvelteKit's adapter has packed the site's files";
    return { out: join(OUTPUT, "client"), ...built, server: PREVIEW, sealed };
  },

  rivals: ({ depends }) => [
    depends("svelte-sitemap") &&
      "svelte-sitemap writes a sitemap.xml to the same place, and whichever runs last replaces the other's. Remove it from the scripts.",
  ],
};
