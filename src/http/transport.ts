import { type LookupFunction, Socket } from "node:net";
import type { buildConnector, Dispatcher } from "undici";
import { SitemapError } from "../base/error.js";

const MAX_HEADER_BYTES = 64 * 1024;

export interface Proxies {
  httpProxy: string;
  httpsProxy: string;
}

/** The proxies that the environment names, or undefined if it names none. */
export function proxiesFromEnvironment(): Proxies | undefined {
  const [httpProxy, httpsProxy] = [proxyIn("HTTP_PROXY"), proxyIn("HTTPS_PROXY")];
  return httpProxy || httpsProxy ? { httpProxy, httpsProxy } : undefined;
}

function proxyIn(variable: string): string {
  const value = (process.env[variable.toLowerCase()] || process.env[variable] || "").trim();
  const address = value === "" || value.includes("://") ? value : `http://${value}`;
  if (address === "" || /^(?:https?|socks5?):$/.test(URL.parse(address)?.protocol ?? "")) return address;
  // The value may hold a password, so it is not shown.
  throw new SitemapError("usage", `${variable} is not the address of a proxy.`, {
    hint: "Set it to an address such as http://proxy.example.com:3128, or unset it.",
  });
}

/** Loads undici and makes the connection pools. */
export async function openTransport(
  lookup: LookupFunction,
  timeoutMs: number,
  proxies: Proxies | undefined,
  signal: AbortSignal,
): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent, buildConnector } = await import("undici");
  // undici's parser soon grows its memory, which detaches a buffer. The first time that happens, V8 throws away all the
  // code that it has optimised, so let it happen now.
  const spare = new ArrayBuffer(1);
  structuredClone(spare, { transfer: [spare] });
  // Verification is stated outright, because its default gives way to NODE_TLS_REJECT_UNAUTHORIZED.
  const tls = { rejectUnauthorized: true, timeout: timeoutMs };
  const options = {
    connect: endingOnAbort(buildConnector({ ...tls, lookup }), signal),
    // Each request has one deadline of its own in place of these.
    headersTimeout: 0,
    bodyTimeout: 0,
    maxHeaderSize: MAX_HEADER_BYTES,
  };
  // Many proxies allow a tunnel only to port 443, so plain HTTP is forwarded.
  return proxies
    ? new EnvHttpProxyAgent({ ...options, ...proxies, proxyTls: tls, requestTls: tls, proxyTunnel: false })
    : new Agent(options);
}

/**
 * undici leaves a socket that is still connecting to hold the process open.
 * A socket's own `signal` option would not do: Node 20 keeps its listener after the socket has closed.
 */
function endingOnAbort(connect: buildConnector.connector, signal: AbortSignal): buildConnector.connector {
  return (address, callback) => {
    const end = (): void => void (socket instanceof Socket && socket.destroy(new Error("The client was closed.")));
    const socket: unknown = connect(address, (...outcome) => {
      signal.removeEventListener("abort", end);
      callback(...outcome);
    });
    signal.addEventListener("abort", end);
  };
}
