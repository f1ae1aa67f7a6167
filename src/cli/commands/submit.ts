import { isRefusal, SitemapError } from "../../base/error.js";
import { countOf, formatNumber, printable } from "../../base/wording.js";
import type { SitemapStatus } from "../../engines/google.js";
import type { IndexNowResult, SubmitResult } from "../../engines/result.js";
import type { ProjectOptions } from "../../options/frameworks.js";
import type { SiteOptions } from "../../options/sites.js";
import { SUBMIT, type SubmitOptions } from "../../options/submit.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";
import { forEachSite, isChosen } from "../sites.js";
import type { Terminal } from "../terminal.js";

export const command: Command<typeof SUBMIT> = {
  arguments: [{ spec: "[url...]", help: "URLs or paths to send to IndexNow in place of the changes" }],
  schema: SUBMIT,
  examples: [
    "submit --indexnow --site https://example.com --out dist --wait",
    "submit --indexnow https://example.com/new-page",
    "submit --google --bing --site https://example.com",
    "submit --google --status --site https://example.com",
  ],

  async run(urls, options, terminal): Promise<ExitCode> {
    const given = { ...forLibrary(SUBMIT, options, terminal), urls };
    if (options.sites) return submitEachSite(given, options.sites, options.json, terminal);
    const result = await submit(await withProject(given));
    if (options.json) await terminal.json(result);
    return print(result, options, terminal);
  },
};

async function submit(options: SubmitOptions): Promise<SubmitResult> {
  return (await import("../../engines/submit.js")).submit(options);
}

async function print(
  result: SubmitResult,
  options: SubmitOptions & { json?: boolean },
  terminal: Terminal,
): Promise<ExitCode> {
  for (const line of options.json ? [] : describe(result, options))
    await terminal.write(`${printable(line)}
`);
  for (const note of result.notes) terminal.say(printable(note));
  return reportFailures(result, terminal);
}

async function submitEachSite(
  { site: chosen, out, state, build, ...options }: SubmitOptions,
  sites: readonly SiteOptions[],
  json: boolean | undefined,
  terminal: Terminal,
): Promise<ExitCode> {
  if (options.urls?.length && chosen === undefined) {
    throw new SitemapError("usage", "Say with --site which of the config's sites these URLs are on.");
  }
  const { siteBuilds } = await import("../../generate/sites/site-options.js");
  const builds = siteBuilds({ ...build, out, sites }).map((one) => ({ ...one, site: one.site.base }));
  const results: SubmitResult[] = [];
  const exitCode = await forEachSite(
    builds.filter(({ site }) => isChosen(site, chosen)),
    terminal,
    async (one) => {
      if (!json)
        await terminal.write(`${terminal.paint("bold", one.site)}
`);
      const result = await submit({
        ...options,
        crawl: { ...options.crawl, ...one.options.crawl },
        site: one.site,
        build: one.options,
      });
      results.push(result);
      return print(result, { ...options, json }, terminal);
    },
  );
  if (json) await terminal.json({ sites: results });
  return exitCode;
}

/** A config that names a framework or a server leaves the site's base path and the output to the project. */
async function withProject(options: SubmitOptions & { build?: ProjectOptions }): Promise<SubmitOptions> {
  const { build: configured, site } = options;
  if (!configured?.framework && !configured?.start) return options;
  const build = await (await import("../../frameworks/project.js")).projectOutput({ ...configured, site });
  return { ...options, build, site: build.site };
}

function describe({ sitemap, indexnow, google, bing }: SubmitResult, { dryRun, status }: SubmitOptions): string[] {
  const submitted = `${dryRun ? "would submit" : "submitted"} ${sitemap}`;
  const property = google?.property ?? "the matching property";
  const lines = indexnow ? describeIndexNow(indexnow) : [];
  if (google?.sitemaps) {
    lines.push(
      `Google: ${countOf(google.sitemaps.length, "sitemap")} in ${property}`,
      ...google.sitemaps.flatMap(describeStatus),
    );
  } else if (google && !google.error) {
    lines.push(status ? `Google: would list the sitemaps in ${property}` : `Google: ${submitted} to ${property}`);
  }
  if (bing && !bing.error) lines.push(`Bing: ${submitted}`);
  return lines;
}

function describeIndexNow({ sent, batches, pending, urls, error }: IndexNowResult): string[] {
  if (urls?.length) return [`IndexNow: would send ${countOf(urls.length, "URL")}`, ...urls.map((url) => `  ${url}`)];
  if (sent === 0 && !pending) return error ? [] : ["IndexNow: no changes to send (--all sends every URL)"];
  const requests = batches > 1 ? ` in ${formatNumber(batches)} batches` : "";
  const rest = pending ? `; ${countOf(pending, "change")} still pending` : "";
  return [`IndexNow: sent ${countOf(sent, "URL")}${requests}${rest}`];
}

function describeStatus({ url, lastDownloaded, pending, urls, errors, warnings }: SitemapStatus): string[] {
  const read = lastDownloaded ? `last read ${lastDownloaded.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC")}` : "never read";
  const counts = [countOf(urls, "URL"), countOf(errors, "error"), countOf(warnings, "warning")];
  return [`  ${url}`, `    ${[read, ...(pending ? ["pending"] : []), ...counts].join(", ")}`];
}

/** A cause that stopped two engines is told once. One that kept an engine from running is thrown, for exit code 2. */
function reportFailures({ indexnow, google, bing }: SubmitResult, terminal: Terminal): ExitCode {
  const failures = [indexnow, google, bing].flatMap((engine) => engine?.error ?? []);
  const distinct = new Map(
    failures.map((error) => [error.message, new SitemapError(error.code, error.message, error)]),
  );
  const fatal = [...distinct.values()].findLast((error) => !isRefusal(error));
  for (const error of distinct.values()) {
    if (error === fatal) continue;
    terminal.findings(error.findings);
    terminal.alert("error", error.message, error.hint);
  }
  if (fatal) throw fatal;
  return failures.length > 0 ? 1 : 0;
}
