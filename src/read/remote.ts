import { isLoopback, redactUrl, withoutQuery } from "../base/address.js";
import type { Chunks } from "../base/decode.js";
import { SitemapError } from "../base/error.js";
import { countOf, quote } from "../base/wording.js";
import { HttpClient } from "../http/client.js";
import { showUrl } from "../http/failure.js";
import { toPreview } from "../http/preview.js";
import { type FetchedRobots, fetchRobots } from "../http/robots.js";
import { Site } from "../protocol/site.js";
import { originOf, spellUrl, withoutFragment } from "../protocol/url.js";
import { type Download, downloadOf } from "./download.js";
import type { ReadFault } from "./fault.js";
import { formatOf } from "./file.js";
import { ReplyError } from "./reply-error.js";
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

/** A sitemap's URL, or a site's. All that it names is fetched over HTTP, and never taken for a local path. */
export class RemoteTarget implements Target {
  readonly lookahead: number;
  readonly #url: string;
  readonly #client: HttpClient;
  readonly #robots = new Map<string, Promise<FetchedRobots>>();
  /** The addresses that were only guessed at, and answered 403. */
  readonly #refused = new Map<string, ReplyError>();
  /** Of the files whose names hide a secret. */
  readonly #addresses = new Map<string, string>();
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

  async robotsFor(origin: string): Promise<FoundRobots | ReadFault | string | undefined> {
    const own = originOf(this.#url);
    const preview = this.#preview;
    // No public site names a sitemap on this machine, and a preview must leave the live site alone.
    const isBeyond = preview ? origin !== preview.site.origin : isLoopback(own) && !isLoopback(origin);
    if (isBeyond || (this.#robots.size >= MAX_ROBOTS_FILES && !this.#robots.has(origin))) return undefined;
    const { url, state, robots, error, refusal } = await this.#fetchRobots(preview ? own : origin);
    if (refusal) return `${url} ${refusal}.`;
    if (!error) return state === "found" ? { name: url, robots } : undefined;
    // That another host cannot be reached may be a fault of this machine's network.
    if (error.kind !== "status" && originOf(url) !== own) return error.message;
    const hint =
      "While it fails, Google fetches nothing from this host, not even the sitemap. Make it answer 200 or 404.";
    return { rule: "robots-unreachable", file: url, message: `robots.txt failed: ${error.reason}.`, hint };
  }

  /** That of the target's own host. */
  ownRobots(): Promise<FetchedRobots> {
    return this.#fetchRobots(originOf(this.#url));
  }

  leadTo(url: string): Lead {
    return this.#lead(url);
  }

  /** The address at which a file of this name was asked for. */
  addressOf(name: string): string {
    return this.#addresses.get(name) ?? name;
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
    const fetched = await this.#fetchRobots(originOf(folder));
    const { url: name, state, robots, error } = fetched;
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
      return isUnnamed ? [unnamedInRobots(name, lead.address ?? url, `${whyUnnamed(fetched)}.`), lead] : [lead];
    }
    if (named.length > 0) return named;
    if (impostor && diagnoses) return [impostor];
    throw this.#noneFound(folder, fetched, diagnoses);
  }

  /** What answers 403 may well be there. */
  #noneFound(folder: string, robots: FetchedRobots, diagnoses: boolean): SitemapError {
    const refused = USUAL_NAMES.filter((usual) => this.#refused.has(folder + usual));
    // A server may forbid the listing of a folder, and have nothing to hide.
    const [url, first] =
      [...this.#refused].find(([address]) => !address.startsWith(`${folder}?`) && !address.endsWith("/")) ?? [];
    if (url !== undefined && first && diagnoses) {
      const others = refused.filter((usual) => folder + usual !== url).length;
      const also = others > 0 ? `, as did ${countOf(others, "more usual name")}` : "";
      const reason = `${first.reason}${also}. ${whyUnnamed(robots)}`;
      return new ReplyError(url, first.fetch, { ...first, reason });
    }
    const absent = USUAL_NAMES.filter((usual) => !refused.includes(usual));
    return new SitemapError("unreadable", `No sitemap was found at ${showUrl(folder)}.`, {
      hint: `${whyUnnamed(robots)}, and there is no ${absent.join(", ")}. Give the sitemap's own URL.`,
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
      const { url: final, parts, standIn, ...delivery } = download;
      // Each file that leads to one login page has to be named.
      const moved = standIn && !(await isSitemap(download)) ? {} : { key: final, address: this.#publicAddress(final) };
      return { chunks: drain(parts), delivery, standIn, ...moved };
    };
    const name = redactUrl(url);
    if (name !== url) this.#addresses.set(name, url);
    return { key: url, name, address: this.#publicAddress(url), mention, open };
  }

  /** Gives undefined where the server says that there is no such file, or will not say. */
  #probe(url: string): Promise<Download | undefined> {
    return this.#client
      .fetch(url, (response) => ([400, 404, 410].includes(response.status) ? undefined : downloadOf(url, response)))
      .catch((error: unknown) => {
        if (!(error instanceof ReplyError && error.fetch.status === 403)) throw error;
        this.#refused.set(url, error);
        return undefined;
      });
  }
}

function whyUnnamed({ state, error, refusal }: FetchedRobots): string {
  if (error || refusal) return `robots.txt ${refusal ?? `failed: ${error?.reason}`}`;
  return state === "found" ? "robots.txt has no Sitemap line" : "There is no robots.txt to name the sitemap";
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
