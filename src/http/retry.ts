import { STATUS_CODES } from "node:http";
import type { RequestError } from "./failure.js";

export const DEFAULT_RETRIES = 2;
const FIRST_BACK_OFF_MS = 250;
/** A server that asks for a longer wait gets no second request: its reply is handed to the caller. */
export const MAX_RETRY_AFTER_MS = 120_000;

/** Whether the same request may well succeed later. */
export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);
}

export function isTransientFailure({ kind }: RequestError): boolean {
  return kind === "timeout" || kind === "connection";
}

/** Whether the server is asking for fewer requests. */
export function isOverload(status: number): boolean {
  return status === 429 || status === 503;
}

/** `404 Not Found`. The server's own phrase is not shown, since it can be anything. */
export function describeStatus(status: number): string {
  return `${status} ${STATUS_CODES[status] ?? ""}`.trim();
}

/** The wait that a `Retry-After` header asks for. A date is held against the server's own clock where it gives one. */
export function retryAfterMs(retryAfter: string | undefined, date: string | undefined): number | undefined {
  if (retryAfter === undefined) return undefined;
  if (/^\s*\d+(?:\.\d+)?\s*$/.test(retryAfter)) return Number(retryAfter) * 1000;
  const time = /[a-z]{3}/i.test(retryAfter) ? Date.parse(retryAfter) : Number.NaN;
  return Number.isNaN(time) ? undefined : Math.max(0, time - (Date.parse(date ?? "") || Date.now()));
}

/** The wait after `failures` failed attempts. Jitter keeps parallel requests from coming back together. */
export function backOffMs(failures: number): number {
  return FIRST_BACK_OFF_MS * 2 ** (failures - 1) * (1 + Math.random() / 2);
}
