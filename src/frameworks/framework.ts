import type { BuildOptions } from "../options/build.js";
import type { UrlStyle } from "../protocol/url-style.js";

/** A shell command, or the arguments of Node. It must listen on the port in `PORT`. */
export type Launch = string | readonly string[];

/** A route that shows pages. Parameters are written `[id]`, `[[optional]]` and `[...rest]`. */
export interface Route {
  pattern: string;
  /** Every page that it can show was made by the build. */
  prerendered?: boolean;
}

/** What a framework's config says, before any build. */
export interface Setup {
  /** Where its build writes pages. Absent when only its server has them. */
  folder?: string;
  site?: string;
  /** The path below the host at which the site is served. */
  base?: string;
  urlStyle?: UrlStyle;
  /** What builds it, if that need not be a script of package.json. */
  command?: string;
  /** Set if the sitemap has to be made inside the framework's build. */
  plugin?: PluginSetup;
}

export interface PluginSetup {
  module: string;
  /** The config that takes it, and its text if it has to be created. */
  file: string;
  blank?: string;
  /** The config with the plugin in it, or undefined if that cannot be done safely. */
  add(config: string): string | undefined;
  byHand: string[];
}

/** What a framework's build has left behind. Paths and routes are below the base path. */
export interface App extends Pick<Setup, "folder" | "site" | "base" | "urlStyle"> {
  /** Set outside a plugin, where a config with `sources` must name the framework too. */
  id?: string;
  /** The folder whose files are served as they are. */
  out: string;
  /** The files that the server shows at the base path, if not those of `out`. */
  statics?: string;
  /** A copy of `out` that the build has already made. */
  copy?: string;
  /** Why files that are written into `out` now would not be served. */
  sealed?: string;
  /** Paths of routes beside which the framework allows no file of the same name in `out`. */
  reserved?: string[];
  server?: Launch;
  routes?: Route[];
  /** Prerendered pages that only the server can show. */
  paths?: string[];
  trailingSlash?: boolean;
  /** Prerendered files whose canonicals may name the site. */
  samples?: string;
  languages?: BuildOptions["languages"];
  /** Its links name `a.html` as `/a`, and `b/index.html` as `/b/`. */
  dropsHtml?: boolean;
}

/** The project in the current folder. */
export interface Workspace {
  /** The framework's config, without its comment lines, and the file that holds it. */
  config: string;
  file: string | undefined;
  scripts: Readonly<Record<string, string>>;
  /** Their version ranges, by name. */
  dependencies: Readonly<Record<string, string>>;
  depends(name: string): boolean;
}

export interface Framework {
  name: string;
  /** The dependency that gives it away. Without it, a config file does. */
  dependency?: string;
  /** Globs, of which the first that matches is the config. */
  configs: string[];
  /** Tells its config from another tool's of the same name. */
  confirms?(config: string): boolean;
  /** Recognises a script that builds it, and gives one for a project that has none. */
  builds: { pattern: RegExp; script: string };
  describe(workspace: Workspace): Setup;
  /** Reads the build. Default: the pages are those in the folder. */
  open?(setup: Setup, workspace: Workspace): App | Promise<App>;
  /** Globs of the source files that may be routes. */
  routeFiles?: string[];
  /** How its own sitemap, or a plugin's, will meet ours. */
  rivals?(workspace: Workspace): (string | false)[];
}
