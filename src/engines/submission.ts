import { join } from "node:path";
import { SitemapError } from "../base/error.js";
import { countOf, quote } from "../base/wording.js";
import { check } from "../check/check.js";
import type { ClientOptions } from "../http/client.js";
import type { BuildOptions } from "../options/build.js";
import type { CrawlOptions } from "../options/common.js";
import type { SubmitOptions } from "../options/submit.js";
import { isBucket } from "../publish/output.js";
import { findLastBuild, type LastBuild } from "./last-build.js";
import { LiveSite } from "./live-site.js";

/** What the engines of one `submit` call share, so that each check is made once. */
export class Submission {
  readonly options: SubmitOptions;
  /** The options through which the last build is found. */
  readonly location: BuildOptions;
  /** For requests to an engine. The site's headers are not among them. */
  readonly requests: ClientOptions;
  readonly live: LiveSite;
  readonly notes = new Set<string>();
  #build: Promise<LastBuild> | undefined;
  #verdict: Promise<void> | undefined;

  constructor(options: SubmitOptions) {
    const { site, out, state, name, filesUrl, crawl, signal, onProgress } = options;
    const given = Object.entries({ site, out, state, name, filesUrl, crawl, signal, onProgress });
    this.options = options;
    this.location = { ...options.build, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)) };
    this.requests = { timeout: crawl?.timeout, userAgent: crawl?.userAgent, signal, onProgress };
    this.live = new LiveSite(options);
  }

  lastBuild(): Promise<LastBuild> {
    this.#build ??= findLastBuild(this.location);
    return this.#build;
  }

  /** Reads an engine's credentials. A dry run does without them, and says that they are missing. */
  async credentials<T>(read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!this.options.dryRun || !(error instanceof SitemapError)) throw error;
      this.notes.add(`A real run would fail: ${error.message}`);
      return undefined;
    }
  }

  /** Fails unless the site serves the sitemap that was built. */
  async expectDeployed(): Promise<void> {
    const build = await this.lastBuild();
    if (build.files.length === 0)
      this.notes.add(
        `There is no sitemap in ${quote(build.out)} to compare the live one with, so that may be an older one.`,
      );
    await this.live.expectSitemap(build).catch((error: unknown) => this.#overrule(error));
  }

  /** Fails unless the sitemap is fit for Google and Bing. */
  expectValid(): Promise<void> {
    this.#verdict ??= this.#check().catch((error: unknown) => this.#overrule(error));
    return this.#verdict;
  }

  async close(): Promise<void> {
    // A failure to find the build has been reported by whoever asked for it.
    await (await this.#build?.catch(() => undefined))?.output.close();
  }

  /** Where to read the sitemap: live, as the engines will. A dry run may come before the deploy, and prefers the local one. */
  async sitemapSource(): Promise<{ target: string; local: boolean; crawl: CrawlOptions }> {
    const { site, sitemap, out, files } = await this.lastBuild();
    const [entryPoint] = this.options.dryRun && !isBucket(out) ? files : [];
    const crawl = this.live.crawlFor(sitemap, site.base);
    return {
      target: entryPoint === undefined ? sitemap : join(out, entryPoint),
      local: entryPoint !== undefined,
      crawl,
    };
  }

  async #check(): Promise<void> {
    const { dryRun, wait, rules, signal, onProgress } = this.options;
    const { target, local, crawl } = await this.sitemapSource();
    if (dryRun && !local) {
      this.notes.add("The sitemap was not checked, since there is no local copy of it.");
      return;
    }
    if (wait && !dryRun) await this.expectDeployed();
    const site = (await this.lastBuild()).site.base;
    const { summary, findings } = await check(target, {
      site: local ? site : undefined,
      rules,
      crawl,
      signal,
      onProgress,
    });
    if (summary.errors === 0) return;
    throw new SitemapError("refused", `The sitemap ${target} has ${countOf(summary.errors, "error")}.`, {
      hint: 'See them all with "sitemapsmith check". --force submits regardless.',
      findings: findings.filter(({ severity }) => severity === "error"),
    });
  }

  #overrule(error: unknown): void {
    if (!this.options.force || !(error instanceof SitemapError)) throw error;
    this.notes.add(`Overruled by --force: ${error.message}`);
  }
}
