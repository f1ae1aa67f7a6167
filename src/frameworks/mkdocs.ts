import type { Framework } from "./framework.js";
import { splitAddress, topLevel } from "./project-files.js";

export const mkdocs: Framework = {
  name: "MkDocs",
  configs: ["mkdocs.yml", "mkdocs.yaml"],
  builds: { pattern: /\bmkdocs build\b/, script: "mkdocs build" },
  describe: ({ config }) => ({
    folder: topLevel(config, "site_dir") ?? "site",
    ...splitAddress(topLevel(config, "site_url")),
    command: "mkdocs build",
  }),
  rivals: () => ["MkDocs writes a sitemap.xml and a sitemap.xml.gz of its own. Ours replaces both."],
};
