import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

/** A loopback server that is closed when the test ends. `requests` records `{ method, url, headers }`. */
export async function serve(listener) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    listener(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

const TYPES = { xml: "application/xml", txt: "text/plain", gz: "application/gzip", pdf: "application/pdf" };

/** Serves `routes` by path, and 404 for the rest. A route is a body or a listener, and may be added later. */
export function serveRoutes(routes) {
  return serve((request, response) => {
    const route = routes[request.url];
    if (typeof route === "function") return route(request, response);
    const type = TYPES[request.url.split(".").at(-1)] ?? "text/html; charset=utf-8";
    response.writeHead(route === undefined ? 404 : 200, { "content-type": type }).end(route ?? "Not found");
  });
}
