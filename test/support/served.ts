import { check } from "sitemapsmith";
import { expect, vi } from "vitest";
import { startCli } from "./cli.js";
import { folder, locsIn } from "./folder.js";
import { schemaErrors } from "./schema.js";

export const SITE = "https://example.com";
export const TOKEN = "test-token";

/** Paths such as `/p1`, from `/p${from}` on. */
export function paths(count, prefix = "/p", from = 1) {
  return Array.from({ length: count }, (_, index) => `${prefix}${from + index}`);
}

/** Asks a `Request => Response` function for a path, under a host that is not the site's. */
export function ask(handler, path, init) {
  return handler(new Request(`http://internal.test${path}`, init));
}

/** The text of the entry point and of each file that it names, by file name. */
export async function filesOf(handler, entryPoint = "/sitemap.xml") {
  const files = {};
  for (const pending = [entryPoint]; pending.length > 0; ) {
    const path = pending.shift();
    const response = await ask(handler, path);
    expect(response.status, path).toBe(200);
    const text = await response.text();
    files[path.split("/").at(-1)] = text;
    if (text.includes("<sitemapindex")) pending.push(...locsIn(text).map((url) => new URL(url).pathname));
  }
  return files;
}

/** The paths that each urlset lists, by file name. */
export async function layoutOf(handler) {
  const urlsets = Object.entries(await filesOf(handler)).filter(([, text]) => text.includes("<urlset"));
  return Object.fromEntries(urlsets.map(([name, text]) => [name, locsIn(text).map((url) => new URL(url).pathname)]));
}

export async function listedBy(handler) {
  return Object.values(await layoutOf(handler)).flat();
}

/** The errors that the official schemas and `check` find in what is served. */
export async function faultsOf(handler, site = SITE) {
  const files = await filesOf(handler);
  const { findings } = await check([`${folder(files)}/sitemap.xml`], { site });
  return [...(await schemaErrors(...Object.values(files))), ...findings.filter(({ severity }) => severity === "error")];
}

/** Starts `serve` on a free port. `handler` asks it over HTTP, and `send` makes a write and gives `{ status, body }`. */
export async function startServe(args = [], { site = SITE, env = { SITEMAPSMITH_TOKEN: TOKEN }, cwd } = {}) {
  const started = startCli(["serve", "--site", site, "--port", "0", ...args], { env, cwd });
  const { output } = started;
  await vi.waitFor(() => expect(output.stdout, output.stderr).toContain("Serving"), { timeout: 40_000, interval: 20 });
  const origin = /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout)[0];
  async function send(method, path, body, headers = { authorization: `Bearer ${TOKEN}` }) {
    const text = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(origin + path, { method, headers, body: text });
    return { status: response.status, body: await response.json() };
  }
  const handler = ({ url, method, headers }) => fetch(origin + new URL(url).pathname, { method, headers });
  return { ...started, origin, send, handler };
}
