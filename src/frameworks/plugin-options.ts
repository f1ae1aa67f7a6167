import { resolve, sep } from "node:path";
import { BUILD, type BuildOptions } from "../options/build.js";
import { overlay } from "../options/config.js";
import { configuredSettings } from "../options/config-file.js";
import { checkOptions } from "../options/schema.js";

/** A plugin's options over those of the config file, with the framework's output as the first source. */
export async function pluginOptions(folder: string, own: BuildOptions): Promise<BuildOptions> {
  const { json, watch, ...configured } = await configuredSettings("build", BUILD);
  const options = overlay<BuildOptions>(configured, own);
  const { sources = [], out = folder } = checkOptions(BUILD, options).checked;
  // The config may name the same folder, or the one around it, for the CLI.
  const others = sources.filter(
    (source) => typeof source !== "string" || !(resolve(folder) + sep).startsWith(resolve(source) + sep),
  );
  return { ...options, out, sources: [folder, ...others] };
}
