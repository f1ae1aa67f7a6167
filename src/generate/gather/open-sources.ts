import { fileURLToPath } from "node:url";
import { SitemapError } from "../../base/error.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { EntrySource } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { firstOrigin, siteAt } from "../../sitemap/index.js";
import { openSource } from "../../sources/open.js";
import { sequenceSource } from "../../sources/sequence.js";
import type { ListSource, Rows, SourceContext } from "../../sources/source.js";
import type { Guide } from "./guide.js";

/** A list that is being read. */
export class OpenList {
  readonly source: ListSource;
  readonly #batches: AsyncIterator<Rows>;
  readonly #signal: AbortSignal | undefined;
  #peeked: Rows | undefined;

  constructor(source: ListSource, signal: AbortSignal | undefined) {
    this.source = source;
    this.#batches = source.batches[Symbol.asyncIterator]();
    this.#signal = signal;
  }

  async next(): Promise<Rows | undefined> {
    const batch = await this.peek();
    this.#peeked = undefined;
    return batch;
  }

  async peek(): Promise<Rows | undefined> {
    while (!this.#peeked?.rows.length) {
      const step = await unlessAborted(this.#batches.next(), this.#signal);
      if (step.done) return undefined;
      this.#peeked = step.value;
    }
    return this.#peeked;
  }

  /** Not awaited: a source that hangs must not hold up the failure that ended the build. */
  close(): void {
    this.#batches.return?.().catch(() => {});
  }
}

export interface Sources {
  site: Site;
  /** The site was taken from the first URL of a list, so a URL elsewhere casts doubt on it. */
  siteIsGuess: boolean;
  folders: string[];
  /** Start addresses. */
  crawls: string[];
  lists: OpenList[];
  guide?: Guide;
}

/** Stdin and users' generators know nothing of the signal. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** The sources as paths, addresses and sequences. */
export function sourcesOf({ sources = [] }: BuildOptions): (string | EntrySource)[] {
  if (sources.length === 0) {
    throw new SitemapError("usage", "There is no source to build from.", {
      hint: 'Name a folder, a list, an address or a database, as in "sitemapsmith build dist", or list them as "sources".',
    });
  }
  return sources.map((source) => {
    if (!(source instanceof URL)) return source;
    return source.protocol === "file:" ? fileURLToPath(source) : source.href;
  });
}

/** Opens every source and settles the site's address, runs `work`, and closes what is still open. */
export async function withSources<T>(
  options: BuildOptions,
  log: Log,
  work: (sources: Sources) => Promise<T>,
): Promise<T> {
  const { signal } = options;
  let address = options.site === undefined ? undefined : siteAt(options.site, options).base;
  const context: SourceContext = { ...log, options: { ...options, site: address } };
  const opened: Omit<Sources, "site" | "siteIsGuess"> = { folders: [], crawls: [], lists: [] };
  try {
    for (const [index, given] of sourcesOf(options).entries()) {
      if (typeof given !== "string") {
        opened.lists.push(new OpenList(sequenceSource(given, `sources[${index}]`, log.warn), signal));
        continue;
      }
      const source = await unlessAborted(openSource(given, context), signal);
      if ("folder" in source) opened.folders.push(source.folder);
      else if ("batches" in source) opened.lists.push(new OpenList(source, signal));
      else {
        const { resolveStart } = await import("../../site/crawl/start.js");
        const resolved = await resolveStart(source.crawl, { ...options, site: address, log });
        opened.crawls.push(resolved.start);
        address ??= resolved.site;
      }
    }
    for (const folder of opened.folders) address ??= await (await import("../../site/infer-site.js")).inferSite(folder);
    const siteIsGuess = address === undefined;
    for (const list of opened.lists) address ??= firstOrigin((await list.peek())?.rows ?? []);
    if (address === undefined && opened.folders.length === 0) await refuseIfEmpty(opened.lists, log);
    return await work({ ...opened, site: siteAt(address, options), siteIsGuess });
  } finally {
    for (const list of opened.lists) list.close();
  }
}

/** Asking for `--site` would mislead when there is nothing to list. */
async function refuseIfEmpty(lists: OpenList[], log: Log): Promise<void> {
  for (const list of lists) if (await list.peek()) return;
  throw log.refusal(
    "empty",
    `There is no URL in ${lists.map((list) => list.source.name).join(", ")}, so nothing was written.`,
  );
}
