import { posix, resolve } from "node:path";
import type { Framework } from "./framework.js";
import { quoted, scripts, shortPath } from "./project-files.js";
import { type Logger, type PluginOptions, runPlugin } from "./run.js";

export type { PluginOptions };

/** The part of Vite's resolved config that is used, so that these types do not need Vite. */
interface ViteConfig {
  root: string;
  base: string;
  build: { outDir: string; ssr?: unknown };
  logger: Logger;
}

interface ViteContext {
  environment?: { config: { consumer: string } };
}

interface VitePlugin {
  name: string;
  apply: "build";
  configResolved(config: ViteConfig): void;
  writeBundle(this: ViteContext, output: { dir?: string }): void;
  closeBundle: { order: "post"; sequential: true; handler(): Promise<void> };
}

/**
 * Builds the sitemap when Vite has written the site.
 *
 * @example
 * export default defineConfig({ plugins: [sitemap({ site: "https://example.com" })] });
 */
export default function sitemap(options: PluginOptions = {}): VitePlugin {
  let config: ViteConfig;
  /** Set once a bundle for browsers is on disk. A failed build closes its bundle too. */
  let written: string | undefined;
  return {
    name: "sitemapsmith",
    apply: "build",
    configResolved(resolved): void {
      config = resolved;
    },
    writeBundle({ dir }): void {
      const forServer = this.environment ? this.environment.config.consumer === "server" : config.build.ssr;
      if (!forServer) written = resolve(config.root, dir ?? config.build.outDir);
    },
    // Plugins that prerender pages write them in this hook, so it waits for theirs.
    closeBundle: {
      order: "post",
      sequential: true,
      async handler(): Promise<void> {
        if (written === undefined) return;
        const folder = shortPath(written);
        written = undefined;
        await runPlugin({ folder, out: folder, ...addressOf(config.base) }, options, config.logger);
      },
    },
  };
}

/** Vite's `base` is a path, or the address of the site or of its assets. */
function addressOf(base: string | undefined): { site?: string; base?: string } {
  return /^https?:/.test(base ?? "") ? { site: base } : { base };
}

/** @internal */
export const vite: Framework = {
  name: "Vite",
  dependency: "vite",
  configs: scripts("vite.config"),
  builds: { pattern: /\bvite build\b/, script: "vite build" },
  describe: ({ config }) => ({
    folder: posix.join(quoted(config, "root") ?? "", quoted(config, "outDir") ?? "dist"),
    ...addressOf(quoted(config, "base")),
  }),
  rivals: ({ depends }) => [
    depends("vite-plugin-sitemap") && "vite-plugin-sitemap writes a sitemap.xml, which ours replaces. Remove it.",
  ],
};
