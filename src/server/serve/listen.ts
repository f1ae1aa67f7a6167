import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { describeCause, SitemapError, systemCode } from "../../base/error.js";
import { toNodeHandler } from "../node.js";
import type { SitemapHandler } from "../respond.js";

export interface Listener {
  origin: string;
  /** Takes no new request, and resolves when those under way have their answers. */
  drain(): Promise<void>;
}

/** Longer than the 60 s for which common proxies keep a connection, or they would reuse one as it closes. */
const KEEP_ALIVE_MS = 65_000;
/** Within the time that an interrupted command gets, so that the store is still closed properly. */
const DRAIN_MS = 8000;
const SWEEP_MS = 50;

const CAUSES: Record<string, string> = {
  EADDRINUSE: "the port is in use",
  EADDRNOTAVAIL: "this machine has no such address",
  ENOTFOUND: "no such host",
};

export async function listen(handler: SitemapHandler, host: string, port: number): Promise<Listener> {
  const answer = toNodeHandler(handler);
  let draining = false;
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    if (draining) response.setHeader("connection", "close");
    void answer(request, response);
  });
  const hostname = host.includes(":") ? `[${host}]` : host;
  await once(server.listen(port, host), "listening").catch((cause) => {
    const reason = CAUSES[systemCode(cause) ?? ""] ?? describeCause(cause);
    const hint = "Choose another with --port or --host.";
    throw new SitemapError("network", `Cannot listen on ${hostname}:${port}: ${reason}.`, { hint, cause });
  });

  async function drain(): Promise<void> {
    draining = true;
    // A connection that was busy would stay open after its answer.
    const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS);
    const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await once(server.close(), "close");
    clearInterval(sweep);
    clearTimeout(deadline);
  }
  return { origin: `http://${hostname}:${(server.address() as AddressInfo).port}`, drain };
}
