import { relative, resolve } from "node:path";
import { buildFolder, type Logger, type PluginOptions, siteWithBase } from "./run.js";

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
        const folder = relative(".", written) || ".";
        written = undefined;
        const { base, logger } = config;
        const hosted = /^https?:/.test(base) ? base : undefined;
        await buildFolder(folder, options, ({ site = hosted }) => ({ site: siteWithBase(site, base) }), logger);
      },
    },
  };
}
