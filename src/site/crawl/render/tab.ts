import type { Browser, CDPSession, Page, Request, Route } from "playwright-core";
import { Deadline } from "../../../http/deadline.js";
import { originOf } from "../../../protocol/url.js";

/** Chromium's memory grows with each page that a tab has shown. */
const MAX_USES = 100;
const RESET_TIMEOUT_MS = 5000;
/** What a tab keeps apart from its site's storage. */
const FORGET = 'if (window === top && origin !== "null") { sessionStorage.clear(); name = ""; }';

const refuse = (route: Route): Promise<void> => route.abort();

/** A tab with a context of its own. Opening one costs more than running a page, so it is emptied and used again. */
export class Tab {
  readonly page: Page;
  /** Answers the requests of the page that is being shown. */
  answer: (route: Route, request: Request) => Promise<void> = refuse;
  readonly #devTools: CDPSession;
  #uses = 0;

  static async open(browser: Browser, userAgent: string): Promise<Tab> {
    const context = await browser.newContext({ userAgent, serviceWorkers: "block", acceptDownloads: false });
    await context.addInitScript(FORGET);
    const page = await context.newPage();
    const tab = new Tab(page, await context.newCDPSession(page));
    // An answer fails if its page has gone meanwhile.
    await context.route("**/*", (route, request) => tab.answer(route, request).catch(() => {}));
    return tab;
  }

  private constructor(page: Page, devTools: CDPSession) {
    this.page = page;
    this.#devTools = devTools;
  }

  get isOpen(): boolean {
    return !this.page.isClosed();
  }

  /** Wipes what the page at `url` left, so that it cannot change the next. If false, the tab was closed instead. */
  async reset(url: string): Promise<boolean> {
    this.answer = refuse;
    const hasPopUps = this.page.context().pages().length > 1;
    const isReusable = ++this.#uses < MAX_USES && !hasPopUps && (await this.#wipe(originOf(url)));
    if (!isReusable) await this.close();
    return isReusable;
  }

  async close(): Promise<void> {
    // A context goes with its browser, if that has crashed.
    await this.page
      .context()
      .close()
      .catch(() => {});
  }

  async #wipe(origin: string): Promise<boolean> {
    const deadline = new Deadline(RESET_TIMEOUT_MS, () => new Error("The page would not be left."));
    try {
      await deadline.within(this.page.goto("about:blank"));
      await deadline.within(this.#devTools.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" }));
      await deadline.within(this.page.context().clearCookies());
      return true;
    } catch {
      return false;
    }
  }
}
