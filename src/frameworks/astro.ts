import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { withImport, withItem } from "./edit-script.js";
import type { App, Framework, Launch, Route, Setup } from "./framework.js";
import { languageFolders } from "./languages.js";
import { handlerServer } from "./launch.js";
import { quoted, readManifest, scripts, shortPath } from "./project-files.js";
import { type Logger, type PluginOptions, runPlugin } from "./run.js";

export type { PluginOptions };

/** The part of Astro's config that is used, so that these types do not need Astro. */
interface AstroConfig {
  site?: string;
  base: string;
  trailingSlash: keyof typeof URL_STYLES;
  root?: URL;
  adapter?: { name: string };
  build?: { server: URL; serverEntry: string };
  i18n?: { defaultLocale: string; locales: (string | { path: string; codes: string[] })[]; routing?: unknown };
}

interface AstroRoute {
  type: string;
  origin: string;
  pattern: string;
  isPrerendered: boolean;
}

interface AstroIntegration {
  name: string;
  hooks: {
    "astro:config:done"(context: { config: AstroConfig }): void;
    "astro:routes:resolved"(context: { routes: AstroRoute[] }): void;
    "astro:build:done"(context: { dir: URL; logger: Logger }): Promise<void>;
  };
}

const URL_STYLES = { always: "slash", never: "clean", ignore: "auto" } as const;
const ERROR_PAGE = /(?:^|\/)(?:404|500)$/;
const [NODE, VERCEL] = ["@astrojs/node", "@astrojs/vercel"];
const MODULE = "sitemapsmith/astro";

/**
 * Builds the sitemap when Astro has written the site's pages.
 *
 * @example
 * export default defineConfig({ site: "https://example.com", integrations: [sitemap()] });
 */
export default function sitemap(options: PluginOptions = {}): AstroIntegration {
  let config: AstroConfig;
  let routes: Route[] = [];
  return {
    name: "sitemapsmith",
    hooks: {
      "astro:config:done"(context): void {
        config = context.config;
      },
      "astro:routes:resolved"(context): void {
        routes = context.routes
          .filter(({ type, origin, pattern }) => type === "page" && origin !== "internal" && !ERROR_PAGE.test(pattern))
          .map(({ pattern, isPrerendered }) => ({ pattern, prerendered: isPrerendered }));
      },
      "astro:build:done"({ dir, logger }): Promise<void> {
        return runPlugin(appOf(config, routes, shortPath(fileURLToPath(dir))), options, logger);
      },
    },
  };
}

function appOf(config: AstroConfig, routes: Route[], folder: string): App {
  const { site, base, trailingSlash, adapter, build, root } = config;
  const built = { folder, base, urlStyle: URL_STYLES[trailingSlash], routes };
  const entry = build && fileURLToPath(new URL(build.serverEntry, build.server));
  const app = withAdapter(built, adapter?.name, entry, root && fileURLToPath(root));
  return { ...app, site, languages: languagesOf(config) };
}

/** Only these two adapters' handlers run in Node. */
function withAdapter(
  built: Omit<App, "out"> & { folder: string },
  adapter?: string,
  nodeEntry?: string,
  root = ".",
): App {
  const { folder, base, urlStyle, routes = [] } = built;
  const app = { ...built, out: folder, trailingSlash: urlStyle !== "clean" };
  const isNeeded = routes.some(({ prerendered }) => !prerendered);
  const serverOf = (entry?: string): Launch | undefined =>
    isNeeded && entry && existsSync(entry) ? handlerServer(entry, folder, base) : undefined;
  if (adapter === NODE) return { ...app, server: serverOf(nodeEntry) };
  if (adapter !== VERCEL) return app;
  const output = join(root, ".vercel/output");
  const code = ["_render", "_isr"].map((name) => join(output, "functions", `${name}.func`)).find(existsSync);
  const handler = code && readManifest<{ handler: string }>(join(code, ".vc-config.json"))?.handler;
  return { ...app, copy: join(output, "static"), server: serverOf(code && handler && join(code, handler)) };
}

/** Outside the build there is no manifest. A route that was prerendered is settled by its pages. */
function routesOfFiles(): Route[] {
  return globSync("**/*.{astro,md,mdx,html}", { cwd: "src/pages", ignore: ["**/_*", "**/_*/**"] })
    .map((file) => ({ pattern: `/${file}`.replace(/(?:\/index)?\.\w+$/, "") || "/" }))
    .filter(({ pattern }) => !ERROR_PAGE.test(pattern));
}

function languagesOf({ i18n }: AstroConfig): App["languages"] {
  if (!i18n || i18n.routing === "manual") return undefined;
  const { prefixDefaultLocale } = (i18n.routing ?? {}) as { prefixDefaultLocale?: boolean };
  const locales = i18n.locales.map((each) => (typeof each === "string" ? { path: each, codes: [each] } : each));
  return languageFolders(
    locales.map(({ path, codes }) => {
      const isAtRoot = !prefixDefaultLocale && [path, ...codes].includes(i18n.defaultLocale);
      return [codes[0] ?? path, isAtRoot ? "" : path];
    }),
  );
}

/** @internal */
export const astro: Framework = {
  name: "Astro",
  dependency: "astro",
  configs: scripts("astro.config"),
  builds: { pattern: /\bastro build\b/, script: "astro build" },
  routeFiles: ["src/pages/**"],

  describe({ config, file = "astro.config.mjs" }): Setup {
    const out = quoted(config, "outDir") ?? "dist";
    return {
      folder: /\badapter\s*:/.test(config) ? `${out}/client` : out,
      site: quoted(config, "site"),
      base: quoted(config, "base")?.replace(/^\/?/, "/"),
      urlStyle: URL_STYLES[quoted(config, "trailingSlash") as keyof typeof URL_STYLES],
      plugin: {
        module: MODULE,
        file,
        blank: "export default {};\n",
        add: (text) => withImport(withItem(text, "integrations", "sitemapsmith()"), "sitemapsmith", MODULE),
        byHand: [`import sitemapsmith from "${MODULE}";`, "integrations: [sitemapsmith()],"],
      },
    };
  },

  open({ folder = "dist", base, urlStyle }, { depends }): App {
    // With an adapter and nothing to render on demand, there may be no client folder.
    const isHybrid = folder.endsWith("/client") && existsSync(folder);
    const built = { folder: isHybrid ? folder : folder.replace(/\/client$/, ""), base, urlStyle };
    const routes = isHybrid ? routesOfFiles() : [];
    const entry = join(folder, "../server/entry.mjs");
    return withAdapter({ ...built, routes }, existsSync(entry) && depends(NODE) ? NODE : [VERCEL].find(depends), entry);
  },

  rivals: ({ depends }) => [
    depends("@astrojs/sitemap") &&
      "@astrojs/sitemap writes sitemap-index.xml beside our sitemap.xml, so the site would have two. Remove it, and any link to its file.",
  ],
};
