import { hashText } from "../../base/hash.js";
import { isChallenge } from "../../http/challenge.js";
import type { RequestHeaders } from "../../http/headers.js";
import type { HttpResponse } from "../../http/response.js";

/** What a page's reply said of itself, by which a later 304 is known to stand for the same reply. */
export interface Stamp {
  etag?: string;
  modified?: string;
  type?: string;
  /** A hash of each of `WATCHED` that it had. */
  headers: Record<string, string>;
}

/** These change a page's verdict without changing its ETag. */
const JUDGED = ["x-robots-tag", "link", "refresh"];
/** Owners set these in the same way, so a server that leaves them out of a 304 would leave out a new X-Robots-Tag too. */
const TELLTALE = ["x-frame-options", "x-content-type-options", "content-security-policy", "referrer-policy"];
const WATCHED = [...JUDGED, ...TELLTALE];
/** Nix, npm and container builds give every file one date before this, which no edit moves. */
const FIRST_REAL_DATE = Date.UTC(1995, 0);
/** Dates count whole seconds, so a page that is younger may change again under the same one. */
const SETTLED_MS = 2000;

/** nginx makes the ETag of a compressed reply weak, Apache and Caddy add the coding to it, and a 304 may have neither. */
const withoutCoding = (etag: string): string => etag.replace(/-(?:gzip|br|zstd|deflate)"$/, '"');
const coreOf = (etag: string): string => withoutCoding(etag).replace(/^W\//, "");

function watchedIn(response: HttpResponse): Stamp["headers"] {
  const hashes: Stamp["headers"] = {};
  for (const name of WATCHED) {
    if (response.headers[name] === undefined) continue;
    hashes[name] = JUDGED.includes(name) ? hashText(response.headerLines(name).join("\n")) : "";
  }
  return hashes;
}

/** Undefined if the reply may not be stored, or has no validator that would show its next change. */
export function stampOf(response: HttpResponse): Stamp | undefined {
  let [etag, modified] = [response.header("etag"), response.header("last-modified")];
  if (response.status !== 200 || !(etag || modified)) return undefined;
  if (/no-store/i.test(response.headerLines("cache-control").join())) return undefined;
  if (response.headerLines("vary").join().includes("*")) return undefined;
  const time = Date.parse(modified ?? "");
  const sent = Date.parse(response.header("date") ?? "") || Date.now();
  if (!(time >= FIRST_REAL_DATE && time <= sent - SETTLED_MS)) {
    // nginx, Apache and Express make the ETag of the file's size and date, where others hash its content.
    const isOfDate = time < FIRST_REAL_DATE ? /^(?:W\/)?"[\da-f]+-[\da-f]{1,14}[-"]/ : /^(?:W\/)?"[\da-f]{8}-[\da-f]+"/;
    if (modified && etag && isOfDate.test(etag)) etag = undefined;
    modified = undefined;
  }
  if (!etag && !modified) return undefined;
  return { etag, modified, type: response.header("content-type"), headers: watchedIn(response) };
}

export function conditionsOf({ etag, modified }: Stamp): RequestHeaders {
  const headers: RequestHeaders = {};
  // Apache does not know its own ETag again once it has added the coding.
  if (etag) headers["if-none-match"] = etag === withoutCoding(etag) ? etag : `${etag}, ${withoutCoding(etag)}`;
  if (modified) headers["if-modified-since"] = modified;
  return headers;
}

/** Whether a 304 stands for the stamped reply. It need not repeat a validator or the type, but must not contradict one. */
export function confirms(response: HttpResponse, stamp: Stamp): boolean {
  const [etag, modified] = [response.header("etag"), response.header("last-modified")];
  const type = response.header("content-type");
  if (isChallenge(response) || (type !== undefined && type !== stamp.type)) return false;
  // A file that was rolled back is "not modified since" too.
  const isSame = etag && stamp.etag ? coreOf(etag) === coreOf(stamp.etag) : !modified || modified === stamp.modified;
  const headers = watchedIn(response);
  return isSame && WATCHED.every((name) => headers[name] === stamp.headers[name]);
}

/** A header that a page has, and that the 304 for that page left out. */
export function omittedBy(notModified: HttpResponse, full: HttpResponse): string | undefined {
  return WATCHED.find((name) => full.headers[name] !== undefined && notModified.headers[name] === undefined);
}
