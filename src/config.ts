import type { AuditOptions } from "./audit/options.js";
import type { RunOptions } from "./base/progress.js";
import type { CheckOptions } from "./check/check.js";
import type { ReportOptions } from "./cli/report-output.js";
import type { SubmitOptions } from "./engines/options.js";
import type { BuildOptions } from "./generate/options.js";
import type { ServeOptions } from "./server/serve/serve.js";

/** A command's options, without those that only a program can give. */
type Section<Options> = Omit<Options, keyof RunOptions>;

/** The shape of `sitemapsmith.config.ts`. Keys are the flags in camelCase, and flags win. */
export interface Config extends Pick<BuildOptions, "out" | "state" | "crawl">, Pick<CheckOptions, "site" | "rules"> {
  build?: Section<BuildOptions> & { json?: boolean; watch?: boolean };
  check?: Section<CheckOptions> & ReportOptions;
  audit?: Section<AuditOptions> & ReportOptions;
  submit?: Omit<Section<SubmitOptions>, "build" | "urls"> & { json?: boolean };
  serve?: Section<ServeOptions>;
}

/** Gives a config file its types. */
export function defineConfig(config: Config): Config {
  return config;
}
