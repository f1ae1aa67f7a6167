import { SitemapError } from "../base/error.js";
import { compact, isRecord } from "../base/json.js";
import type { RunOptions } from "../base/progress.js";
import { quote } from "../base/wording.js";
import type { AuditOptions } from "./audit.js";
import { BUILD, type BuildOptions } from "./build.js";
import type { CheckOptions, ReportOptions } from "./check.js";
import { SITE } from "./common.js";
import type { ProjectOptions } from "./frameworks.js";
import type { ServeOptions } from "./live.js";
import {
  adviceOn,
  type OptionsOf,
  pick,
  type Reader,
  readSettings,
  type Schema,
  type Settings,
  withoutCliOnly,
} from "./schema.js";
import { BUILD_COMMAND, SITES } from "./sites.js";
import type { SubmitOptions } from "./submit.js";

/** The keys at the top, which every command that has them takes. */
const SHARED = { site: SITE, sites: SITES, ...pick(BUILD, "out", "state", "crawl", "rules") };
const SECTIONS = ["build", "check", "audit", "submit", "serve"];

/** A command's options, without those that only a program can give. */
type Section<Options> = Omit<Options, keyof RunOptions>;

/** The shape of `sitemapsmith.config.ts`. Keys are the flags in camelCase, and flags win. */
export interface Config extends OptionsOf<typeof SHARED> {
  build?: Section<BuildOptions> & ProjectOptions & { json?: boolean; markdown?: boolean; watch?: boolean };
  check?: Section<CheckOptions> & ReportOptions;
  audit?: Section<AuditOptions> & ProjectOptions & ReportOptions;
  submit?: Omit<Section<SubmitOptions>, "build" | "urls"> & { json?: boolean };
  serve?: Section<ServeOptions>;
}

/** Gives a config file its types. */
export function defineConfig(config: Config): Config {
  return config;
}

/** Later settings win. Those of `crawl` and `rules` do so key by key. */
export function overlay<Given extends object>(base: Given, later: Given): Given {
  const merged = { ...base } as Settings;
  for (const [key, value] of Object.entries(later)) {
    const isJoined = ["crawl", "rules", "column"].includes(key) && isRecord(merged[key]) && isRecord(value);
    merged[key] = isJoined ? Object.assign({}, merged[key], value) : (value ?? merged[key]);
  }
  return merged as Given;
}

/** The settings that a config gives one command: the shared keys that it has, then its own section. */
export function commandSettings(config: Settings, file: string, name: string, schema: Schema): Settings {
  const hasSection = SECTIONS.includes(name);
  const reader = configReader(file, hasSection ? name : undefined, schema);
  const shared = Object.entries(readSettings(SHARED, config, reader)).filter(([key]) => key in schema);
  if (config.site && config.sites) {
    throw new SitemapError("config", `${file} has both "site" and "sites".`, { hint: 'Name every site in "sites".' });
  }
  const section = (hasSection ? config[name] : undefined) ?? {};
  if (!isRecord(section)) throw new SitemapError("config", `${file}: "${name}" must be an object.`);
  if (typeof section.sources === "string") {
    throw new SitemapError("config", `${file}: sources must be a list, such as ["dist"], even when there is only one.`);
  }
  const top = { ...Object.fromEntries(shared), ...(name === "submit" && lastBuildSettings(config, file)) };
  return overlay(top, readSettings(schema, section, reader, `${name}.`));
}

/** `submit` finds the last build's files through the settings that made them. */
function lastBuildSettings(config: Settings, file: string): Settings {
  const { sites, framework, start, ...build } = commandSettings(config, file, "build", BUILD_COMMAND);
  return {
    build: { ...withoutCliOnly(BUILD, build), ...compact({ framework, start }) },
    sites,
    ...Object.fromEntries(Object.entries(build).filter(([key]) => ["site", "out", "state"].includes(key))),
  };
}

function configReader(file: string, section: string | undefined, schema: Schema): Reader {
  return {
    ignores: "program",
    // `protocol: 0.84` and `name: 2026` are natural to write.
    respell: (value) => (typeof value === "number" || value instanceof URL ? String(value) : value),
    refuse: ({ path, expected, shown, hint }) =>
      new SitemapError("config", `${file}: "${path}" must be ${expected}${shown ? `, not ${shown}` : ""}.`, { hint }),
    onUnknown(key, prefix, known): void {
      if (prefix === "" && SECTIONS.includes(key)) return;
      if (prefix === "" && section && Object.hasOwn(schema, key)) {
        const hint = `Move it into the "${section}" section.`;
        throw new SitemapError("config", `${file}: "${key}" is not a top-level key.`, { hint });
      }
      const here = prefix === "" ? { ...known, ...Object.fromEntries(SECTIONS.map((name) => [name, SITE])) } : known;
      const hint = adviceOn(key, here) ?? `The keys here are ${Object.keys(here).join(", ")}.`;
      throw new SitemapError("config", `${file}: unknown key ${quote(prefix + key)}.`, { hint });
    },
  };
}
