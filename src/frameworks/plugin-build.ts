import { SitemapError } from "../base/error.js";
import type { BuildResult } from "../generate/result.js";
import { BUILD, type BuildOptions } from "../options/build.js";
import { overlay } from "../options/config.js";
import { configuredSettings } from "../options/config-file.js";
import { checkOptions, withoutCliOnly } from "../options/schema.js";
import { buildApp, withFaults } from "./build-app.js";
import type { App } from "./framework.js";

/** Builds with a plugin's options over those of the config file. */
export async function buildForPlugin(app: App, own: BuildOptions): Promise<{ result: BuildResult; dryRun?: boolean }> {
  const { start, ...configured } = await configuredSettings("build", BUILD);
  const options = overlay<BuildOptions>(withoutCliOnly(BUILD, configured), own);
  const { dryRun, sources } = checkOptions(BUILD, options).checked;
  const built = buildLeniently(app, { ...options, sources }, typeof start === "string" ? start : undefined);
  return { result: await built, dryRun };
}

/** With its prerendered pages in a folder, a site's build must not fail over a server that nobody asked for. */
async function buildLeniently(app: App, options: BuildOptions, start: string | undefined): Promise<BuildResult> {
  if (start !== undefined || !app.folder || !app.server)
    return buildApp({ ...app, server: start ?? app.server }, options);
  try {
    const rules = { "site-unavailable": "warning", "crawl-incomplete": "warning", ...options.rules } as const;
    return await buildApp(app, { ...options, rules });
  } catch (error) {
    if (!(error instanceof SitemapError) || error.code !== "network") throw error;
    const result = await buildApp({ ...app, server: undefined }, options);
    const message = `The pages that are rendered on demand could not be read. ${error.message.replace(/\s*\n\s*/g, " ")}`;
    const { findings, ...rest } = withFaults(
      result,
      [{ rule: "page-unreachable", message, hint: error.hint }],
      options,
    );
    // The cause goes before the routes that it cost, of which only the first are shown.
    return { ...rest, findings: [...findings.slice(result.findings.length), ...result.findings] };
  }
}
