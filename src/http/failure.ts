import { redactUrl } from "../base/address.js";
import { describeCause, SitemapError, systemCode } from "../base/error.js";
import { printable, quote } from "../base/wording.js";

export type FailureKind =
  | "timeout"
  | "connection"
  | "dns"
  | "tls"
  | "proxy"
  | "address"
  | "private"
  | "redirects"
  | "encoding"
  | "status"
  | "too-large";

export interface Failure {
  kind: FailureKind;
  /** Words that fit after a colon, without the URL. */
  reason: string;
  hint: string;
  /** A server answered for a site that is to be crawled, but not as that site. */
  isOutage?: boolean;
}

/** A request that gave no usable reply. A reply with any status is not a failure. */
export class RequestError extends SitemapError implements Failure {
  readonly kind: FailureKind;
  readonly reason: string;
  declare readonly hint: string;
  readonly isOutage: boolean | undefined;

  constructor(url: string, { kind, reason, hint, isOutage }: Failure, cause?: unknown) {
    super(kind === "too-large" ? "limit" : "network", `Could not fetch ${showUrl(url)}: ${reason}.`, { hint, cause });
    this.kind = kind;
    this.reason = reason;
    this.isOutage = isOutage;
  }
}

/** A URL as messages give it: short, printable and without secrets. */
export function showUrl(url: string): string {
  return quote(redactUrl(url), 300).slice(1, -1);
}

export const PRIVATE_ADDRESS: Failure = {
  kind: "private",
  reason: "it leads to a private, loopback or link-local address, and the target is not one",
  hint: "If you trust that address, name it as the target yourself.",
};

const IS_IT_UP = "Check the address and port, and that the server is running.";
const TRY_LATER = "Try again later. If the server is overloaded, lower --concurrency or set --rate.";
const OWN_AUTHORITY =
  "The server must send its whole chain. For a private authority, name its certificate in NODE_EXTRA_CA_CERTS.";
const RENEW = "Search engines will refuse it too: correct the server's certificate.";

const BY_CODE: [code: RegExp, kind: FailureKind, reason: string, hint: string][] = [
  [/^(?:ENOTFOUND|ENODATA)$/, "dns", "no host of that name was found", "Check the spelling of the host name."],
  [/^EAI_/, "connection", "the host name could not be looked up", "Check the network, or set HTTPS_PROXY."],
  [/^ECONNREFUSED$/, "connection", "the connection was refused", IS_IT_UP],
  [/^(?:E(?:HOST|NET)(?:UNREACH|DOWN)|EADDRNOTAVAIL)$/, "connection", "there is no route to the host", IS_IT_UP],
  [/^(?:ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/, "timeout", "connecting timed out", IS_IT_UP],
  [
    /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/,
    "connection",
    "the server closed the connection before the reply was complete",
    TRY_LATER,
  ],
  [/^CERT_HAS_EXPIRED$/, "tls", "its TLS certificate has expired", RENEW],
  [/^ERR_TLS_CERT_ALTNAME_INVALID$/, "tls", "its TLS certificate is for another host", RENEW],
  [/CERT|^UNABLE_TO_/, "tls", "its TLS certificate is not trusted", OWN_AUTHORITY],
  [/^(?:ERR_SSL_|EPROTO$)/, "tls", "the TLS handshake failed", "If the server speaks plain HTTP, use http://."],
  [/^UND_ERR_PRX/, "proxy", "the proxy could not be used", "Check HTTP_PROXY, HTTPS_PROXY and NO_PROXY."],
  [/^UND_ERR_HEADERS_OVERFLOW$/, "encoding", "the reply's headers are too large", "Check what the server sends."],
  [/^(?:Z_|ERR__ERROR_|ERR_BROTLI)/, "encoding", "its compressed body is damaged", "Check the server's compression."],
];

/** Puts what the network stack threw into plain words. */
export function toRequestError(url: string, error: unknown, mayUseProxy: boolean): RequestError {
  if (error instanceof RequestError) return error;
  const failure = failureOf(error);
  const mayBeProxy = mayUseProxy && ["connection", "dns", "timeout"].includes(failure.kind);
  const hint = mayBeProxy
    ? `${failure.hint} The fault may lie with the proxy in HTTP_PROXY or HTTPS_PROXY.`
    : failure.hint;
  return new RequestError(url, { ...failure, hint }, error);
}

function failureOf(error: unknown): Failure {
  const code = systemCode(error) ?? "";
  if (code === PRIVATE_ADDRESS.kind) return PRIVATE_ADDRESS;
  const known = BY_CODE.find(([pattern]) => pattern.test(code));
  if (known) return { kind: known[1], reason: known[2], hint: known[3] };
  const message = describeCause(error);
  const proxyStatus = /^Proxy .*\((\d+)\)/.exec(message)?.[1];
  if (proxyStatus) {
    const hint = "Check the address and password in HTTP_PROXY or HTTPS_PROXY, or add the host to NO_PROXY.";
    return { kind: "proxy", reason: `the proxy answered ${proxyStatus}`, hint };
  }
  if (error instanceof Error && error.name === "HTTPParserError")
    return { kind: "encoding", reason: "the reply is not valid HTTP", hint: "Check the scheme and the port." };
  return { kind: "connection", reason: printable(message), hint: TRY_LATER };
}
