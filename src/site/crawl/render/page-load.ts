import { setTimeout as sleep } from "node:timers/promises";
import type { Request, Route } from "playwright-core";
import { decodeHtml } from "../../../base/decode.js";
import { countOf } from "../../../base/wording.js";
import { Deadline } from "../../../http/deadline.js";
import { RequestError, showUrl } from "../../../http/failure.js";
import type { HttpResponse } from "../../../http/response.js";
import { describeStatus, isTransientStatus } from "../../../http/retry.js";
import { spellUrl, withoutFragment } from "../../../protocol/url.js";
import { headersForBrowser, type Resources } from "./resources.js";
import type { Tab } from "./tab.js";

export interface Rendered {
  html: string;
  /** Where the page's scripts went, if they left its address. */
  movedTo?: string;
  /** What it needed from its own site and did not get, for a passing reason. */
  lacks?: string;
}

/** A page is ready once it has neither asked for anything nor changed for this long. */
const QUIET_MS = 500;
const POLL_MS = 100;
/** A page that polls or animates is never quiet, and is read after this many looks with no request pending. */
const MAX_LOOKS = 40;
const NOT_CONTENT = new Set(["image", "media", "font", "eventsource", "manifest", "ping", "texttrack"]);
/** Its size, or -1 while it is still loading. */
const STATE = 'document.readyState === "complete" ? document.documentElement.outerHTML.length : -1';

/** Runs one page that has already been fetched. */
export class PageLoad {
  readonly #tab: Tab;
  readonly #resources: Resources;
  readonly #timeout: number;
  readonly #pending = new Set<Request>();
  #lastActive = 0;
  #leftFor: string | undefined;
  #lacks: string | undefined;

  constructor(tab: Tab, resources: Resources, timeout: number) {
    this.#tab = tab;
    this.#resources = resources;
    this.#timeout = timeout;
  }

  async run(response: HttpResponse, body: Buffer): Promise<Rendered> {
    const { page } = this.#tab;
    const type = response.header("content-type");
    const headers = { ...headersForBrowser(response), "content-type": "text/html; charset=utf-8" };
    const document = { headers, body: await decodeHtml(body, type) };
    let served = false;
    this.#tab.answer = (route, request): Promise<void> => {
      const isOwn = request.isNavigationRequest() && !this.#isInFrame(request);
      if (isOwn && served) this.#leftFor ??= request.url();
      const answered = isOwn && !served ? route.fulfill(document) : this.#answer(route, request);
      served ||= isOwn;
      return answered;
    };
    await this.#unlessHung(response, page.goto(response.url, { waitUntil: "commit", timeout: 0 }));
    await this.#settle(response);

    const html = await this.#unlessHung(response, page.content());
    const address = withoutFragment(spellUrl(this.#leftFor ?? page.url()) ?? response.url);
    const late = [...this.#pending].find((request) => this.#resources.isOwn(request));
    const lacks = this.#lacks ?? (late && `it was still waiting for ${showUrl(late.url())}`);
    return { html, movedTo: address === response.url ? undefined : address, lacks };
  }

  #isInFrame(request: Request): boolean {
    try {
      return request.frame() !== this.#tab.page.mainFrame();
    } catch {
      // A pop-up's first request has no frame yet.
      return true;
    }
  }

  async #answer(route: Route, request: Request): Promise<void> {
    // 204 leaves a page or frame as it is.
    if (request.isNavigationRequest()) return route.fulfill({ status: 204 });
    if (NOT_CONTENT.has(request.resourceType())) return route.abort();
    const lack = (reason: string): void => {
      if (this.#resources.isOwn(request)) this.#lacks ??= `it needs ${showUrl(request.url())}, but ${reason}`;
    };
    this.#pending.add(request);
    try {
      const reply = await this.#resources.fetch(request);
      if (reply && isTransientStatus(reply.status)) lack(`that answers ${describeStatus(reply.status)}`);
      await (reply ? route.fulfill(reply) : route.abort());
    } catch (error) {
      if (error instanceof RequestError) lack(error.reason);
      await route.abort();
    } finally {
      this.#pending.delete(request);
      this.#lastActive = performance.now();
    }
  }

  async #settle(response: HttpResponse): Promise<void> {
    const end = performance.now() + this.#timeout * 1000;
    let state: unknown;
    for (let looks = 0; this.#leftFor === undefined && looks < MAX_LOOKS; await sleep(POLL_MS)) {
      const before = state;
      state = await this.#unlessHung(response, this.#tab.page.evaluate(STATE));
      const time = performance.now();
      if (time >= end) return;
      if (state !== before) this.#lastActive = time;
      if (this.#pending.size > 0 || state === -1) continue;
      if (time - this.#lastActive >= QUIET_MS) return;
      looks++;
    }
  }

  /** A script that loops for ever leaves the page unable to answer. */
  #unlessHung<T>({ url }: HttpResponse, answer: Promise<T>): Promise<T> {
    const reason = `its scripts were still running after ${countOf(this.#timeout, "second")}`;
    const hung = (): Error =>
      new RequestError(url, { kind: "timeout", reason, hint: "If it is just slow, raise --timeout." });
    return new Deadline(this.#timeout * 1000, hung).within(answer);
  }
}
