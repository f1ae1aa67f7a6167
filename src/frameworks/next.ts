import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { App, Framework, Route, Setup } from "./framework.js";
import { languageFolders } from "./languages.js";
import { PORT } from "./launch.js";
import { notBuilt, quoted, readManifest, scripts, shortPath } from "./project-files.js";

interface Locales {
  locales: string[];
  defaultLocale: string;
}

interface NextConfig {
  basePath: string;
  trailingSlash: boolean;
  i18n?: Locales | null;
}

interface Prerendered {
  routes: Record<string, { srcRoute?: string | null }>;
  dynamicRoutes: Record<string, { fallback: unknown }>;
}

const OWN_PAGE = /^\/(?:_app|_document|_error|_not-found|_global-error|404|500)$/;
const API_ROUTE = /^\/api(?:\/|$)/;
/** An intercepting route, or a slot's dynamic one, only shows beside another page. */
const OVERLAY = /\/\(\.+\)|\/@.*\[/;

export const next: Framework = {
  name: "Next",
  dependency: "next",
  configs: scripts("next.config"),
  builds: { pattern: /\bnext build\b/, script: "next build" },
  routeFiles: ["{,src/}{app,pages}/**"],

  describe({ config }): Setup {
    const base = quoted(config, "basePath");
    if (quoted(config, "output") !== "export") return { base };
    const urlStyle = /trailingSlash\s*:\s*true/.test(config) ? "slash" : "clean";
    return { folder: quoted(config, "distDir") ?? "out", base, urlStyle };
  },

  // The build's own record of the config holds what was computed, too.
  open(setup, { config }): App {
    const dist = (setup.folder === undefined && quoted(config, "distDir")) || ".next";
    const built = readManifest<{ config: NextConfig & { output?: string } }>(join(dist, "required-server-files.json"));
    const exported = readManifest<{ outDirectory: string }>(join(dist, "export-detail.json"))?.outDirectory;
    // A server's build exports its prerendered pages too, but inside its own folder.
    const isExport = exported !== undefined && existsSync(exported) && !exported.startsWith(resolve(dist) + sep);
    if (built && built.config.output !== "export" && !isExport) return serverApp(dist, built.config);
    const folder = isExport ? shortPath(exported) : setup.folder;
    if (folder === undefined) throw notBuilt("Next", `production build in ${dist}`);
    if (!built) return { ...setup, folder, out: folder };
    const { basePath, trailingSlash } = built.config;
    return { folder, out: folder, base: basePath, urlStyle: trailingSlash ? "slash" : "clean" };
  },

  rivals: ({ depends }) => [
    depends("next-sitemap") &&
      "next-sitemap writes a sitemap.xml to the same place, and whichever runs last replaces the other's. Remove it from the scripts.",
  ],
};

function serverApp(dist: string, { basePath, trailingSlash, i18n }: NextConfig): App {
  const read = <Shape>(name: string): Shape | undefined => readManifest<Shape>(join(dist, `${name}-manifest.json`));
  const appPaths = Object.entries(read<Record<string, string>>("app-path-routes") ?? {});
  const ofApp = appPaths.flatMap(([file, route]) => (file.endsWith("/page") && !OVERLAY.test(file) ? route : []));
  const ofPages = Object.keys(read<object>("server/pages") ?? {}).map((path) => withoutLocale(path, i18n?.locales));
  const patterns = new Set(
    [...ofApp, ...ofPages.filter((path) => !API_ROUTE.test(path))].filter((path) => !OWN_PAGE.test(path)),
  );
  const { routes: made = {}, dynamicRoutes = {} } = read<Prerendered>("prerender") ?? {};
  const routes = [...patterns].map((pattern): Route => {
    return { pattern, prerendered: dynamicRoutes[pattern]?.fallback === false };
  });
  const prerendered = Object.entries(made)
    .filter(([path, { srcRoute }]) => patterns.has(srcRoute ?? withoutLocale(path, i18n?.locales)))
    .map(([path]) => withoutLocale(path, i18n ? [i18n.defaultLocale] : []));
  const folders = (i18n?.locales ?? []).map((code) => [code, code === i18n?.defaultLocale ? "" : code] as const);
  const translated = folders.flatMap(([, folder]) =>
    ofPages
      .filter((path) => folder && patterns.has(path) && !path.includes("["))
      .map((path) => `/${folder}${path}`.replace(/\/$/, "")),
  );
  return {
    out: "public",
    copy: join(dist, "standalone", "public"),
    reserved: ofPages,
    server: `next start --hostname localhost --port ${PORT}`,
    base: basePath,
    trailingSlash,
    routes,
    paths: [...prerendered, ...translated],
    samples: join(dist, "server", ofApp.length > 0 ? "app" : "pages"),
    languages: languageFolders(folders),
  };
}

function withoutLocale(path: string, locales: readonly string[] = []): string {
  const locale = locales.find((code) => `${path}/`.startsWith(`/${code}/`));
  return locale === undefined ? path : path.slice(locale.length + 1) || "/";
}
