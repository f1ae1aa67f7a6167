// Serves the moved site on a loopback port, which it prints. Each old URL redirects. Ends when its input closes.
import { createServer } from "node:http";
import { SITE } from "./data.mjs";
import { movedSite, oldPath } from "./move-data.mjs";
import { pagePath } from "./site-data.mjs";

const pages = Number(process.argv[2]);
const files = new Map(movedSite(pages, SITE));
const moves = new Map(Array.from({ length: pages }, (_, number) => [oldPath(number), pagePath(number)]));

const server = createServer(({ url }, response) => {
  const type = url.endsWith(".xml") ? "application/xml" : "text/html; charset=utf-8";
  if (files.has(url)) response.setHeader("content-type", type).end(files.get(url));
  else if (moves.has(url)) response.writeHead(301, { location: moves.get(url), "content-length": 0 }).end();
  else response.writeHead(404, { "content-length": 0 }).end();
});
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
