import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { SitemapHandler } from "./respond.js";

/** A listener for node:http, which is also middleware for Express and Connect. */
export type NodeHandler = (request: IncomingMessage, response: ServerResponse, next?: () => void) => Promise<void>;

const ADAPTER_OPTIONS = {
  overrideGlobalObjects: false,
  // HTTP/1.0 requests may have no Host, and nothing is taken from it anyway.
  hostname: "localhost",
  // Node discards an unread body by itself. The adapter would cut off a slow client before it reads its answer.
  autoCleanupIncoming: false,
};

/**
 * Adapts a handler to node:http or Express. As middleware, it passes on every request that is not for the sitemap.
 *
 * @example
 * app.use(toNodeHandler(sitemapHandler({ site, entries })));
 */
export function toNodeHandler(handler: SitemapHandler): NodeHandler {
  const alone = getRequestListener((request) => handler(request), ADAPTER_OPTIONS);
  return async (incoming, outgoing, next) => {
    if (!next) return alone(incoming, outgoing);
    if (incoming.method !== "GET" && incoming.method !== "HEAD") return next();
    let answered = false;
    const answer = async (request: Request): Promise<Response> => {
      const response = await handler(request);
      answered = response.status !== 404;
      return answered ? response : RESPONSE_ALREADY_SENT;
    };
    // A request that the adapter cannot read, such as one with an odd Host, is left to the app too.
    await getRequestListener(answer, { ...ADAPTER_OPTIONS, errorHandler: () => {} })(incoming, outgoing);
    if (!answered) next();
  };
}
