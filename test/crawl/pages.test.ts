import { build } from "sitemapsmith";
import { beforeEach, describe, expect, it } from "vitest";
import { crawl, enterFolder, generated, page, redirect, reply, timesAsked, treePage } from "../support/crawl.js";
import { html, locsIn } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";

beforeEach(() => void enterFolder());

/** Sends headers, and then a body that never ends. */
function endless(type, chunk, everyMs) {
  return (_, response) => {
    response.writeHead(200, { "content-type": type }).write(page("Endless"));
    const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), everyMs);
    response.on("close", () => clearInterval(timer));
  };
}

describe("a page", () => {
  it("is a soft 404 when a made-up address gets the same", async () => {
    const fallback = page("Welcome", ["/real", "/deleted", "more/"]);
    const server = await serve(generated(({ pathname }) => (pathname === "/real" ? page("Real") : fallback)));
    const { paths, reasons } = await crawl(server.origin);
    expect(paths).toEqual(["/", "/real"]);
    expect(reasons).toEqual({ "/deleted": "soft-404", "/more/": "soft-404" });
  });

  it("is a soft 404 when it differs from a made-up address's only by naming its own", async () => {
    const pages = { "/": page("Home", ["/real", "/deleted"]), "/real": page("Real") };
    const server = await serve(generated(({ pathname }) => pages[pathname] ?? page(`We could not find ${pathname}`)));
    expect((await crawl(server.origin)).reasons).toEqual({ "/deleted": "soft-404" });
  });

  it("that is an empty shell brings the advice to render", async () => {
    const server = await serve(reply(200, {}, html({ body: '<div id="app"></div><script src="/app.js"></script>' })));
    const { paths, findings } = await crawl(server.origin);
    expect(paths).toEqual(["/"]);
    expect(findings).toMatchObject([{ rule: "page-shell", hint: expect.stringContaining("--render") }]);
  });

  it("that redirects only to add a session id is listed without it", async () => {
    const server = await serveRoutes({
      "/": page("Home", ["/cart"]),
      "/cart": redirect("/cart;jsessionid=A1", 302),
      "/cart;jsessionid=A1": page("Cart"),
    });
    expect((await crawl(server.origin)).paths).toEqual(["/", "/cart"]);
  });

  it("that is not HTML is not downloaded, and --documents lists a PDF", async () => {
    const server = await serveRoutes({
      "/": page("Home", ["/film", "/a.pdf", "/b.pdf"]),
      "/film": endless("video/mp4", "x", 10),
      "/a.pdf": endless("application/pdf", "x", 10),
      "/b.pdf": reply(200, { "content-type": "application/pdf", "x-robots-tag": "noindex" }),
    });
    const { paths, reasons, findings } = await crawl(server.origin, { documents: true });
    expect({ paths, findings }).toEqual({ paths: ["/", "/a.pdf"], findings: [] });
    expect(reasons).toEqual({ "/film": "not-a-page", "/b.pdf": "noindex" });
  });

  it("whose body drips is timed out", async () => {
    const server = await serveRoutes({ "/": page("Home", ["/slow"]), "/slow": endless("text/html", " ", 20) });
    const { findings } = await crawl(server.origin, { crawl: { timeout: 1 } });
    expect(findings).toMatchObject([
      { rule: "page-unreachable", message: expect.stringMatching(/timed out after 1 second/) },
    ]);
  });

  it("without end is read up to a limit", async () => {
    const server = await serveRoutes({
      "/": page("Home", ["/huge"]),
      "/huge": endless("text/html", " ".repeat(2 ** 21), 1),
    });
    expect(await crawl(server.origin)).toMatchObject({ paths: ["/", "/huge"], rules: ["page-too-large /huge"] });
  });

  it("of many megabytes without a letter can still be compared with a made-up address's", async () => {
    const pages = { "/": page("Home", ["/prices"]), "/prices": html({ body: "€ 1 ".repeat(2_500_000) }) };
    const server = await serve(generated(({ pathname }) => pages[pathname] ?? page("Elsewhere")));
    expect((await crawl(server.origin)).paths).toEqual(["/", "/prices"]);
  });

  it("that is excluded is not fetched, while one that is not included still shows the way", async () => {
    const routes = {
      "/": page("Home", ["/hub", "/blog/logout"]),
      "/hub": page("Hub", ["/blog/a"]),
      "/blog/a": page("A"),
    };
    const server = await serveRoutes(routes);
    const { paths } = await crawl(server.origin, { include: ["blog"], exclude: ["blog/logout"] });
    expect(paths).toEqual(["/blog/a"]);
    expect(timesAsked(server, "/blog/logout")).toBe(0);
  });
});

describe("politeness", () => {
  /** The time from the first page of the tree to the last. Load can only lengthen it, bar one late arrival. */
  async function spanOfCrawl(robots, options) {
    const times = [];
    const server = await serve(
      generated((url) => {
        times.push(performance.now());
        return url.pathname === "/robots.txt" ? robots : treePage(11, url);
      }),
    );
    await crawl(server.origin, options);
    return times.at(-1) - times.at(-12);
  }

  it("keeps to Crawl-delay", async () => {
    expect(await spanOfCrawl("User-agent: *\nCrawl-delay: 0.05")).toBeGreaterThan(500);
  });

  it("keeps to --rate", async () => {
    expect(await spanOfCrawl("", { crawl: { rate: 20 } })).toBeGreaterThan(500);
  });

  it("has no more requests in flight than --concurrency", async () => {
    let [open, most] = [0, 0];
    const server = await serve((request, response) => {
      most = Math.max(most, ++open);
      setTimeout(() => {
        open--;
        generated((url) => treePage(30, url))(request, response);
      }, 10);
    });
    await crawl(server.origin, { crawl: { concurrency: 3 } });
    expect(most).toBeLessThanOrEqual(3);
  });

  it("obeys the rules for its own name, and says when they keep out a page that Google may have", async () => {
    const server = await serveRoutes({
      "/robots.txt": "User-agent: sitemapsmith\nDisallow: /a\n\nUser-agent: otherbot\nDisallow: /b",
      "/": page("Home", ["/a", "/b"]),
      "/a": page("A"),
      "/b": page("B"),
    });
    const { paths, findings } = await crawl(server.origin, { crawl: { header: ["X-Token: 1"] } });
    expect(paths).toEqual(["/", "/b"]);
    expect(findings).toMatchObject([
      { rule: "page-unreachable", message: expect.stringMatching(/line 2 keeps this crawler out/) },
    ]);
    expect(timesAsked(server, "/a")).toBe(0);
    for (const { headers } of server.requests)
      expect(headers).toMatchObject({ "user-agent": expect.stringMatching(/^sitemapsmith\//), "x-token": "1" });
  });

  it("asks no other site for anything", async () => {
    const other = await serveRoutes({});
    const server = await serveRoutes({
      "/": page("Home", [`${other.origin}/a`, "/away"]),
      "/away": redirect(other.origin),
    });
    expect((await crawl(server.origin)).reasons).toEqual({ "/away": "redirect" });
    expect(other.requests).toEqual([]);
  });
});

describe("--verify", () => {
  it("puts the URLs of a list through the same verdict, and follows no link", async () => {
    const server = await serveRoutes({
      "/robots.txt": "User-agent: *\nDisallow: /blocked",
      "/good": page("Good", ["/linked"]),
      "/linked": page("Linked"),
      "/moved": redirect("/linked"),
      "/hidden": page("Hidden", [], '<meta name="robots" content="noindex">'),
    });
    const sources = [["/good", "/moved", "/hidden", "/blocked", "/missing"]];
    const { content, skipped } = await build({ site: server.origin, sources, verify: true, out: "-" });
    expect(locsIn(content)).toEqual([`${server.origin}/good`]);
    expect(skipped).toEqual({ redirect: 1, noindex: 1, blocked: 1, status: 1 });
    expect(timesAsked(server, "/linked") + timesAsked(server, "/blocked")).toBe(0);
  });
});
