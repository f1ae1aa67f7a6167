import type { HttpClient, RequestOptions } from "../http/client.js";
import { describeStatus, isTransientStatus } from "../http/retry.js";
import { SitemapError } from "../protocol/error.js";
import { countOf, quote } from "../protocol/wording.js";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** A submission is rare and worth more patience than one page of a crawl. */
export const SERVICE_RETRIES = 3;

export const JSON_HEADERS = { "content-type": "application/json; charset=utf-8" };

export interface Reply {
  status: number;
  ok: boolean;
  /** Undefined unless the body is JSON. */
  json: unknown;
  retryAfterMs: number | undefined;
}

/** What went wrong, and the cure. */
export type Explanation = [message: string, hint: string];

/** Calls an engine's API. Redirects are not followed, since the request carries a secret. */
export function callService(client: HttpClient, url: string, options: RequestOptions = {}): Promise<Reply> {
  return client.fetch(
    url,
    async (response) => {
      const { status, ok, retryAfterMs } = response;
      return { status, ok, retryAfterMs, json: parseJson(await response.bytes(MAX_REPLY_BYTES)) };
    },
    { ...options, follow: false, retries: SERVICE_RETRIES },
  );
}

export function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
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

export function withoutSecret(text: string, secret: string): string {
  return text.replaceAll(secret, "***").replaceAll(encodeURIComponent(secret), "***");
}

/**
 * The error for a reply that is no success. `known` explains the engine's documented answers, and `said` is the
 * engine's own wording, already without secrets.
 */
export function rejection(engine: string, reply: Reply, known: Explanation | undefined, said?: string): SitemapError {
  const [message, hint] = known ?? explainStatus(engine, reply);
  const answer = describeStatus(reply.status) + (said === undefined ? "" : `: ${quote(said, 300)}`);
  return new SitemapError(isTransientStatus(reply.status) ? "network" : "refused", `${message} (${answer}).`, { hint });
}

function explainStatus(engine: string, { status, retryAfterMs }: Reply): Explanation {
  const when = retryAfterMs ? `in ${countOf(Math.ceil(retryAfterMs / 60_000), "minute")}` : "later";
  if (status === 429) return [`${engine} is getting too many requests`, `Submit again ${when}, and less often.`];
  if (isTransientStatus(status)) return [`${engine} has a fault of its own`, `Submit again ${when}.`];
  return [`${engine} gave an answer that its API does not have`, "Check the endpoint's address, and any proxy."];
}
