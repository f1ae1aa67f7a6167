import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { SitemapError } from "../base/error.js";
import { extended } from "../base/json.js";
import type { RunOptions } from "../base/progress.js";
import { countOf, quote } from "../base/wording.js";
import type { CrawlOptions } from "../options/common.js";
import { originOf, spellUrl, withoutFragment } from "../protocol/url.js";
import { Deadline } from "./deadline.js";
import { type Failure, RequestError, showUrl, toRequestError } from "./failure.js";
import { AddressGuard, type Resolver } from "./guard.js";
import { commonHeaders, defaultUserAgent, type RequestHeaders, targetHeaders } from "./headers.js";
import { requestLimits } from "./limits.js";
import { Overloads } from "./overloads.js";
import { HostPace, type Pace } from "./pace.js";
import { Reply } from "./reply.js";
import { type Hop, HttpResponse } from "./response.js";
import {
  backOffMs,
  DEFAULT_RETRIES,
  isOverload,
  isTransientFailure,
  isTransientStatus,
  MAX_RETRY_AFTER_MS,
} from "./retry.js";
import { openTransport, proxiesFromEnvironment } from "./transport.js";

/** As many as Google follows. */
export const MAX_REDIRECTS = 10;

/** A shorter wait needs no explaining. */
const LONG_WAIT_MS = 3000;

/** `onProgress` hears only of long waits that a server asks for. */
export interface ClientOptions extends CrawlOptions, RunOptions {
  resolver?: Resolver;
  /** Why an address must not be requested, if so. It is asked before each redirect too. */
  refusal?: (url: string) => Failure | undefined;
  /** Replaces or wraps the pace of each origin, to share it between machines. */
  pace?: (origin: string, local: Pace) => Pace;
}

export interface RequestOptions {
  method?: "GET" | "HEAD" | "POST" | "PUT" | "DELETE";
  /** By lower-case name. They do not follow a redirect to another origin. */
  headers?: RequestHeaders;
  body?: string | Uint8Array;
  /** Whether to follow redirects or hand them back. Default: follow for GET and HEAD. */
  follow?: boolean;
  /** Further attempts after a transient failure. When they run out, the last reply is handed back. */
  retries?: number;
}

interface FetchOptions<T> extends RequestOptions {
  /** Retries on what `read` gave, for services that report a passing failure in the body. */
  retryIf?: (value: T) => boolean;
}

const NOT_HTTP: Failure = { kind: "address", reason: "it is not an http(s) address", hint: "Correct the address." };

/**
 * Makes the requests for one target, the address that the user gave. Only the target's origin gets `header` and the
 * credentials in that address, and private addresses are refused unless the target is one. `close` it when done.
 */
export class HttpClient {
  readonly userAgent: string;
  /** Requests in flight to one host. */
  readonly concurrency: number;
  readonly #options: ClientOptions;
  readonly #timeout: number;
  readonly #origin: string;
  readonly #commonHeaders: RequestHeaders;
  readonly #targetHeaders: RequestHeaders;
  readonly #guard: AddressGuard;
  readonly #proxies = proxiesFromEnvironment();
  readonly #paces = new Map<string, Pace>();
  readonly #overloads: Overloads;
  readonly #admitted = new Set<string>();
  readonly #stopped = new AbortController();
  #transport: Promise<Dispatcher> | undefined;

  constructor(target: string, options: ClientOptions = {}) {
    const url = spellUrl(target) === undefined ? null : URL.parse(target);
    if (!url)
      throw new SitemapError("usage", `${quote(showUrl(target))} is not an http(s) address.`, {
        hint: "Give it in full, as in https://example.com/",
      });
    ({ concurrency: this.concurrency, timeout: this.#timeout } = requestLimits(options));
    this.userAgent = options.userAgent ?? defaultUserAgent();
    this.#options = options;
    this.#overloads = new Overloads(options);
    this.#origin = url.origin;
    this.#commonHeaders = commonHeaders(this.userAgent);
    this.#targetHeaders = { ...this.#commonHeaders, ...targetHeaders(url, options.header ?? []) };
    this.#guard = new AddressGuard(url.hostname, options.resolver);
    setMaxListeners(0, this.#stopped.signal);
    if (options.signal?.aborted) this.#stopped.abort(options.signal.reason);
    else options.signal?.addEventListener("abort", this.close);
  }

  /**
   * Requests `url` and gives what `read` makes of the reply, whatever its status. The request counts as in flight until
   * `read` ends, and what it leaves unread is discarded. If the body breaks off, `read` is called again with a new reply.
   */
  fetch<T>(url: string, read: (response: HttpResponse) => T | Promise<T>, options: FetchOptions<T> = {}): Promise<T> {
    return this.#follow(url, options, async (response) => {
      try {
        return await read(response);
      } finally {
        response.discard();
      }
    });
  }

  /**
   * Requests `url` for a body that is streamed at leisure: read it or `discard` it. The request counts as in flight only
   * until its headers arrive, and a body that breaks off is not fetched again.
   */
  open(url: string, options: RequestOptions = {}): Promise<HttpResponse> {
    return this.#follow(url, options, async (response) => response);
  }

  paceOf(origin: string): Pace {
    let pace = this.#paces.get(origin);
    if (!pace) {
      const local = new HostPace(this.concurrency, this.#options.rate);
      pace = this.#options.pace?.(origin, local) ?? local;
      this.#paces.set(origin, pace);
    }
    return pace;
  }

  /** Ends the connections, and any request still in flight. */
  readonly close = async (): Promise<void> => {
    this.#options.signal?.removeEventListener("abort", this.close);
    this.#stopped.abort(this.#options.signal?.reason);
    await (await this.#transport)?.destroy();
  };

  async #follow<T>(
    address: string,
    options: FetchOptions<T>,
    read: (response: HttpResponse) => Promise<T>,
  ): Promise<T> {
    const start = spellUrl(address);
    if (start === undefined) throw new RequestError(address, NOT_HTTP);
    const { method = "GET", follow = method === "GET" || method === "HEAD", body, retries } = options;
    const retryIf = (outcome: { value: T } | HttpResponse): boolean =>
      "value" in outcome && options.retryIf?.(outcome.value) === true;
    let url = withoutFragment(start);
    let hops: Hop[] = [];
    for (;;) {
      const refusal = this.#options.refusal?.(url);
      if (refusal) throw new RequestError(url, refusal);
      const headers = originOf(url) === originOf(start) ? options.headers : undefined;
      const own = { method, body, retries, retryIf, headers };
      const outcome = await this.#retry<{ value: T } | HttpResponse>(url, own, hops, async (response) =>
        follow && response.isRedirect ? response : { value: await read(response) },
      );
      if (!(outcome instanceof HttpResponse)) return outcome.value;
      outcome.discard();
      hops = [...hops, { url, status: outcome.status }];
      url = nextHop(start, outcome, hops);
    }
  }

  async #retry<T>(
    url: string,
    options: FetchOptions<T>,
    hops: Hop[],
    read: (response: HttpResponse) => Promise<T>,
  ): Promise<T> {
    const { signal } = this.#stopped;
    const pace = this.paceOf(originOf(url));
    try {
      for (let attempt = 1; ; attempt++) {
        const mayRetry = attempt <= (options.retries ?? DEFAULT_RETRIES);
        let asked: number | undefined;
        this.#overloads.admit(url);
        await pace.enter(signal);
        try {
          this.#overloads.admit(url);
          const response = await this.#send(url, options, hops);
          asked = response.retryAfterMs;
          const willWait = this.#adjustPace(pace, response, attempt);
          if (mayRetry && willWait && isTransientStatus(response.status)) response.discard();
          else {
            const value = await read(response);
            if (!(mayRetry && willWait && options.retryIf?.(value))) return value;
          }
        } catch (error) {
          if (!(mayRetry && error instanceof RequestError && isTransientFailure(error))) throw error;
        } finally {
          pace.leave();
        }
        await this.#waitToRetry(url, asked ?? backOffMs(attempt));
      }
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    }
  }

  /** Gives false if the reply is not worth waiting to ask again. */
  #adjustPace(pace: Pace, { url, status, retryAfterMs: asked = 0 }: HttpResponse, attempt: number): boolean {
    const willWait = asked <= MAX_RETRY_AFTER_MS;
    if (!isOverload(status)) {
      this.#overloads.noteNormal(url);
      pace.recover();
    } else if (this.#overloads.noteOverload(url, status)) {
      pace.forgive();
      return false;
    } else {
      // One page that always answers 503 says no more about its host the third time than the first.
      if (attempt === 1) pace.slowDown();
      if (asked > 0 && willWait) pace.pause(asked);
    }
    return willWait;
  }

  #waitToRetry(url: string, milliseconds: number): Promise<void> {
    const waitMs = Math.min(milliseconds, MAX_RETRY_AFTER_MS);
    if (waitMs >= LONG_WAIT_MS) {
      const detail = `${originOf(url)}, which asked for a pause of ${Math.ceil(waitMs / 1000)} seconds`;
      this.#options.onProgress?.({ stage: "wait", done: 0, detail });
    }
    return sleep(waitMs, undefined, { signal: this.#stopped.signal });
  }

  async #send(url: string, { method = "GET", headers, body }: RequestOptions, redirects: Hop[]): Promise<HttpResponse> {
    const { signal } = this.#stopped;
    signal.throwIfAborted();
    this.#transport ??= openTransport(this.#guard.lookup, this.#timeout * 1000, this.#proxies, signal);
    const transport = await this.#transport;
    const origin = originOf(url);
    const base = origin === this.#origin ? this.#targetHeaders : this.#commonHeaders;
    const reply = new Reply();
    const deadline = new Deadline(this.#timeout * 1000, () => {
      reply.drop();
      const reason = `it timed out after ${countOf(this.#timeout, "second")}`;
      return new RequestError(url, { kind: "timeout", reason, hint: "If the server is just slow, raise --timeout." });
    });
    const mayUseProxy = this.#proxies !== undefined;
    const explain = (error: unknown): unknown =>
      signal.aborted ? signal.reason : toRequestError(url, error, mayUseProxy);
    try {
      if (!this.#admitted.has(origin)) {
        await deadline.within(this.#guard.admit(new URL(origin).hostname, mayUseProxy));
        this.#admitted.add(origin);
      }
      const request = {
        origin,
        path: url.slice(origin.length),
        method,
        headers: headers ? extended(base, headers) : base,
        body,
      };
      transport.dispatch(request, reply);
      await deadline.within(reply.head());
      return new HttpResponse(reply, { url, redirects, deadline, explain });
    } catch (error) {
      throw explain(error);
    }
  }
}

function nextHop(start: string, { location }: HttpResponse, hops: Hop[]): string {
  const refuse = (reason: string): RequestError =>
    new RequestError(start, { kind: "redirects", reason, hint: "Correct the redirect on the server." });
  if (location === undefined) throw refuse("it redirects to something that is not an http(s) address");
  if (hops.some((hop) => hop.url === location)) throw refuse(`it redirects in a loop, back to ${showUrl(location)}`);
  if (hops.length > MAX_REDIRECTS) throw refuse(`it redirects more than ${MAX_REDIRECTS} times`);
  return location;
}

/** Runs `work` with a client for `target`, and closes the client after it. */
export async function withClient<T>(
  target: string,
  options: ClientOptions,
  work: (client: HttpClient) => Promise<T>,
): Promise<T> {
  const client = new HttpClient(target, options);
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}
