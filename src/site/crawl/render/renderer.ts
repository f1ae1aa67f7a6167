import { availableParallelism } from "node:os";
import type { Browser } from "playwright-core";
import { describeCause } from "../../../base/error.js";
import { printable } from "../../../base/wording.js";
import type { HttpClient } from "../../../http/client.js";
import { RequestError } from "../../../http/failure.js";
import { requestLimits } from "../../../http/limits.js";
import { HostPace } from "../../../http/pace.js";
import type { HttpResponse } from "../../../http/response.js";
import type { CrawlSettings } from "../job.js";
import { launchBrowser } from "./browser.js";
import { PageLoad, type Rendered } from "./page-load.js";
import { Resources } from "./resources.js";
import { Tab } from "./tab.js";

interface Renderer {
  /** Runs a page that has been fetched. Throws a `RequestError` if it cannot be run to its end. */
  render(response: HttpResponse, body: Buffer): Promise<Rendered>;
  close(): Promise<void>;
}

/** Every request is answered through our own client, so the browser needs no network. This also stops its preconnects. */
const NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"];

/** Starts Chromium for one crawl. */
export async function openRenderer(settings: CrawlSettings, client: HttpClient, program?: string): Promise<Renderer> {
  let browser: Promise<Browser> = Promise.resolve(await launchBrowser(program, NO_NETWORK));
  const resources = new Resources(settings, client);
  const slots = new HostPace(Math.min(client.concurrency, availableParallelism() * 2));
  const idle: Tab[] = [];
  const closed = new AbortController();
  const { timeout } = requestLimits(settings);

  async function takeTab(): Promise<Tab> {
    for (let tab = idle.pop(); tab; tab = idle.pop()) if (tab.isOpen) return tab;
    // A browser that has crashed is replaced.
    browser = browser.then((last) =>
      last.isConnected() || closed.signal.aborted ? last : launchBrowser(program, NO_NETWORK),
    );
    return Tab.open(await browser, client.userAgent);
  }

  return {
    async render(response, body): Promise<Rendered> {
      await slots.enter(closed.signal);
      let tab: Tab | undefined;
      try {
        tab = await takeTab();
        const rendered = await new PageLoad(tab, resources, timeout).run(response, body);
        if (await tab.reset(response.url)) idle.push(tab);
        return rendered;
      } catch (error) {
        await tab?.close();
        if (error instanceof RequestError) throw error;
        const reason = `the browser failed on it (${printable(describeCause(error).split("\n", 1)[0] ?? "")})`;
        throw new RequestError(response.url, { kind: "connection", reason, hint: "Try a lower --concurrency." });
      } finally {
        slots.leave();
      }
    },
    async close(): Promise<void> {
      closed.abort();
      await (await browser.catch(() => undefined))?.close();
    },
  };
}
