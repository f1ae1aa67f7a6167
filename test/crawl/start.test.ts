import { build } from "sitemapsmith";
import { beforeEach, describe, expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { crawl, enterFolder, generated, page, redirect, reply, timesAsked } from "../support/crawl.js";
import { filesIn } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";

beforeEach(() => void enterFolder());

describe("the start address", () => {
  it("is followed to another origin of the same host, which is said", async () => {
    const real = await serveRoutes({ "/": page("Home", ["/a"]), "/a": page("A") });
    const old = await serve((request, response) => redirect(real.origin + request.url)(request, response));
    const { site, paths, notes } = await crawl(old.origin);
    expect({ site, paths }).toEqual({ site: `${real.origin}/`, paths: ["/", "/a"] });
    expect(notes).toContain(`${old.origin}/ redirects to ${real.origin}/, so ${real.origin} was crawled.`);
  });

  it("is not followed to another site", async () => {
    const server = await serveRoutes({ "/": redirect("https://login.invalid/?next=1", 302) });
    await expect(crawl(server.origin)).rejects.toMatchObject({
      code: "usage",
      message: expect.stringMatching(/another site/),
      hint: expect.stringMatching(/--header/),
    });
  });

  it("stands for the whole site when it redirects to a language", async () => {
    const server = await serveRoutes({ "/": redirect("/en/", 302), "/en/": page("En", ["/de/"]), "/de/": page("De") });
    expect((await crawl(server.origin)).paths).toEqual(["/de/", "/en/"]);
  });

  it.each(["/docs", "/docs/", "/docs/a.html"])("%s keeps the crawl in its folder", async (start) => {
    const links = ["/", "/docs/", "/docs/a.html", "/docs-old/"];
    const routes = { "/docs": redirect("/docs/"), "/docs/": page("Docs", links), "/docs/a.html": page("A", links) };
    const server = await serveRoutes({ ...routes, "/": page("Home"), "/docs-old/": page("Old") });
    expect((await crawl(server.origin + start)).paths).toEqual(["/docs/", "/docs/a.html"]);
    expect(timesAsked(server, "/")).toBe(0);
  });

  it("may hold a password, which is sent and never shown or stored", async () => {
    const expected = `Basic ${btoa("me:s3cret")}`;
    const server = await serve((request, response) => {
      const pageAt = ({ pathname }) => (pathname === "/" ? page("Home") : undefined);
      (request.headers.authorization === expected ? generated(pageAt) : reply(401))(request, response);
    });
    const result = await crawl(server.origin.replace("//", "//me:s3cret@"));
    expect(result.paths).toEqual(["/"]);
    expect(JSON.stringify(result)).not.toContain("s3cret");
  });

  it.each([
    ["answers 404", {}, /answers 404 Not Found/],
    ["wants a login", { "/": reply(401) }, /answers 401/],
    ["fails", { "/": reply(500, { "retry-after": "0" }) }, /answers 500/],
    ["redirects to itself", { "/": redirect("/") }, /redirects never end/],
    ["has a failing robots.txt", { "/robots.txt": reply(503, { "retry-after": "0" }) }, /robots.txt: it answered 503/],
    ["is disallowed", { "/robots.txt": "User-agent: *\nDisallow: /" }, /line 2 of .*robots.txt disallows \//],
  ])("is an error, and nothing is written, when it %s", async (_, routes, message) => {
    const server = await serveRoutes(routes);
    await expect(build({ sources: [server.origin] })).rejects.toThrow(message);
    expect(filesIn(".")).toEqual([]);
    if (routes["/robots.txt"]) expect(timesAsked(server, "/")).toBe(0);
  });

  it("says that letting only us into a closed staging server leaves its pages blocked", async () => {
    const server = await serveRoutes({ "/robots.txt": "User-agent: *\nDisallow: /" });
    await expect(build({ sources: [server.origin], site: "https://example.com" })).rejects.toMatchObject({
      hint: expect.stringMatching(/Googlebot may not fetch still count as blocked/),
    });
  });

  it("fails with the reason when the crawl yields nothing", async () => {
    const server = await serveRoutes({ "/": page("Home", [], '<meta name="robots" content="noindex">') });
    const { code, stderr } = await cli(["build", server.origin]);
    expect(code).toBe(1);
    expect(stderr).toContain("noindex");
  });

  it.each([{ maxPages: 0 }, { maxDepth: -1 }, { maxPages: 1.5 }, { queue: "amqp://localhost" }])(
    "refuses %j",
    async (bad) => {
      const server = await serveRoutes({ "/": page("Home") });
      await expect(crawl(server.origin, { crawl: bad })).rejects.toMatchObject({ code: "usage" });
    },
  );
});

describe("a preview server", () => {
  it("gives production URLs, and links and canonicals to either origin count", async () => {
    const routes = {};
    const server = await serveRoutes(routes);
    Object.assign(routes, {
      "/": page(
        "Home",
        ["https://e.test/a", `${server.origin}/b`, "/old"],
        '<link rel="canonical" href="https://e.test/">',
      ),
      "/a": page("A", [], `<link rel="canonical" href="${server.origin}/a">`),
      "/b": page("B"),
      "/old": redirect("https://e.test/new"),
      "/new": page("New"),
    });
    const { paths, xml, findings } = await crawl(server.origin, { site: "https://e.test" });
    expect({ paths, findings }).toEqual({ paths: ["/", "/a", "/b", "/new"], findings: [] });
    expect(xml).not.toContain("127.0.0.1");
  });

  it.each([
    ["at its root", { "/": page("Home", ["/a"]), "/a": page("A") }],
    [
      "under the same path",
      { "/": redirect("/docs/", 302), "/docs/": page("Home", ["/docs/a"]), "/docs/a": page("A") },
    ],
  ])("may serve a site with a base path %s", async (_, routes) => {
    const server = await serveRoutes(routes);
    expect((await crawl(server.origin, { site: "https://e.test/docs" })).paths).toEqual(["/docs/", "/docs/a"]);
  });
});
