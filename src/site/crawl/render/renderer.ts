import { availableParallelism } from "node:os";
import type { Browser, BrowserContext } from "playwright-core";
import type { HttpClient } from "../../../http/client.js";
import { RequestError } from "../../../http/failure.js";
import { requestLimits } from "../../../http/options.js";
import { HostPace } from "../../../http/pace.js";
import type { HttpResponse } from "../../../http/response.js";
import { describeCause } from "../../../protocol/error.js";
import { printable } from "../../../protocol/wording.js";
import type { CrawlSettings } from "../job.js";
import { launchBrowser } from "./browser.js";
import { Resources } from "./resources.js";
import { type Rendered, Tab } from "./tab.js";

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
  const tabs = new HostPace(Math.min(client.concurrency, availableParallelism() * 2));
  const closed = new AbortController();
  const { timeout } = requestLimits(settings);

  /** Each page has a context of its own, so that what one stores cannot change the next. */
  async function newContext(): Promise<BrowserContext> {
    browser = browser.then((last) =>
      last.isConnected() || closed.signal.aborted ? last : launchBrowser(program, NO_NETWORK),
    );
    return (await browser).newContext({ userAgent: client.userAgent, serviceWorkers: "block", acceptDownloads: false });
  }

  return {
    async render(response, body): Promise<Rendered> {
      await tabs.enter(closed.signal);
      const context = newContext();
      try {
        const page = await (await context).newPage();
        return await new Tab(page, resources, timeout).run(response, body);
      } catch (error) {
        if (error instanceof RequestError) throw error;
        const reason = `the browser failed on it (${printable(describeCause(error).split("\n", 1)[0] ?? "")})`;
        throw new RequestError(response.url, { kind: "connection", reason, hint: "Try a lower --concurrency." });
      } finally {
        // A context goes with its browser, if that has crashed.
        await context.then((open) => open.close()).catch(() => {});
        tabs.leave();
      }
    },
    async close(): Promise<void> {
      closed.abort();
      await (await browser.catch(() => undefined))?.close();
    },
  };
}
