import { SitemapError } from "../base/error.js";
import { tryJson } from "../base/json.js";
import { countOf, quote } from "../base/wording.js";
import type { HttpClient, RequestOptions } from "../http/client.js";
import type { HttpResponse } from "../http/response.js";
import { describeStatus, isTransientStatus } from "../http/retry.js";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** A submission is rare and worth more patience than one page of a crawl. */
const RETRIES = 3;
const WEB_PAGE = /<!doctype html|<html\b/i;

export const JSON_HEADERS = { "content-type": "application/json; charset=utf-8" };

export interface Reply {
  status: number;
  ok: boolean;
  /** Undefined unless the body is JSON. */
  json: unknown;
  retryAfterMs: number | undefined;
  /** Whether a later try may succeed. */
  transient: boolean;
}

/** What went wrong, and the cure. */
export type Explanation = [message: string, hint: string];

/**
 * Calls an engine's API. Redirects are not followed, since the request carries a secret.
 * `isTransient` recognises the passing failures that an engine reports under a status of 4xx.
 */
export function callService(
  client: HttpClient,
  url: string,
  options: RequestOptions,
  isTransient: (reply: Reply) => boolean = () => false,
): Promise<Reply> {
  async function read(response: HttpResponse): Promise<Reply> {
    const { status, retryAfterMs } = response;
    const body = await response.bytes(MAX_REPLY_BYTES);
    // A mistyped endpoint or a proxy's login page answers 200 too, and the changes would count as sent.
    const ok = response.ok && !WEB_PAGE.test(body.toString("utf8", 0, 1024));
    const reply = { status, ok, retryAfterMs, json: jsonIn(body), transient: isTransientStatus(status) };
    return isTransient(reply) ? { ...reply, transient: true } : reply;
  }
  const { retries = RETRIES } = options;
  return client.fetch(url, read, { ...options, follow: false, retries, retryIf: (reply) => reply.transient });
}

export function jsonIn(bytes: Uint8Array): unknown {
  return tryJson(new TextDecoder().decode(bytes));
}

/** The value at a path in JSON of unknown shape. */
export function valueAt(json: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined), json);
}

export function textAt(json: unknown, ...path: (string | number)[]): string | undefined {
  const value = valueAt(json, ...path);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function listAt(json: unknown, ...path: string[]): unknown[] {
  const value = valueAt(json, ...path);
  return Array.isArray(value) ? value : [];
}

/**
 * The error for a reply that is no success. `known` explains one of the engine's documented answers.
 * `said` is the engine's own wording, which may echo the request's `secret`.
 */
export function rejection(
  engine: string,
  reply: Reply,
  known: Explanation | undefined,
  { said, secret }: { said: string | undefined; secret: string },
): SitemapError {
  const [message, hint] = known ?? explainStatus(engine, reply);
  const safe = said?.replaceAll(secret, "***").replaceAll(encodeURIComponent(secret), "***");
  const answer = describeStatus(reply.status) + (safe === undefined ? "" : `: ${quote(safe, 300)}`);
  return new SitemapError(reply.transient ? "network" : "refused", `${message} (${answer}).`, { hint });
}

function explainStatus(engine: string, { status, retryAfterMs }: Reply): Explanation {
  const when = retryAfterMs ? `in ${countOf(Math.ceil(retryAfterMs / 60_000), "minute")}` : "later";
  if (status === 429) return [`${engine} is getting too many requests`, `Try again ${when}, and less often.`];
  if (isTransientStatus(status)) return [`${engine} has a fault of its own`, `Try again ${when}.`];
  return [`${engine} gave an answer that its API does not have`, "Check the endpoint's address, and any proxy."];
}
