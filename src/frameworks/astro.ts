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
        const { site, base, trailingSlash, adapter, build, root = new URL(".", dir) } = config;
        const folder = shortPath(fileURLToPath(dir));
        const nodeEntry = build && fileURLToPath(new URL(build.serverEntry, build.server));
        const entry = adapter?.name === "@astrojs/vercel" ? vercelEntry(fileURLToPath(root)) : nodeEntry;
        const canRun = /^@astrojs\/(?:node|vercel)$/.test(adapter?.name ?? "");
        const isNeeded = routes.some(({ prerendered }) => !prerendered);
        const server = canRun && isNeeded ? serverOf(entry, folder, base) : undefined;
        const spelling = { urlStyle: URL_STYLES[trailingSlash], trailingSlash: trailingSlash !== "never" };
        const app = { folder, out: folder, site, base, ...spelling, routes, server, languages: languagesOf(config) };
        return runPlugin(app, options, logger);
      },
    },
  };
}

function serverOf(entry: string | undefined, folder: string, base: string | undefined): Launch | undefined {
  return entry !== undefined && existsSync(entry) ? handlerServer(entry, folder, base) : undefined;
}

/** The function that Vercel runs for pages. */
function vercelEntry(root: string): string | undefined {
  const folders = ["_render", "_isr"].map((name) => join(root, ".vercel/output/functions", `${name}.func`));
  const folder = folders.find(existsSync);
  return folder && join(folder, readManifest<{ handler: string }>(join(folder, ".vc-config.json"))?.handler ?? "");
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

  // Outside the build there is no manifest, so the routes are those of the files.
  open({ folder: client = "dist", base, urlStyle }, { depends }): App {
    const isForVercel = depends("@astrojs/vercel") && existsSync(".vercel/output/static");
    const folder = existsSync(client) ? client : client.replace(/\/client$/, "");
    const entry = isForVercel
      ? vercelEntry(".")
      : depends("@astrojs/node")
        ? join(client, "../server/entry.mjs")
        : undefined;
    const routes = globSync("**/*.{astro,md,mdx,html}", { cwd: "src/pages", ignore: ["**/_*", "**/_*/**"] })
      .map((file) => `/${file}`.replace(/(?:\/index)?\.\w+$/, "") || "/")
      .flatMap((pattern) =>
        ERROR_PAGE.test(pattern) || !existsSync(client) || !client.endsWith("/client") ? [] : { pattern },
      );
    const copy = isForVercel ? ".vercel/output/static" : undefined;
    const server = serverOf(entry, folder, base);
    return { folder, out: folder, copy, base, urlStyle, trailingSlash: urlStyle !== "clean", routes, server };
  },

  rivals: ({ depends }) => [
    depends("@astrojs/sitemap") &&
      "@astrojs/sitemap writes sitemap-index.xml beside our sitemap.xml, so the site would have two. Remove it, and any link to its file.",
  ],
};
