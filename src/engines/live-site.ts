import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { SitemapError } from "../base/error.js";
import { countOf } from "../base/wording.js";
import { type HttpClient, withClient } from "../http/client.js";
import { RequestError } from "../http/failure.js";
import { describeStatus } from "../http/retry.js";
import type { CrawlOptions } from "../options/common.js";
import type { SubmitOptions } from "../options/submit.js";
import { MAX_BYTES } from "../protocol/limits.js";
import { originOf } from "../protocol/url.js";
import { keyFileName } from "../publish/indexnow-key.js";
import type { LastBuild } from "./last-build.js";

const DEFAULT_WAIT_SECONDS = 600;
const FIRST_POLL_MS = 500;
const MAX_POLL_MS = 15_000;
/** Room for a host that reformats a full file. */
const MAX_LIVE_BYTES = 2 * MAX_BYTES;

/** A file that must be served before an engine is told to come. */
interface Expected {
  url: string;
  /** As messages call it. */
  name: string;
  /** Why the live bytes are not the right ones, if they are not. */
  fault(live: Buffer): string | undefined;
  hint: string;
}

/** Checks that a deploy has reached the site, and waits for it if asked to. All checks share one deadline. */
export class LiveSite {
  readonly #options: SubmitOptions;
  readonly #waitSeconds: number;
  readonly #deadline: number;
  #sitemap: Promise<void> | undefined;

  constructor(options: SubmitOptions) {
    this.#options = options;
    this.#waitSeconds = options.wait === true ? DEFAULT_WAIT_SECONDS : options.wait || 0;
    this.#deadline = performance.now() + this.#waitSeconds * 1000;
  }

  /** `folder` is the address under which the key must be proved. */
  expectKeyFile(folder: string, key: string, home: string): Promise<void> {
    const file: Expected = {
      url: folder + keyFileName(key),
      name: `IndexNow key file ${folder}${keyFileName("<INDEXNOW_KEY>")}`,
      fault: (live) =>
        new TextDecoder().decode(live).trim() === key ? undefined : "it holds something other than the key",
      hint: "Build with INDEXNOW_KEY set, and deploy the key file with the sitemap.",
    };
    return this.#withClient(file.url, home, (client) => this.#poll(client, file));
  }

  /** Every file is compared, since an index stays the same when a URL without a date is added below it. */
  expectSitemap({ site, sitemap, files, layout, output }: LastBuild): Promise<void> {
    this.#sitemap ??= this.#withClient(sitemap, site.base, async (client) => {
      if (files.length === 0) {
        const hint = "Deploy it, or check --site and --name.";
        await this.#poll(client, { url: sitemap, name: `sitemap ${sitemap}`, fault: () => undefined, hint });
      }
      for (const path of files) {
        const [url, built] = [layout.urlOf(path), await output.read(path)];
        const fault = (live: Buffer): string | undefined =>
          !built || isSameSitemap(live, built) ? undefined : "it differs from the one that was built";
        const hint = "Deploy this build, and clear any cache in front of the site. --force submits regardless.";
        await this.#poll(client, { url, name: `sitemap ${url}`, fault, hint });
      }
    });
    return this.#sitemap;
  }

  /** The user's headers are for the `home` site alone, and not for another host that serves its files. */
  crawlFor(url: string, home: string): CrawlOptions {
    const { crawl } = this.#options;
    return { ...crawl, header: originOf(url) === originOf(home) ? crawl?.header : [] };
  }

  #withClient(url: string, home: string, work: (client: HttpClient) => Promise<void>): Promise<void> {
    return withClient(url, { ...this.crawlFor(url, home), signal: this.#options.signal }, work);
  }

  async #poll(client: HttpClient, file: Expected): Promise<void> {
    const { signal, onProgress } = this.#options;
    for (let pauseMs = FIRST_POLL_MS; ; pauseMs = Math.min(pauseMs * 2, MAX_POLL_MS)) {
      const fault = await faultOf(client, file);
      if (fault === undefined) return;
      const leftMs = this.#deadline - performance.now();
      if (leftMs <= 0) throw this.#notLive(file, fault);
      onProgress?.({ stage: "wait", done: 0, detail: `the ${file.name}` });
      await sleep(Math.min(pauseMs, Math.ceil(leftMs)), undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }

  #notLive({ name, hint }: Expected, fault: string | RequestError): SitemapError {
    const after = this.#waitSeconds > 0 ? ` after ${countOf(this.#waitSeconds, "second")}` : "";
    const start = `The ${name} is not live${after}`;
    if (fault instanceof RequestError)
      return new SitemapError("network", `${start}: ${fault.reason}.`, { hint: fault.hint });
    return new SitemapError("refused", `${start}: ${fault}.`, {
      hint: after ? hint : `${hint} --wait waits for a deploy in progress.`,
    });
  }
}

async function faultOf(client: HttpClient, { url, fault }: Expected): Promise<string | RequestError | undefined> {
  try {
    return await client.fetch(url, async (response) => {
      if (response.status === 200) return fault(await response.bytes(MAX_LIVE_BYTES));
      const isRefused = response.status === 401 || response.status === 403;
      return `it answers ${describeStatus(response.status)}${isRefused ? ", so a firewall or login may be hiding it" : ""}`;
    });
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

/** Hosts minify XML, change line ends and inflate `.gz` files, and none of that makes another sitemap. */
function isSameSitemap(live: Buffer, built: Uint8Array): boolean {
  return live.equals(built) || essence(live) === essence(Buffer.from(built));
}

function essence(bytes: Buffer): string {
  return inflated(bytes)
    .toString("latin1")
    .replace(/^\xef\xbb\xbf|<!--[^<>]*-->|[ \t\r\n]+/g, "");
}

function inflated(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_LIVE_BYTES });
  } catch {
    // It is not gzip, or so damaged that it will differ anyway.
    return bytes;
  }
}
