import { posix } from "node:path";
import type { App, Framework, Setup } from "./framework.js";
import { builtLanguages } from "./languages.js";
import { quoted } from "./project-files.js";

export const vitepress: Framework = {
  name: "VitePress",
  dependency: "vitepress",
  // With a slash inside braces, the search would go through every folder of the project.
  configs: ["", "*/"].flatMap((folder) =>
    ["", "/index"].map((index) => `${folder}.vitepress/config${index}.{js,mjs,ts,mts}`),
  ),
  builds: { pattern: /\bvitepress build\b/, script: "vitepress build" },

  describe({ config, file = "", scripts }): Setup {
    const named = /\bvitepress build +([^\s&-]\S*)/.exec(Object.values(scripts).join("\n"))?.[1];
    const root = named ?? file.replace(/\.vitepress\/.*/, "");
    return {
      folder: posix.join(root, quoted(config, "outDir") ?? ".vitepress/dist"),
      site: quoted(config, "hostname"),
      // A sidebar's `base` follows its items' text or stands among them.
      base: quoted(config.replace(/\bsidebar\b.*/s, ""), "base"),
    };
  },

  open({ folder = "", base }, { config }): App {
    const dropsHtml = /\bcleanUrls\s*:\s*true/.test(config);
    return { folder, out: folder, base, dropsHtml, languages: builtLanguages(folder) };
  },

  rivals: ({ config }) => [
    /\bsitemap\s*:\s*\{/.test(config) && 'The "sitemap" option of VitePress writes a sitemap.xml, which ours replaces.',
  ],
};
