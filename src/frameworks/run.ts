import { SitemapError } from "../base/error.js";
import { describePlace, type Finding } from "../base/finding.js";
import { formatNumber, printable } from "../base/wording.js";
import type { BuildOptions } from "../options/build.js";

/** The options of `build`. They win over the framework's settings, and `sources` are read besides its pages. */
export type PluginOptions = BuildOptions;

export interface Logger {
  info(message: string): void;
  warn(message: string): void;
}

const MAX_WARNINGS = 20;

/** The framework's base path under a site that was given without one. */
export function siteWithBase(site: string | URL | undefined, base: string): string | URL | undefined {
  const url = URL.parse(String(site));
  return url?.pathname === "/" && /^\/[^/]/.test(base) ? url.origin + base : site;
}

/**
 * Builds the sitemap of the folder that a framework has written, and speaks through the framework's logger.
 * The plugin's own options win over the config file, and `complete` adds what the framework knows.
 */
export async function buildFolder(
  folder: string,
  own: PluginOptions,
  complete: (options: PluginOptions) => PluginOptions,
  logger: Logger,
): Promise<void> {
  // A config is also loaded for the dev server, which should not wait for these.
  const [{ build }, { explanation, plain, summary }, { pluginOptions }] = await Promise.all([
    import("../generate/build.js"),
    import("../generate/summary.js"),
    import("./plugin-options.js"),
  ]);
  try {
    const options = await pluginOptions(folder, own);
    const result = await build({ ...options, ...complete(options) });
    if (result.findings.some(({ severity }) => severity === "error")) {
      throw new SitemapError("refused", "The sitemap was written, but has errors.", { findings: result.findings });
    }
    warnOf(result.findings, logger);
    logger.info([...explanation(result.leftOut ?? [], plain), ...summary(result, options.dryRun)].join("\n"));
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

function warnOf(findings: readonly Finding[], logger: Logger): void {
  for (const finding of findings.slice(0, MAX_WARNINGS)) {
    const place = describePlace(finding);
    logger.warn(printable([place && `${place}:`, finding.message, finding.hint].filter(Boolean).join(" ")));
  }
  if (findings.length > MAX_WARNINGS)
    logger.warn(`… and at least ${formatNumber(findings.length - MAX_WARNINGS)} more`);
}
