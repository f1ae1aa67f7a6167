import { redactUrl, withoutQuery } from "../base/address.js";
import { compact } from "../base/json.js";
import { isChallenge, isChallengePage } from "../http/challenge.js";
import { showUrl } from "../http/failure.js";
import { codingsOf } from "../http/inflate.js";
import type { HttpResponse } from "../http/response.js";
import { describeStatus } from "../http/retry.js";
import { type Arrival, type Delivery, describeRedirects } from "./arrival.js";
import type { ReadFault } from "./fault.js";
import { MAX_INFLATED_BYTES } from "./file.js";
import { type Obstacle, ReplyError } from "./reply-error.js";

export interface Download extends Delivery {
  /** After any redirects. */
  url: string;
  parts: Buffer[];
  /** What to report if the body turns out to be no sitemap. */
  standIn?: ReadFault;
}

const HEAD_SIZE = 64 * 1024;
const LOGIN_ADDRESS = /[/._-](?:log-?[io]n|sign[_-]?in|sso|saml|oauth2?|authorize|auth|password)(?:[/._-]|$)/i;
const PASSWORD_FIELD = /<input[^<>]{0,500}type=["']?password/i;

const HINTS: Record<Obstacle, string> = {
  challenge:
    "No crawler solves a challenge. Exempt robots.txt and the sitemaps from it. If only this program is stopped, try --as-googlebot, --user-agent or --header.",
  login: "Crawlers cannot log in. Make the sitemap public. To check a private site, send its login with --header.",
  refused:
    "A firewall or an access rule may refuse this program: try --as-googlebot, --user-agent or --header. Hosts such as S3 also answer 403 for a file that was not deployed.",
};

function arrivalOf(response: HttpResponse): Arrival {
  const { status, url, redirects, waitedMs } = response;
  return compact({
    status,
    url: redactUrl(url),
    redirects: redirects.map((hop) => ({ ...hop, url: redactUrl(hop.url) })),
    contentType: response.header("content-type"),
    ms: Math.round(waitedMs),
  });
}

/** The body of a sitemap's reply. Any other status than 2xx is thrown, with its cause. */
export async function downloadOf(url: string, response: HttpResponse): Promise<Download> {
  if (!response.ok) throw await failureOf(url, response);
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of response.chunks(Number.POSITIVE_INFINITY)) {
    parts.push(part);
    size += part.length;
    // The reader meets the limit in its turn, after the entries before it.
    if (size > MAX_INFLATED_BYTES) break;
  }
  const head = Buffer.concat(parts, Math.min(size, HEAD_SIZE)).toString("latin1");
  const fetch = arrivalOf(response);
  const gzipCodings = codingsOf(response.headerLines("content-encoding")).filter((coding) => coding === "gzip");
  return {
    url: response.url,
    parts,
    fetch,
    isGzippedAgain: gzipCodings.length + Number(head.startsWith("\x1f\x8b")) > 1,
    isNoindex: response.headerLines("x-robots-tag").some((line) => /\bnoindex\b/i.test(line)),
    standIn: obstacleOf(url, response, fetch, head)?.blockage ?? strayRedirect(fetch),
  };
}

async function failureOf(url: string, response: HttpResponse): Promise<ReplyError> {
  // The status is news enough, should the body break off.
  const body = await response.prefix(HEAD_SIZE).catch(() => undefined);
  const fetch = arrivalOf(response);
  const hint =
    response.status >= 500 ? "Look at the server's error log." : "Check the address, and that the file is deployed.";
  return (
    obstacleOf(url, response, fetch, body?.bytes.toString("latin1") ?? "") ??
    new ReplyError(url, fetch, { reason: describeAnswer(fetch), hint, obstacle: undefined })
  );
}

function describeAnswer(fetch: Arrival): string {
  const way = fetch.redirects.length > 0 ? `it ${describeRedirects(fetch)}, which` : "it";
  return `${way} answered ${describeStatus(fetch.status)}`;
}

/** The firewall or login that gave this reply, if one did. */
function obstacleOf(url: string, response: HttpResponse, fetch: Arrival, head: string): ReplyError | undefined {
  const blocked = (obstacle: Obstacle, reason: string): ReplyError =>
    new ReplyError(url, fetch, { reason, hint: HINTS[obstacle], obstacle });
  if (isChallenge(response) || isChallengePage(head)) {
    return blocked("challenge", `${describeAnswer(fetch)} with a firewall's challenge`);
  }
  if (response.status === 401) return blocked("login", `${describeAnswer(fetch)}, and asks for a login`);
  if (response.status === 403) return blocked("refused", describeAnswer(fetch));
  if (!response.ok || fetch.redirects.length === 0) return undefined;
  // A login service puts into the query what changes with each request.
  const end = withoutQuery(fetch.url);
  // A home page may have a login form in its corner.
  const isLogin = LOGIN_ADDRESS.test(end) || (PASSWORD_FIELD.test(head) && URL.parse(end)?.pathname !== "/");
  return isLogin
    ? blocked("login", `it ${describeRedirects({ ...fetch, url: showUrl(end) })}, a login page`)
    : undefined;
}

function strayRedirect(fetch: Arrival): ReadFault | undefined {
  if (fetch.redirects.length === 0 || !/^text\/html/i.test(fetch.contentType ?? "")) return undefined;
  return {
    rule: "not-a-sitemap",
    target: withoutQuery(fetch.url),
    message: `It ${describeRedirects(fetch)}, which is an HTML page, not a sitemap.`,
    hint: "Deploy the file, or exempt it from the redirect, such as one that chooses a language.",
  };
}
