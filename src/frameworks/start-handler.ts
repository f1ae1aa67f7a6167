// A program of its own. It serves a folder, and behind that a build's request handler, for builds that have no server.
import { readFileSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { getRequestListener } from "@hono/node-server";
import { decodePath, withoutQuery } from "../base/address.js";
import { kindOfName } from "../page/kind.js";

interface ServerModule {
  /** Nitro's prerenderer. */
  localFetch?(path: string, init: RequestInit): Promise<Response>;
  handler?: RequestListener;
  default: RequestListener | { fetch(request: Request): Promise<Response> };
}

const [module = "", folder = "", base = ""] = process.argv.slice(2);
const prefix = base.replace(/\/?$/, "/");
// Astro's Node adapter would listen by itself.
process.env.ASTRO_NODE_AUTOSTART = "disabled";

function listenerOf({ localFetch, handler, default: main }: ServerModule): RequestListener {
  const options = { overrideGlobalObjects: false };
  if (localFetch) {
    const pathOf = (url: string): string => url.slice(new URL(url).origin.length);
    const answer = ({ url, headers }: Request): Promise<Response> =>
      localFetch(pathOf(url), { headers: Object.fromEntries(headers), redirect: "manual" });
    return getRequestListener(answer, options);
  }
  return handler ?? (typeof main === "function" ? main : getRequestListener((request) => main.fetch(request), options));
}

function fileAt(url = "/"): string | undefined {
  const path = posix.normalize(decodePath(withoutQuery(url)));
  if (!`${path}/`.startsWith(prefix) || /[\\\0]/.test(path)) return undefined;
  const file = join(folder, path.slice(prefix.length));
  return [file, join(file, "index.html"), `${file}.html`].find((each) => {
    try {
      return statSync(each).isFile();
    } catch {
      return false;
    }
  });
}

const app = listenerOf(await import(pathToFileURL(module).href));
createServer((request, response) => {
  const file = fileAt(request.url);
  if (file === undefined) return void app(request, response);
  response.setHeader("content-type", kindOfName(file) === "html" ? "text/html" : "application/octet-stream");
  response.end(readFileSync(file));
}).listen(Number(process.env.PORT), "127.0.0.1");
