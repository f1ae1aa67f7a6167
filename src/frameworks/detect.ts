import { existsSync, readFileSync } from "node:fs";
import { cannot } from "../base/error.js";
import { isRecord } from "../base/json.js";
import type { UrlStyle } from "../protocol/url-style.js";

/** What the files in the current folder say about the project. */
export interface Project {
  /** Absent when none is recognised. */
  framework?: string;
  /** Where its build writes pages. Absent when it writes none, or that is unknown. */
  folder?: string;
  site?: string;
  urlStyle?: UrlStyle;
  /** What builds it, if that is not a script of package.json. */
  command?: string;
  advice?: string;
  hasPackage: boolean;
}

type Setup = Omit<Project, "framework" | "hasPackage">;

interface Framework {
  name: string;
  /** The dependency that gives it away. Without one, its config file does. */
  dependency?: string;
  configs: string[];
  /** Tells its config from another tool's of the same name. */
  confirms?(config: string): boolean;
  describe(config: string, depends: (name: string) => boolean): Setup;
}

const scripts = (stem: string): string[] =>
  ["js", "mjs", "cjs", "ts", "mts"].map((extension) => `${stem}.${extension}`);
const dataFiles = (stem: string): string[] =>
  ["toml", "yaml", "yml", "json"].map((extension) => `${stem}.${extension}`);

/** The quoted value of a key in JavaScript, TOML or JSON. Configs are never run, so computed values are not found. */
function quoted(config: string, key: string): string | undefined {
  return new RegExp(`(?:^|[\\s{,.])["']?${key}["']?\\s*[:=]\\s*["'\`]([^"'\`$\\n]+)["'\`]`, "i").exec(config)?.[1];
}

/** The value of a top-level key in YAML, TOML or JSON. */
function topLevel(config: string, key: string): string | undefined {
  return new RegExp(`^(?:${key}|\\s*"${key}")[ \\t]*[:=][ \\t]*["']?([^\\s"'#]+)`, "im").exec(config)?.[1];
}

function withBase(site: string | undefined, base = ""): string | undefined {
  return site && [site.replace(/\/$/, ""), ...base.split("/").filter(Boolean)].join("/");
}

const RENDERED_ON_DEMAND =
  'Pages that are rendered on demand are not in a folder. Add a list or a function to "sources" for them, or serve the sitemap from a route with sitemapsmith/handler.';

/** Frameworks that are built on Vite come before it. */
const FRAMEWORKS: Framework[] = [
  {
    name: "Next",
    dependency: "next",
    configs: scripts("next.config"),
    describe(config): Setup {
      const urlStyle = /trailingSlash\s*:\s*true/.test(config) ? "slash" : "clean";
      if (quoted(config, "output") === "export") return { folder: quoted(config, "distDir") ?? "out", urlStyle };
      return {
        advice:
          'Without output: "export", Next writes no folder of pages. Serve the sitemap from a route with sitemapsmith/handler, or crawl the running app.',
      };
    },
  },
  {
    name: "Astro",
    dependency: "astro",
    configs: scripts("astro.config"),
    describe(config): Setup {
      const out = quoted(config, "outDir") ?? "dist";
      const hasServer = /\badapter\s*:/.test(config);
      return {
        folder: hasServer ? `${out}/client` : out,
        site: withBase(quoted(config, "site"), quoted(config, "base")),
        urlStyle: quoted(config, "trailingSlash") === "never" ? "clean" : undefined,
        advice: hasServer ? RENDERED_ON_DEMAND : 'The "sitemapsmith/astro" integration does the same inside the build.',
      };
    },
  },
  {
    name: "Nuxt",
    dependency: "nuxt",
    configs: scripts("nuxt.config"),
    describe: (config) => ({
      folder: ".output/public",
      site: quoted(/\bsite\s*:\s*\{[^}]*/.exec(config)?.[0] ?? "", "url"),
      advice: `"nuxt generate" writes every page there. ${RENDERED_ON_DEMAND}`,
    }),
  },
  {
    name: "SvelteKit",
    dependency: "@sveltejs/kit",
    configs: scripts("svelte.config"),
    describe(config, depends): Setup {
      const slashes = quoted(firstText(scripts("src/routes/+layout")) ?? "", "trailingSlash") === "always";
      const urlStyle = slashes ? "slash" : "clean";
      if (depends("@sveltejs/adapter-static")) return { folder: quoted(config, "pages") ?? "build", urlStyle };
      return {
        advice:
          "Without adapter-static, SvelteKit renders pages on demand. Serve the sitemap from a route with sitemapsmith/handler, or crawl the running app.",
      };
    },
  },
  {
    name: "Eleventy",
    dependency: "@11ty/eleventy",
    configs: [".eleventy.js", ...scripts("eleventy.config")],
    describe: (config) => ({ folder: quoted(config, "output") ?? "_site" }),
  },
  {
    name: "Hugo",
    configs: ["hugo", "config/_default/hugo", "config/_default/config", "config"].flatMap(dataFiles),
    confirms: (config) => dataFiles("hugo").some(existsSync) || /\bbaseURL\b/.test(config),
    describe: (config) => ({
      folder: topLevel(config, "publishDir") ?? "public",
      site: topLevel(config, "baseURL"),
      command: "hugo",
      advice: 'Hugo writes a sitemap.xml of its own: add "sitemap" to disableKinds in its config.',
    }),
  },
  {
    name: "Jekyll",
    configs: dataFiles("_config"),
    confirms: () => !existsSync("scaffolds"),
    describe: (config) => ({
      folder: topLevel(config, "destination") ?? "_site",
      site: withBase(topLevel(config, "url"), topLevel(config, "baseurl")),
      command: existsSync("Gemfile") ? "bundle exec jekyll build" : "jekyll build",
    }),
  },
  {
    name: "Vite",
    dependency: "vite",
    configs: scripts("vite.config"),
    describe: (config) => ({
      folder: quoted(config, "outDir") ?? "dist",
      advice: 'The "sitemapsmith/vite" plugin does the same inside the build.',
    }),
  },
];

/** The first of these files that exists, without its comment lines. */
function firstText(files: string[]): string | undefined {
  const file = files.find(existsSync);
  return file && readFileSync(file, "utf8").replace(/^\ufeff|^[ \t]*(?:\/\/|#).*/gm, "");
}

function readPackage(): Record<string, unknown> | undefined {
  try {
    const manifest: unknown = JSON.parse(firstText(["package.json"]) ?? "null");
    return isRecord(manifest) ? manifest : undefined;
  } catch (cause) {
    throw cannot("unreadable", "read package.json", cause);
  }
}

function recognise(depends: (name: string) => boolean): Omit<Project, "hasPackage"> {
  for (const { name, dependency, configs, confirms, describe } of FRAMEWORKS) {
    const config = firstText(configs);
    const configured = config !== undefined && (confirms?.(config) ?? true);
    // Svelte alone, without its kit, has a svelte.config.js too.
    const used = dependency ? depends(dependency) || (configured && name !== "SvelteKit") : configured;
    if (used) return { framework: name, ...describe(config ?? "", depends) };
  }
  return { folder: ["dist", "_site", "build", "out", "public", "."].find((name) => existsSync(`${name}/index.html`)) };
}

export function detectProject(): Project {
  const manifest = readPackage();
  const lists = [manifest?.dependencies, manifest?.devDependencies].filter(isRecord);
  const project = recognise((name) => lists.some((list) => name in list));
  const domain = firstText(["CNAME", "public/CNAME", "static/CNAME"])?.trim();
  // Starter templates come with such an address, and it is nobody's.
  const isReal = /^https?:\/\/(?!localhost|(?:www\.)?example\.org)/.test(project.site ?? "");
  const site = isReal ? project.site : domain && `https://${domain}`;
  return { ...project, site: site || undefined, hasPackage: manifest !== undefined };
}
