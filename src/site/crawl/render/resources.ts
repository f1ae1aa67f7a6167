import type { Request } from "playwright-core";
import type { HttpClient, RequestOptions } from "../../../http/client.js";
import { toPreview } from "../../../http/preview.js";
import type { HttpResponse } from "../../../http/response.js";
import { parseRobots, type RobotsPolicy } from "../../../protocol/robots.js";
import { Site } from "../../../protocol/site.js";
import { originOf, spellUrl } from "../../../protocol/url.js";
import { ruleAgainst } from "../access.js";
import type { CrawlSettings } from "../job.js";

interface Reply {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

const MAX_RESOURCE_BYTES = 32 * 1024 * 1024;
const MAX_CACHE_BYTES = 64 * 1024 * 1024;
const SHARED_BY_PAGES = new Set(["script", "stylesheet"]);
/** These describe one connection or one encoding of the body, and each side sets its own. */
const NOT_PASSED_ON =
  /^(?:accept-encoding|connection|content-encoding|content-length|cookie|host|keep-alive|refresh|transfer-encoding|user-agent)$/;

export function headersForBrowser(response: HttpResponse): Record<string, string> {
  const names = Object.keys(response.headers).filter((name) => !NOT_PASSED_ON.test(name));
  return Object.fromEntries(
    names.map((name) => [name, response.headerLines(name).join(name === "set-cookie" ? "\n" : ", ")]),
  );
}

/** Fetches what pages ask for through the crawl's client, so that its pace, headers, proxy and guards hold there too. */
export class Resources {
  readonly #site: Site;
  readonly #preview: string | undefined;
  readonly #client: HttpClient;
  readonly #policy: RobotsPolicy;
  readonly #cache = new Map<string, Promise<Reply>>();
  #cachedBytes = 0;

  constructor({ site, preview, robots = "" }: CrawlSettings, client: HttpClient) {
    this.#site = new Site(site);
    this.#preview = preview;
    this.#client = client;
    this.#policy = parseRobots(robots).policyFor(client.userAgent);
  }

  /** Whether it goes to the server that is being crawled. */
  isOwn(request: Request): boolean {
    return originOf(this.#addressOf(request)) === originOf(this.#preview ?? this.#site.base);
  }

  /** Undefined if the request is not to be made. POST is allowed because GraphQL reads by it. */
  async fetch(request: Request): Promise<Reply | undefined> {
    const [address, method, isOwn] = [this.#addressOf(request), request.method(), this.isOwn(request)];
    if ((method !== "GET" && method !== "POST") || (isOwn && ruleAgainst(this.#policy, address))) return undefined;
    const options: RequestOptions = {
      method,
      headers: Object.fromEntries(Object.entries(request.headers()).filter(([name]) => !NOT_PASSED_ON.test(name))),
      body: request.postDataBuffer() ?? undefined,
      retries: isOwn && method === "GET" ? undefined : 0,
    };
    if (!SHARED_BY_PAGES.has(request.resourceType())) return this.#download(address, options);
    return this.#cache.get(address) ?? this.#downloadOnce(address, options);
  }

  #addressOf(request: Request): string {
    return toPreview(spellUrl(request.url()) ?? request.url(), this.#site, this.#preview);
  }

  #download(address: string, options: RequestOptions): Promise<Reply> {
    const read = async (response: HttpResponse): Promise<Reply> => ({
      status: response.status,
      headers: headersForBrowser(response),
      body: await response.bytes(MAX_RESOURCE_BYTES),
    });
    return this.#client.fetch(address, read, options);
  }

  #downloadOnce(address: string, options: RequestOptions): Promise<Reply> {
    if (this.#cachedBytes > MAX_CACHE_BYTES) {
      this.#cache.clear();
      this.#cachedBytes = 0;
    }
    const reply = this.#download(address, options);
    this.#cache.set(address, reply);
    const forget = (): void => void this.#cache.delete(address);
    reply.then(({ status, body }) => {
      this.#cachedBytes += body.length;
      if (status !== 200) forget();
    }, forget);
    return reply;
  }
}
