// Serves the generated site from memory on a loopback port, which it prints. Ends when its input closes.
import { createServer } from "node:http";
import { page, pagePath } from "./site-data.mjs";

const pages = Number(process.argv[2]);
const bodies = new Map(
  Array.from({ length: pages }, (_, number) => [pagePath(number), Buffer.from(page(number, pages))]),
);

const server = createServer((request, response) => {
  const body = bodies.get(request.url);
  response.writeHead(body ? 200 : 404, {
    "content-type": "text/html; charset=utf-8",
    "content-length": body?.length ?? 0,
  });
  response.end(body);
});
// A crawler that stalls for seconds would otherwise find its connections closed, and call the pages broken.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
process.stdin.on("end", () => process.exit()).resume();
