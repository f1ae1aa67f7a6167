import { gzipSync } from "node:zlib";
import { check } from "sitemapsmith";
import { beforeEach, describe, expect, test } from "vitest";
import { useEnvironment } from "../support/client.js";
import { html } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";
import { fileWith, H, index, placed, readAll, url, urlset } from "../support/sitemaps.js";

const one = (path) => urlset(url(path));
const status =
  (code, headers = {}) =>
  (_, response) =>
    response.writeHead(code, { "retry-after": "0", ...headers }).end();

/** A server whose routes may name its own origin. */
async function site(routesFor) {
  const routes = {};
  const server = await serveRoutes(routes);
  Object.assign(routes, routesFor(server.origin));
  return server;
}

beforeEach(() => useEnvironment());

describe("finding a site's sitemaps", () => {
  test("robots.txt comes first, and all that it names is read", async () => {
    const { origin } = await site((own) => ({
      "/robots.txt": `Sitemap: ${own}/a.xml\nsitemap: /b.xml`,
      "/a.xml": one("/a"),
      "/b.xml": one("/b"),
      "/sitemap.xml": one("/no"),
    }));
    expect((await readAll(origin)).locs).toEqual(["/a", "/b"]);
  });

  test("then the usual names, past an HTML page served with 200", async () => {
    const { origin } = await site((own) => ({ "/sitemap.xml": html(), "/wp-sitemap.xml": one(`${own}/a`) }));
    const result = await check(origin);
    expect([result.summary.urls, placed(result)]).toEqual([1, ["robots-no-sitemap"]]);
  });

  test("a site under a base path has its own sitemap, and a feed needs no extension", async () => {
    const { origin } = await site((own) => ({
      "/robots.txt": `Sitemap: ${own}/sitemap.xml`,
      "/docs": html(),
      "/docs/sitemap.xml": one("/docs/a"),
      "/feed/": `<rss><channel><item><link>${H}/post</link></item></channel></rss>`,
    }));
    expect((await readAll(`${origin}/docs`)).locs).toEqual(["/docs/a"]);
    expect((await readAll(`${origin}/feed/`)).locs).toEqual(["/post"]);
  });

  test("an app that answers every address with its shell is named as HTML", async () => {
    const { origin } = await serve((_, response) => response.end(html()));
    expect((await check(origin)).findings).toMatchObject([
      { file: `${origin}/sitemap.xml`, message: expect.stringContaining("HTML") },
    ]);
  });

  test("no sitemap, or a 404, is a failure and not an empty result", async () => {
    const { origin } = await serveRoutes({});
    await expect(check(origin)).rejects.toThrow("No sitemap was found");
    await expect(check(`${origin}/sitemap.xml`)).rejects.toMatchObject({
      code: "network",
      message: expect.stringContaining("404"),
    });
  });

  test("a timeout is a failure and not an empty result", async () => {
    const { origin } = await serve(() => {});
    expect((await readAll(`${origin}/sitemap.xml`, { crawl: { timeout: 0.05 } })).error.message).toContain("timed out");
  });
});

describe("an index", () => {
  test("a broken sitemap does not hide its siblings, gzipped or not", async () => {
    const { origin } = await site((own) => ({
      "/sitemap.xml": index(...["a.xml.gz", "gone.xml", "page.xml", "b.xml"].map((name) => `${own}/${name}`)),
      "/a.xml.gz": gzipSync(one("/a")),
      "/page.xml": html(),
      "/b.xml": one("/b"),
    }));
    const result = await readAll(`${origin}/sitemap.xml`);
    expect([result.locs, placed(result.error)]).toEqual([
      ["/a", "/b"],
      ["index-unreachable@4", "not-a-sitemap@1"],
    ]);
  });

  test("many sitemaps are fetched a few at a time, tried again, and given in order", async () => {
    const numbers = Array.from({ length: 60 }, (_, n) => n);
    const failed = new Set();
    let [inFlight, most] = [0, 0];
    const { origin } = await serve((request, response) => {
      const n = Number.parseInt(request.url.slice(1), 10);
      if (Number.isNaN(n)) return response.end(index(...numbers.map((child) => `${origin}/${child}.xml`)));
      if (n % 20 === 0 && !failed.has(n) && failed.add(n)) return status(500)(request, response);
      most = Math.max(most, ++inFlight);
      setTimeout(
        () => {
          inFlight--;
          response.end(one(`/${n}`));
        },
        (n % 3) * 3,
      );
    });
    const { locs, error } = await readAll(`${origin}/sitemap.xml`, { crawl: { concurrency: 3 } });
    expect([locs, error]).toEqual([numbers.map((n) => `/${n}`), undefined]);
    expect(most).toBeLessThanOrEqual(3);
  });

  test("a download that breaks off is made again, without doubling its entries", async () => {
    let attempts = 0;
    const body = urlset(url("/a"), url("/b"));
    const { origin } = await serve((request, response) => {
      if (attempts++ > 0) return response.end(body);
      response
        .writeHead(200, { "content-length": body.length })
        .write(body.slice(0, -30), () => request.socket.destroy());
    });
    expect((await readAll(`${origin}/sitemap.xml`)).locs).toEqual(["/a", "/b"]);
  });

  test("a sitemap that redirects back to its index ends there", async () => {
    const { origin } = await site((own) => ({
      "/sitemap.xml": index(`${own}/old.xml`),
      "/old.xml": status(301, { location: "/sitemap.xml" }),
    }));
    expect(placed(await check(`${origin}/sitemap.xml`))).toEqual(["index-nested@3"]);
  });

  test("an endless chain of indexes ends at the fifth", async () => {
    const { origin, requests } = await serve((_, response) => response.end(index(`${origin}/${requests.length}.xml`)));
    const { error } = await readAll(`${origin}/sitemap.xml`);
    expect([requests.length, error.message]).toEqual([5, expect.stringContaining("nested 5 deep")]);
  });

  test("a signal stops the reading", async () => {
    const stop = new AbortController();
    const { origin } = await serve(() => stop.abort(new Error("Enough")));
    await expect(check(`${origin}/sitemap.xml`, { signal: stop.signal })).rejects.toThrow("Enough");
  });
});

describe("what a document may point at", () => {
  test("a remote index cannot name a local file", async () => {
    const path = fileWith(one("/secret"));
    const rows = index(`file://${path}`, "PATH").replace("PATH", path);
    const { origin } = await serveRoutes({ "/sitemap.xml": rows });
    const result = await readAll(`${origin}/sitemap.xml`);
    expect([result.locs, placed(result)]).toEqual([[], ["index-unreachable@3", "index-unreachable@4"]]);
  });

  test("a public index cannot name a loopback server", async () => {
    const inner = await serveRoutes({ "/a.xml": one("/secret") });
    const locs = ["127.0.0.1", "intranet.test"].map((host) => `${inner.origin.replace("127.0.0.1", host)}/a.xml`);
    // The test's own proxy plays the public site, whose name resolves nowhere.
    const proxy = await serve((request, response) => response.end(request.url.endsWith(".xml") ? index(...locs) : ""));
    useEnvironment({ HTTP_PROXY: proxy.origin });
    const resolver = async (host) =>
      host === "intranet.test" ? [{ address: "127.0.0.1", family: 4 }] : Promise.reject(new Error("unknown"));
    const { findings } = await check("http://public.test/sitemap.xml", { resolver });
    expect(findings.filter(({ message }) => message.includes("private, loopback"))).toHaveLength(2);
    expect([inner.requests, proxy.requests.filter((request) => !request.url.includes("public.test"))]).toEqual([
      [],
      [],
    ]);
  });

  test("headers go only to the target's origin", async () => {
    const other = await serveRoutes({ "/a.xml": one("/a") });
    const own = await serveRoutes({ "/sitemap.xml": index(`${other.origin}/a.xml`) });
    await readAll(`${own.origin}/sitemap.xml`, { crawl: { header: ["X-Key: secret"] } });
    expect([own, other].map(({ requests }) => requests[0].headers["x-key"])).toEqual(["secret", undefined]);
  });

  test("a local index causes no request", async () => {
    const { origin, requests } = await serveRoutes({ "/a.xml": one("/a") });
    expect([placed(await check(fileWith(index(`${origin}/a.xml`)))), requests]).toEqual([["index-unreachable@3"], []]);
  });
});

describe("scope", () => {
  test("a sitemap in a folder covers only that folder, unless robots.txt names it", async () => {
    const routes = {};
    const { origin } = await serveRoutes(routes);
    routes["/maps/s.xml"] = urlset(url(`${origin}/p`), url(`${origin}/maps/q`));
    expect((await check(`${origin}/maps/s.xml`)).findings).toMatchObject([
      { rule: "loc-out-of-scope", line: 3, hint: expect.stringContaining(`Sitemap: ${origin}/maps/s.xml`) },
    ]);
    routes["/robots.txt"] = `Sitemap: ${origin}/maps/s.xml`;
    expect((await check(`${origin}/maps/s.xml`)).findings).toEqual([]);
  });

  test("an index on a CDN may list the site whose robots.txt names it, and no other", async () => {
    const routes = {};
    const [home, stranger] = [await serveRoutes(routes), await serveRoutes({})];
    const cdn = await site((own) => ({
      "/index.xml": index(`${own}/a.xml`, `${own}/b.xml`),
      "/a.xml": one(`${home.origin}/a`),
      "/b.xml": one(`${stranger.origin}/b`),
    }));
    routes["/robots.txt"] = `Sitemap: ${cdn.origin}/index.xml`;
    for (const target of [home.origin, `${cdn.origin}/index.xml`]) {
      expect((await check(target)).findings).toMatchObject([{ rule: "loc-out-of-scope", file: `${cdn.origin}/b.xml` }]);
    }
  });

  test("a preview is fetched from its own server, and judged as the public site", async () => {
    const { origin } = await serveRoutes({
      "/robots.txt": `User-agent: *\nDisallow: /b\nSitemap: ${H}/index.xml`,
      "/index.xml": index("/a.xml"),
      "/a.xml": urlset(url("/a"), url("/b")),
    });
    const resolver = () => Promise.reject(new Error("Nothing may be looked up."));
    expect(placed(await check(origin, { site: H, resolver }))).toEqual(["loc-blocked@4"]);
  });

  test("a robots.txt that fails blocks nothing, and is a warning", async () => {
    const { origin } = await site((own) => ({ "/robots.txt": status(500), "/sitemap.xml": one(`${own}/a`) }));
    const { findings } = await check(`${origin}/sitemap.xml`);
    expect(findings).toMatchObject([{ rule: "robots-unreachable", message: expect.stringContaining("500") }]);
  });
});
