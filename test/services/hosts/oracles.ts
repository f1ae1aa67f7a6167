// Each host's own code, made to answer alike. An oracle takes a project whose site is in `dist`, and gives a function
// from a path to `{ status, location, body, robots }`.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { generateHandler } from "@cloudflare/pages-shared/dist/asset-server/handler.js";
import { parseAllHeaders } from "@netlify/headers-parser";
import { parseAllRedirects } from "@netlify/redirect-parser";
import { StaticHandler } from "@netlify/static";
import { getTransformedRoutes } from "@vercel/routing-utils";
import { Miniflare } from "miniflare";
import redirector from "netlify-redirector";
import superstatic from "superstatic";
import { onTestFinished, vi } from "vitest";
import { SITE } from "../../support/build.js";
import { serve } from "../../support/server.js";

const jsonIn = (root, name) => JSON.parse(readFileSync(join(root, name), "utf8"));
const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

async function outcome(response) {
  const { status, headers } = response;
  return {
    status,
    location: headers.get("location"),
    robots: headers.get("x-robots-tag"),
    body: await response.text(),
  };
}

/** The asset worker in workerd. `cf: false` keeps Miniflare from fetching its request data from Cloudflare. */
export async function workers(root) {
  const { directory, ...assetConfig } = jsonIn(root, "wrangler.json").assets;
  const quiet = vi.spyOn(console, "log").mockImplementation(() => {});
  const runtime = new Miniflare({
    cf: false,
    host: "127.0.0.1",
    modules: true,
    script: "export default {}",
    assets: { directory: join(root, directory), assetConfig },
  });
  onTestFinished(() => runtime.dispose());
  await runtime.ready;
  quiet.mockRestore();
  return async (path) => outcome(await runtime.dispatchFetch(SITE + path, { redirect: "manual" }));
}

/** How Pages finds files. It shares its engine for rules with Workers. */
export function pages(root) {
  return async (path) =>
    outcome(
      await generateHandler({
        request: new Request(SITE + path),
        metadata: {},
        logError: console.error,
        findAssetEntryForPath: async (name) => (isFile(join(root, "dist", name)) ? name : null),
        getAssetKey: (name) => name,
        negotiateContent: () => ({ encoding: null }),
        fetchAsset: async (name) => ({ body: readFileSync(join(root, "dist", name)), contentType: "text/html" }),
      }),
    );
}

/** The server of the Hosting emulator. As a library, it does not look for updates. */
export async function firebase(root) {
  const router = superstatic({ cwd: root, config: jsonIn(root, "firebase.json").hosting, stack: "strict" });
  const { origin } = await serve((request, response) => router(request, response, () => response.writeHead(404).end()));
  return async (path) => outcome(await fetch(origin + path, { redirect: "manual" }));
}

/** The parsers, the rule engine and the file lookup of `netlify dev`, which has no Pretty URLs. */
export async function netlify(root) {
  const toml = join(root, "netlify.toml");
  const common = { netlifyConfigPath: existsSync(toml) ? toml : undefined, minimal: false };
  const { redirects } = await parseAllRedirects({
    ...common,
    redirectsFiles: [join(root, "dist/_redirects")],
    configRedirects: [],
  });
  const { headers } = await parseAllHeaders({
    ...common,
    headersFiles: [join(root, "dist/_headers")],
    configHeaders: [],
  });
  const rules = redirects.map(({ from, query, ...rule }) => ({ ...rule, origin: from, params: query }));
  const matcher = rules.length > 0 ? await redirector.parseJSON(JSON.stringify(rules), {}) : undefined;
  const statics = new StaticHandler({ directory: join(root, "dist") });
  const bodyAt = async (path) => (await (await statics.match(new Request(SITE + path)))?.handle())?.text();
  return async (target) => {
    const [path, query = ""] = target.split("?");
    const none = () => "";
    const rule = matcher?.match({
      scheme: "https",
      host: new URL(SITE).host,
      path,
      query,
      getHeader: none,
      getCookie: none,
    });
    if (rule?.force404) return { status: 404 };
    let body = await bodyAt(path);
    if (rule && (rule.force || body === undefined)) {
      if (rule.status >= 300) return { status: rule.status, location: rule.to };
      if (/^(?:https?:|\/\.netlify\/)/.test(rule.to)) return { status: "unknown" };
      body = await bodyAt(rule.to);
    }
    const values = headers
      .filter(({ forRegExp }) => forRegExp.test(path))
      .flatMap((block) => Object.entries(block.values));
    const robots = values.findLast(([name]) => /^x-robots-tag$/i.test(name))?.[1];
    return body === undefined ? { status: 404 } : { status: 200, body, robots };
  };
}

/** The routes that Vercel makes of vercel.json, run in order. Its own lookup of files is not published. */
export function vercel(root) {
  const config = jsonIn(root, "vercel.json");
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  const { routes, error } = getTransformedRoutes(config);
  quiet.mockRestore();
  if (error) throw new Error(error.message);
  function bodyAt(path) {
    const bare = decodeURIComponent(path.replace(/\?.*|\/$/g, ""));
    const own = config.cleanUrls ? [bare.endsWith(".html") ? "" : bare, `${bare}.html`] : [bare];
    const name = [...own, `${bare}/index.html`].find((name) => isFile(join(root, "dist", name)));
    return name && readFileSync(join(root, "dist", name), "utf8");
  }
  return (start) => {
    let [path, robots, skipping] = [start, undefined, false];
    for (const route of routes ?? []) {
      if (route.handle && bodyAt(path)) break;
      if (route.handle) skipping = false;
      const match = route.src && !skipping && !route.has && new RegExp(route.src).exec(path);
      if (!match) continue;
      const fill = (text) => text?.replace(/\$(\d)/g, (_, index) => match[index] ?? "");
      if (route.status) return { status: route.status, location: fill(route.headers.Location) };
      robots = route.headers?.["X-Robots-Tag"] ?? robots;
      path = fill(route.dest)?.replace(/\?.*/, "") ?? path;
      if (/^https?:/.test(path)) return { status: "unknown" };
      skipping = route.check ? Boolean(bodyAt(path)) : !route.continue;
    }
    const body = bodyAt(path);
    return body
      ? { status: 200, body, robots }
      : { status: path === start || path.endsWith(".html") ? 404 : "unknown" };
  };
}
