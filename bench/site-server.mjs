// Serves the generated site on a loopback port, which it prints. Ends when its input closes.
// Usage: site-server.mjs PAGES [utf8]
import { createServer } from "node:http";
import { asUtf8, page, pagePath } from "./site-data.mjs";

/** The pages of a larger site are made as they are asked for. */
const MAX_IN_MEMORY = 10_000;
const pages = Number(process.argv[2]);
const numbers = new Map(Array.from({ length: pages }, (_, number) => [pagePath(number), number]));
const bodyOf = (number) => Buffer.from((process.argv[3] === "utf8" ? asUtf8 : String)(page(number, pages)));
const bodies = Array.from({ length: Math.min(pages, MAX_IN_MEMORY) }, (_, number) => bodyOf(number));

const server = createServer((request, response) => {
  const number = numbers.get(request.url);
  if (number === undefined) return response.writeHead(404, { "content-length": 0 }).end();
  const etag = `"page-${number}"`;
  if (request.headers["if-none-match"] === etag) return response.writeHead(304, { etag }).end();
  const body = bodies[number] ?? bodyOf(number);
  response
    .writeHead(200, { etag, "content-type": "text/html; charset=utf-8", "content-length": body.length })
    .end(body);
});
// A crawler that stalls for seconds would otherwise find its connections closed, and call the pages broken.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
