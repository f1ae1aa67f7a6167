import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, posix, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { tryJson } from "../base/json.js";
import type { App, Framework, Launch, Route, Setup } from "./framework.js";
import { firstText, notBuilt, quoted, scripts } from "./project-files.js";
import { fromColons } from "./routes.js";

interface ManifestRoute {
  parentId?: string;
  path?: string;
  index?: boolean;
  /** False for a resource route. */
  hasDefaultExport?: boolean;
}

export const reactRouter: Framework = {
  name: "React Router",
  dependency: "@react-router/dev",
  configs: scripts("react-router.config"),
  builds: { pattern: /\breact-router build\b/, script: "react-router build" },
  routeFiles: ["app/routes/**"],

  describe: ({ config }): Setup => ({
    folder: `${quoted(config, "buildDirectory") ?? "build"}/client`,
    base: quoted(config, "basename"),
  }),

  open({ folder: client = "", base }, { config }): App {
    const [manifest] = globSync("**/manifest-*.js", { cwd: client, absolute: true });
    if (manifest === undefined) throw notBuilt("React Router", `route manifest in ${client}`);
    const app = { base: base ?? "", routes: routesIn(manifest) };
    const pages = join(client, app.base);
    const entry = join(client, "../server", quoted(config, "serverBuildFile") ?? "index.js");
    const server = /\bssr\s*:\s*false/.test(config) ? undefined : serverOf(entry);
    if (!server) return { ...app, folder: pages, out: pages };
    // The server mounts the client folder at Vite's base, which may or may not be the basename.
    const mount = quoted(firstText(scripts("vite.config")) ?? "", "base") ?? "/";
    const below = posix.relative(posix.join("/", mount), posix.join("/", app.base));
    return { ...app, server, out: join(client, below.startsWith("..") ? app.base : below), statics: pages };
  },
};

function serverOf(entry: string): Launch | undefined {
  if (!existsSync(entry)) return undefined;
  try {
    const manifest = createRequire(resolve("package.json")).resolve("@react-router/serve/package.json");
    const { bin }: { bin: Record<string, string> } = JSON.parse(readFileSync(manifest, "utf8"));
    return [join(dirname(manifest), bin["react-router-serve"] ?? ""), entry];
  } catch {
    // The project has a server of its own, which only --start can name.
    return undefined;
  }
}

function routesIn(manifest: string): Route[] {
  const json = /\{.*\}/s.exec(readFileSync(manifest, "utf8"))?.[0] ?? "";
  const { routes = {} } = (tryJson(json) ?? {}) as { routes?: Record<string, ManifestRoute> };
  const pathOf = ({ parentId = "", path = "" }: ManifestRoute): string => {
    const parent = routes[parentId];
    return path.startsWith("/") ? path : posix.join(parent ? pathOf(parent) : "/", path);
  };
  const parents = new Set(Object.values(routes).map(({ parentId }) => parentId));
  // A layout without a path of its own is no page.
  return Object.entries(routes)
    .filter(([id, route]) => route.hasDefaultExport !== false && (!parents.has(id) || (route.path ?? "") !== ""))
    .map(([, route]) => ({ pattern: fromColons(pathOf(route)) }));
}
