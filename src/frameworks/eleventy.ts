import type { Framework, Setup } from "./framework.js";
import { quoted, scripts } from "./project-files.js";

const BUILDS = /\beleventy\b(?!.*--(?:serve|watch))/;

export const eleventy: Framework = {
  name: "Eleventy",
  dependency: "@11ty/eleventy",
  configs: [".eleventy.js", ...scripts("eleventy.config")],
  builds: { pattern: BUILDS, script: "eleventy" },
  routeFiles: ["{,*/}*.{njk,liquid,11ty.js}"],
  describe({ config, scripts: { build = "" } }): Setup {
    const flag = (name: string): string | undefined => new RegExp(`--${name}[ =]["']?([^\\s"']+)`).exec(build)?.[1];
    const called = /setOutputDirectory\(\s*["'`]([^"'`$]+)/.exec(config)?.[1];
    return {
      folder: flag("output") ?? quoted(config, "output") ?? called ?? "_site",
      base: (flag("pathprefix") ?? quoted(config, "pathPrefix"))?.replace(/^\/?/, "/"),
    };
  },
};
