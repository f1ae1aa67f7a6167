import { isLoopback, redactUrl, withoutQuery } from "../base/address.js";
import type { Chunks } from "../base/decode.js";
import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import { HttpClient } from "../http/client.js";
import { RequestError, showUrl } from "../http/failure.js";
import { toPreview } from "../http/preview.js";
import type { HttpResponse } from "../http/response.js";
import { describeStatus } from "../http/retry.js";
import { type FetchedRobots, fetchRobots } from "../http/robots.js";
import { Site } from "../protocol/site.js";
import { originOf, spellUrl, withoutFragment } from "../protocol/url.js";
import type { ReadFault } from "./fault.js";
import { formatOf, MAX_INFLATED_BYTES } from "./file.js";
import {
  deadEnd,
  type FoundRobots,
  type Lead,
  type Mention,
  mentionsIn,
  type Target,
  type TargetOptions,
  unnamedInRobots,
} from "./target.js";

const USUAL_NAMES = [
  "sitemap.xml",
  "sitemap_index.xml",
  "sitemap-index.xml",
  "wp-sitemap.xml",
  "sitemap.xml.gz",
  "sitemap.txt",
  // WordPress with plain permalinks.
  "?sitemap=index",
];
/** An address like this names a sitemap, whatever it turns out to hold. */
const NAMES_A_FILE = /\.(?:xml|txt|gz|rss|atom)(?:$|\?)|sitemap[^/]*$/i;
/** Each is held in memory until its turn, so that a download that breaks off can be made again. */
const DEFAULT_DOWNLOADS = 4;
const MAX_ROBOTS_FILES = 20;

interface Download {
  /** After any redirects. */
  url: string;
  parts: Buffer[];
}

/** A sitemap's URL, or a site's. All that it names is fetched over HTTP, and never taken for a local path. */
export class RemoteTarget implements Target {
  readonly lookahead: number;
  readonly #url: string;
  readonly #client: HttpClient;
  readonly #robots = new Map<string, Promise<FetchedRobots>>();
  /** For a preview: the folder on its server that stands for the public one. */
  readonly #preview: { served: string; site: Site } | undefined;

  constructor(target: string, { site, crawl, signal, onProgress, resolver, pace, refusal }: TargetOptions) {
    this.#client = new HttpClient(target, { ...crawl, signal, onProgress, resolver, pace, refusal });
    this.#url = withoutFragment(spellUrl(target) ?? target);
    this.lookahead = (crawl?.concurrency ?? DEFAULT_DOWNLOADS) - 1;
    const origin = originOf(this.#url);
    const given = site === undefined ? undefined : new Site(String(site));
    if (!given || given.origin === origin) return;
    const keepsBasePath = `${this.#url}/`.startsWith(origin + given.basePath);
    this.#preview = { served: origin + (keepsBasePath ? given.basePath : "/"), site: given };
  }

  /** A preview shows only the site that we build. */
  get hasAdded(): boolean {
    return this.#preview === undefined;
  }

  async start(): Promise<(Lead | ReadFault)[]> {
    const url = this.#url;
    const home = `${originOf(url)}/`;
    if (url === home || url === `${home}robots.txt`) return this.search(home);
    if (NAMES_A_FILE.test(url.slice(home.length))) return [this.#lead(url)];
    // `/feed/` is a sitemap and `/docs/` is a site: only the reply can tell.
    const leads = await this.leadsIfSitemap(url);
    return leads.length > 0 ? leads : this.search(withoutQuery(url).replace(/\/[^/]*\.\w+$|\/?$/, "/"));
  }

  protected async leadsIfSitemap(url: string): Promise<Lead[]> {
    const download = await this.#probe(url);
    return download && (await isSitemap(download)) ? [this.#lead(url, undefined, download)] : [];
  }

  childrenOf(index: Lead, rows: Mention[]): (Lead | ReadFault)[] {
    return rows.map((mention) => this.follow(mention, index.key));
  }

  async robotsFor(origin: string): Promise<FoundRobots | string | undefined> {
    const own = originOf(this.#url);
    const preview = this.#preview;
    // No public site names a sitemap on this machine, and a preview must leave the live site alone.
    const isBeyond = preview ? origin !== preview.site.origin : isLoopback(own) && !isLoopback(origin);
    if (isBeyond || (this.#robots.size >= MAX_ROBOTS_FILES && !this.#robots.has(origin))) return undefined;
    const { url, state, robots, error } = await this.#fetchRobots(preview ? own : origin);
    return state === "found" ? { name: url, robots } : error?.message;
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #fetchRobots(origin: string): Promise<FetchedRobots> {
    const fetched = this.#robots.get(origin) ?? fetchRobots(this.#client, origin);
    this.#robots.set(origin, fetched);
    return fetched;
  }

  /** With `diagnoses`, a page that stands where a sitemap should is read, so as to say what it is. */
  protected async search(folder: string, diagnoses = true): Promise<(Lead | ReadFault)[]> {
    const { url: name, state, robots, error } = await this.#fetchRobots(originOf(folder));
    if (error && error.kind !== "status") throw error;
    const named = mentionsIn({ name, robots }).map((mention) => this.follow(mention, name));
    const own = named.filter((lead) => "key" in lead && lead.key.startsWith(folder));
    const isRoot = folder === `${originOf(folder)}/`;
    if (isRoot ? named.length > 0 : own.length > 0) return isRoot ? named : own;
    let impostor: Lead | undefined;
    for (const url of USUAL_NAMES.map((usual) => folder + usual)) {
      const download = await this.#probe(url);
      if (!download) continue;
      const lead = this.#lead(url, undefined, download);
      impostor ??= lead;
      if (!(await isSitemap(download))) continue;
      const isUnnamed = named.length === 0 && state !== "unreachable";
      return isUnnamed ? [unnamedInRobots(name, lead.address ?? url, state === "found"), lead] : [lead];
    }
    if (named.length > 0) return named;
    if (impostor && diagnoses) return [impostor];
    throw new SitemapError("unreadable", `No sitemap was found at ${showUrl(folder)}.`, {
      hint: `robots.txt names none, and there is no ${USUAL_NAMES.join(", ")}. Give the sitemap's own URL.`,
    });
  }

  protected follow(mention: Mention, base: string): Lead | ReadFault {
    const url = spellUrl(mention.loc, base);
    if (url === undefined) {
      const message = `${quote(redactUrl(mention.loc))} is not an http(s) address, so it was not read.`;
      return deadEnd(mention, { message, hint: "Name the sitemap by its full URL.", loses: true });
    }
    const preview = this.#preview;
    return this.#lead(withoutFragment(preview ? toPreview(url, preview.site, preview.served) : url), mention);
  }

  #publicAddress(url: string): string {
    const { served, site } = this.#preview ?? {};
    return site && served && url.startsWith(served) ? site.base + url.slice(served.length) : url;
  }

  #lead(url: string, mention?: Mention, fetched?: Download): Lead {
    const open: Lead["open"] = async () => {
      const download = fetched ?? (await this.#client.fetch(url, (response) => downloadOf(url, response)));
      return { chunks: drain(download.parts), key: download.url, address: this.#publicAddress(download.url) };
    };
    return { key: url, name: redactUrl(url), address: this.#publicAddress(url), mention, open };
  }

  /** Gives undefined where the server says that there is no such file. */
  #probe(url: string): Promise<Download | undefined> {
    const isAbsent = ({ status }: HttpResponse): boolean => [400, 403, 404, 410].includes(status);
    return this.#client.fetch(url, (response) => (isAbsent(response) ? undefined : downloadOf(url, response)));
  }
}

async function downloadOf(url: string, response: HttpResponse): Promise<Download> {
  if (!response.ok) {
    const needsKey = response.status === 401 || response.status === 403;
    const hint = needsKey
      ? "If it needs a login, pass one with --header."
      : "Check the address, and that the file is deployed.";
    throw new RequestError(url, { kind: "status", reason: `it answered ${describeStatus(response.status)}`, hint });
  }
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of response.chunks(Number.POSITIVE_INFINITY)) {
    parts.push(part);
    size += part.length;
    // The reader meets the limit in its turn, after the entries before it.
    if (size > MAX_INFLATED_BYTES) break;
  }
  return { url: response.url, parts };
}

/** Lets go of each part once it is read. */
async function* drain(parts: Buffer[]): Chunks {
  parts.reverse();
  for (let part = parts.pop(); part; part = parts.pop()) yield part;
}

async function isSitemap({ url, parts }: Download): Promise<boolean> {
  // Broken gzip is no error page: it is the sitemap, and reading it will say what is wrong.
  return (await formatOf(drain([...parts]), url).catch(() => "gzip")) !== "unknown";
}
