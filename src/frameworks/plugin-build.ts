import { SitemapError } from "../base/error.js";
import type { BuildResult } from "../generate/result.js";
import { BUILD, type BuildOptions } from "../options/build.js";
import { overlay } from "../options/config.js";
import { configuredSettings } from "../options/config-file.js";
import { checkOptions } from "../options/schema.js";
import { buildApp, withFaults } from "./build-app.js";
import type { App } from "./framework.js";

/** Builds with a plugin's options over those of the config file. */
export async function buildForPlugin(app: App, own: BuildOptions): Promise<{ result: BuildResult; dryRun?: boolean }> {
  const { json, watch, framework, start, ...configured } = await configuredSettings("build", BUILD);
  const options = overlay<BuildOptions>(configured, own);
  const { dryRun, sources } = checkOptions(BUILD, options).checked;
  const server = typeof start === "string" ? start : app.server;
  try {
    return { result: await buildApp({ ...app, server }, { ...options, sources }), dryRun };
  } catch (error) {
    // With its prerendered pages in a folder, a site's build does not depend on a server that was not asked for.
    const canDoWithout = app.folder !== undefined && app.server !== undefined && start === undefined;
    if (!canDoWithout || !(error instanceof SitemapError) || error.code !== "network") throw error;
    const result = await buildApp({ ...app, server: undefined }, { ...options, sources });
    const message = `The pages that are rendered on demand could not be read. ${error.message.replace(/\s*\n\s*/g, " ")}`;
    return { result: withFaults(result, [{ rule: "page-unreachable", message, hint: error.hint }], options), dryRun };
  }
}
