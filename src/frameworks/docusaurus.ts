import type { Framework } from "./framework.js";
import { quoted, scripts } from "./project-files.js";

export const docusaurus: Framework = {
  name: "Docusaurus",
  dependency: "@docusaurus/core",
  configs: scripts("docusaurus.config"),
  builds: { pattern: /\bdocusaurus build\b/, script: "docusaurus build" },
  describe: ({ config, scripts: { build = "" } }) => ({
    folder: /--out-dir[ =](\S+)/.exec(build)?.[1] ?? "build",
    site: quoted(config, "url"),
    base: quoted(config, "baseUrl"),
  }),
  rivals: ({ config }) => [
    !/\bsitemap\s*:\s*false/.test(config) &&
      'Docusaurus writes a sitemap.xml of its own, which ours replaces. "sitemap: false" in the options of its preset turns it off.',
  ],
};
