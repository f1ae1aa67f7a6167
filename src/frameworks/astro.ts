import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { buildFolder, type Logger, type PluginOptions, siteWithBase } from "./run.js";

export type { PluginOptions };

/** The part of Astro's config that is used, so that these types do not need Astro. */
interface AstroConfig {
  site?: string;
  base: string;
  trailingSlash: keyof typeof URL_STYLES;
}

interface AstroIntegration {
  name: string;
  hooks: {
    "astro:config:done"(context: { config: AstroConfig }): void;
    "astro:build:done"(context: { dir: URL; logger: Logger }): Promise<void>;
  };
}

const URL_STYLES = { always: "slash", never: "clean", ignore: "auto" } as const;

/**
 * Builds the sitemap when Astro has written the site's pages.
 *
 * @example
 * export default defineConfig({ site: "https://example.com", integrations: [sitemap()] });
 */
export default function sitemap(options: PluginOptions = {}): AstroIntegration {
  let config: AstroConfig;
  return {
    name: "sitemapsmith",
    hooks: {
      "astro:config:done"(context): void {
        config = context.config;
      },
      "astro:build:done"({ dir, logger }): Promise<void> {
        const complete = ({ site = config.site, urlStyle }: PluginOptions): PluginOptions => ({
          site: siteWithBase(site, config.base),
          urlStyle: urlStyle ?? URL_STYLES[config.trailingSlash],
        });
        return buildFolder(relative(".", fileURLToPath(dir)) || ".", options, complete, logger);
      },
    },
  };
}
