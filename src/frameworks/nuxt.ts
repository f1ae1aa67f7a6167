import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { withItem } from "./edit-script.js";
import type { App, Framework, Route, Setup } from "./framework.js";
import { handlerServer } from "./launch.js";
import { quoted, scripts, shortPath } from "./project-files.js";
import { fromColons } from "./routes.js";
import { type PluginOptions, runPlugin, STREAMS } from "./run.js";

export type { PluginOptions };

// The parts of Nuxt and Nitro that are used, so that these types need neither.
interface NuxtPage {
  path: string;
  file?: string;
  redirect?: unknown;
  children?: NuxtPage[];
}

interface Nitro {
  options: {
    static?: boolean;
    output: { publicDir: string; serverDir: string };
    prerender: { crawlLinks?: boolean; ignore: unknown[] };
  };
  hooks: {
    hook(name: "prerender:routes", run: (routes: Set<string>) => void): unknown;
    hook(name: "prerender:init", run: (renderer: Nitro) => void): unknown;
  };
}

interface Nuxt {
  options: { dev: boolean; _prepare?: boolean; app: { baseURL: string }; site?: { url?: string } };
  hook(name: "pages:resolved", run: (pages: NuxtPage[]) => void): unknown;
  hook(name: "nitro:init" | "nitro:build:public-assets", run: (nitro: Nitro) => unknown): unknown;
}

const MODULE = "sitemapsmith/nuxt";
const UNUSED_ROUTE = "/__sitemapsmith__";

/**
 * A Nuxt module. It builds the sitemap before Nitro lists the files that its server will serve.
 *
 * @example
 * export default defineNuxtConfig({ modules: ["sitemapsmith/nuxt"] });
 */
export default function sitemap(options: PluginOptions | undefined, nuxt: Nuxt): void {
  if (nuxt.options.dev || nuxt.options._prepare) return;
  let pages: NuxtPage[] = [];
  let renderer: Nitro | undefined;
  nuxt.hook("pages:resolved", (resolved) => {
    pages = resolved;
  });
  nuxt.hook("nitro:init", ({ hooks, options: { static: isStatic, prerender } }) => {
    hooks.hook("prerender:init", (made) => {
      renderer = made;
    });
    // The prerenderer can show each page before the server exists, but is built only if it is given a route.
    hooks.hook("prerender:routes", (routes) => {
      if (isStatic || routes.size > 0 || prerender.crawlLinks) return;
      routes.add(UNUSED_ROUTE);
      prerender.ignore.push(UNUSED_ROUTE);
    });
  });
  nuxt.hook("nitro:build:public-assets", (nitro) => {
    const out = shortPath(nitro.options.output.publicDir);
    const base = nuxt.options.app.baseURL;
    const app: App = { out, base, site: nuxt.options.site?.url };
    const routes = routesOf(pages, "/");
    if (nitro.options.static || !renderer) return runPlugin({ ...app, folder: out, routes }, options ?? {}, STREAMS);
    const server = handlerServer(join(renderer.options.output.serverDir, "index.mjs"), out, base);
    return runPlugin({ ...app, routes, server }, options ?? {}, STREAMS);
  });
}

function routesOf(pages: NuxtPage[], parent: string): Route[] {
  return pages.flatMap(({ path, file, redirect, children = [] }) => {
    const full = path.startsWith("/") ? path : posix.join(parent, path);
    const own = file && !redirect ? [{ pattern: fromColons(full) }] : [];
    return [...own, ...routesOf(children, full)];
  });
}

/** @internal */
export const nuxt: Framework = {
  name: "Nuxt",
  dependency: "nuxt",
  configs: scripts("nuxt.config"),
  builds: { pattern: /\bnux[ti] (?:build|generate)\b/, script: "nuxt build" },
  routeFiles: ["server/routes/**"],

  describe({ config, file = "nuxt.config.ts", dependencies }): Setup {
    // Nuxt 2 has no Nitro, and the module would break its build.
    if (/^\D*2\./.test(dependencies.nuxt ?? "")) return { folder: "dist" };
    return {
      folder: ".output/public",
      site: quoted(/\bsite\s*:\s*\{[^}]*/.exec(config)?.[0] ?? "", "url"),
      base: quoted(/\bapp\s*:\s*\{.*/s.exec(config)?.[0] ?? "", "baseURL"),
      plugin: {
        module: MODULE,
        file,
        blank: "export default defineNuxtConfig({});\n",
        add: (text) => withItem(text, "modules", `"${MODULE}"`),
        byHand: [`modules: ["${MODULE}"],`],
      },
    };
  },

  open({ folder: out = "", base }): App {
    const entry = ".output/server/index.mjs";
    if (!existsSync(entry)) return { folder: out, out, base };
    return { out, base, server: [entry], sealed: "Nuxt's server has listed its files during the build" };
  },

  rivals: ({ depends }) => [
    ["@nuxtjs/sitemap", "@nuxtjs/seo"].some(depends) &&
      'The @nuxtjs/sitemap module makes /sitemap.xml too, and our file would take its place. Remove it, or set "sitemap: false".',
  ],
};
