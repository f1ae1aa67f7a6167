import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "sitemapsmith";
import { folder } from "./folder.js";
import { serve } from "./server.js";

/**
 * A site on loopback with a build folder of its own. `build(rows, options)` writes the home page and `rows` into it,
 * `deploy()` copies it to the server, and `publish` does both. `where` locates the build.
 */
export async function deployedSite(basePath = "/") {
  const root = folder();
  const [out, live] = [join(root, "dist"), join(root, "live")];
  const server = await serve((request, response) => {
    const file = join(live, decodeURI(request.url.slice(basePath.length)));
    if (request.url.startsWith(basePath) && existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  const where = { site: server.origin + basePath, out, state: join(root, "state") };
  const site = {
    ...server,
    root,
    live,
    where,
    urls: (...paths) => paths.map((path) => where.site + path),
    build: (rows, options) => build({ ...where, sources: [["/", ...rows]], ...options }),
    deploy() {
      rmSync(live, { recursive: true, force: true });
      cpSync(out, live, { recursive: true });
    },
    publish: (rows, options) => site.build(rows, options).then(site.deploy),
  };
  return site;
}
