import { existsSync } from "node:fs";
import type { Framework } from "./framework.js";
import { dataFiles, topLevel } from "./project-files.js";

export const jekyll: Framework = {
  name: "Jekyll",
  configs: dataFiles("_config"),
  // Hexo has a _config.yml too.
  confirms: () => !existsSync("scaffolds"),
  builds: { pattern: /\bjekyll build\b/, script: "jekyll build" },
  describe: ({ config }) => ({
    folder: topLevel(config, "destination") ?? "_site",
    site: topLevel(config, "url"),
    base: topLevel(config, "baseurl")?.replace(/^\/?/, "/"),
    command: existsSync("Gemfile") ? "bundle exec jekyll build" : "jekyll build",
  }),
  rivals: ({ config }) => [
    config.includes("jekyll-sitemap") && "jekyll-sitemap writes a sitemap.xml, which ours replaces.",
  ],
};
