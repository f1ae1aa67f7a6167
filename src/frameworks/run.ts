import { SitemapError } from "../base/error.js";
import { describePlace, type Finding } from "../base/finding.js";
import { formatNumber, printable } from "../base/wording.js";
import type { BuildResult } from "../generate/result.js";
import type { BuildOptions } from "../options/build.js";
import type { App } from "./framework.js";

/** The options of `build`. They win over the framework's settings, and `sources` are read besides its pages. */
export type PluginOptions = BuildOptions;

export interface Logger {
  info(message: string): void;
  warn(message: string): void;
}

const MAX_WARNINGS = 20;

/** Builds the sitemap inside a framework's build, and speaks through the framework's logger. */
export async function runPlugin(app: App, own: PluginOptions, logger: Logger): Promise<void> {
  // A config is also loaded for the dev server, which should not wait for these.
  const [{ explanation, plain, summary }, { buildForPlugin }] = await Promise.all([
    import("../generate/summary.js"),
    import("./plugin-build.js"),
  ]);
  try {
    const { result, dryRun } = await buildForPlugin(app, own);
    refuseErrors(result);
    warnOf(result.findings, logger);
    logger.info([...explanation(result.leftOut ?? [], plain), ...summary(result, dryRun)].join("\n"));
  } catch (error) {
    if (!(error instanceof SitemapError)) throw error;
    warnOf(error.findings, logger);
    // Frameworks show only the message.
    const advice = error.hint?.includes("--") ? " Flags are the plugin's options, in camelCase." : "";
    throw new SitemapError(error.code, `${error.message} ${error.hint ?? ""}${advice}`.trim(), {
      findings: error.findings,
    });
  }
}

function refuseErrors({ findings }: BuildResult): void {
  if (!findings.some(({ severity }) => severity === "error")) return;
  throw new SitemapError("refused", "The sitemap was written, but has errors.", { findings });
}

function warnOf(findings: readonly Finding[], logger: Logger): void {
  for (const finding of findings.slice(0, MAX_WARNINGS)) {
    const place = describePlace(finding);
    const words = [place && `${place}:`, finding.message, `[${finding.rule}]`, finding.hint?.replaceAll("\n", " ")];
    logger.warn(printable(words.filter(Boolean).join(" ")));
  }
  if (findings.length > MAX_WARNINGS)
    logger.warn(`… and at least ${formatNumber(findings.length - MAX_WARNINGS)} more`);
}

/** For frameworks that give a plugin no logger. */
export const STREAMS: Logger = {
  info: (message) => void process.stdout.write(`${message}\n`),
  warn: (message) => void process.stderr.write(`warning: ${message}\n`),
};
