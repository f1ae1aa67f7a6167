import { existsSync } from "node:fs";
import type { Framework } from "./framework.js";
import { builtLanguages } from "./languages.js";
import { dataFiles, splitAddress, topLevel } from "./project-files.js";

export const hugo: Framework = {
  name: "Hugo",
  configs: ["hugo", "config/_default/hugo", "config/_default/config", "config"].flatMap(dataFiles),
  confirms: (config) => dataFiles("hugo").some(existsSync) || /\bbaseURL\b/.test(config),
  builds: { pattern: /(?<![\w./-])hugo(?: build)?(?=\s*(?:$|["&\\]|-))/, script: "hugo" },
  describe: ({ config }) => ({
    folder: topLevel(config, "publishDir") ?? "public",
    ...splitAddress(topLevel(config, "baseURL")),
    command: "hugo",
  }),
  open: ({ folder = "", base }) => ({
    folder,
    out: folder,
    base,
    languages: builtLanguages(folder),
  }),
  rivals: ({ config }) => [
    !/disableKinds[^\]]*sitemap/i.test(config) &&
      'Hugo writes a sitemap.xml of its own, which ours replaces. "sitemap" in disableKinds turns it off.',
  ],
};
