import { beforeEach, describe, expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { crawl, enterFolder, generated, page, reply, timesAsked } from "../support/crawl.js";
import { serve, serveRoutes } from "../support/server.js";
import { singlePageApp } from "../support/single-page-app.js";

beforeEach(() => void enterFolder());

const render = { crawl: { render: true } };
const script = (code) => `<script>${code}</script>`;
const addLink = (href) =>
  `document.documentElement.append(Object.assign(document.createElement("a"), { href: ${href} }))`;

describe("--render", { timeout: 180_000 }, () => {
  it("finds the routes of a single-page app, and judges each as its scripts leave it", async () => {
    const server = await serve(singlePageApp());
    expect(await crawl(server.origin, { state: false })).toMatchObject({ paths: ["/"], rules: ["page-shell /"] });

    const { paths, reasons, findings } = await crawl(server.origin, render);
    expect({ paths, findings }).toEqual({ paths: ["/", "/about", "/caf%C3%A9", "/new", "/routed"], findings: [] });
    expect(reasons).toEqual({
      "/account": "noindex",
      "/copy": "not-canonical",
      "/moved": "redirect",
      "/old-route": "redirect",
      "/unknown": "soft-404",
    });
    expect([timesAsked(server, "/app.js"), timesAsked(server, "/logo.png")]).toEqual([1, 0]);
  });

  it("sends --header to the site's scripts and to no other host, and obeys robots.txt for them", async () => {
    const cdn = await serveRoutes({ "/lib.js": reply(200, { "content-type": "text/javascript" }, addLink('"/a"')) });
    const head = `<script src="${cdn.origin}/lib.js"></script><script src="/own.js"></script><script src="/private.js"></script>`;
    const server = await serveRoutes({
      "/robots.txt": "User-agent: *\nDisallow: /private",
      "/": page("Home", [], head),
      "/a": page("A"),
    });
    const { paths } = await crawl(server.origin, { crawl: { render: true, header: ["X-Token: s3cret"] } });
    expect(paths).toEqual(["/", "/a"]);
    expect(server.requests.find(({ url }) => url === "/own.js").headers["x-token"]).toBe("s3cret");
    expect(JSON.stringify(cdn.requests)).not.toContain("s3cret");
    expect(timesAsked(server, "/private.js")).toBe(0);
  });

  it("leaves the browser no way to the network but through the crawl", async () => {
    const other = await serveRoutes({});
    const socket = script(`new WebSocket("${other.origin.replace("http", "ws")}/socket")`);
    const server = await serveRoutes({
      "/": page("Home", [], `${socket}<iframe src="${other.origin}/frame"></iframe>`),
    });
    expect((await crawl(server.origin, render)).urls).toBe(1);
    expect(other.requests).toEqual([]);
  });

  it("takes a production address in a script from the preview server", async () => {
    const server = await serveRoutes({
      "/": page("Home", [], '<script src="https://e.test/app.js"></script>'),
      "/app.js": reply(200, { "content-type": "text/javascript" }, addLink('location.origin + "/a"')),
      "/a": page("A"),
    });
    expect((await crawl(server.origin, { ...render, site: "https://e.test" })).paths).toEqual(["/", "/a"]);
  });

  it("keeps a page whose data fails for the moment", async () => {
    let fails = false;
    const app = singlePageApp();
    const server = await serve((request, response) =>
      (fails && request.url === "/api/about" ? reply(503, { "retry-after": "0" }) : app)(request, response),
    );
    const first = await crawl(server.origin, render);
    fails = true;
    expect(await crawl(server.origin, render)).toMatchObject({ xml: first.xml, rules: ["page-unreachable /about"] });
  });

  it("gets past pages that hang, never rest or open dialogs", async () => {
    const pages = {
      "/": page("Home", ["/hang", "/clock", "/alert"]),
      "/hang": page("Hang", [], script("for (;;);")),
      "/clock": page("Clock", [], script('setInterval(() => document.body.append("tick"), 50)')),
      "/alert": page("Alert", [], script('alert("hello"); open("/pop-up")')),
    };
    const server = await serve(generated(({ pathname }) => pages[pathname]));
    const { paths, reasons, findings } = await crawl(server.origin, { crawl: { render: true, timeout: 8 } });
    expect(paths).toEqual(["/", "/alert", "/clock"]);
    expect(reasons).toEqual({ "/hang": "unreachable" });
    expect(findings[0].message).toContain("its scripts were still running after 8 seconds");
  });

  it("lets nothing that one page stores reach the next", async () => {
    const store = 'localStorage.a = sessionStorage.a = window.name = "a"; document.cookie = "a=1"; indexedDB.open("a")';
    const stored = "localStorage.length || sessionStorage.length || window.name || document.cookie || bases.length";
    const recall = `indexedDB.databases().then((bases) => ${addLink(`(${stored}) ? "/leaked" : "/clean"`)})`;
    const server = await serveRoutes({
      "/": page("Store", ["/recall"], script(store)),
      "/recall": page("Recall", [], script(recall)),
    });
    expect((await crawl(server.origin, { crawl: { render: true, concurrency: 1 } })).reasons).toEqual({
      "/clean": "status",
    });
  });

  it("says how to get a browser when the one that is named is not there", async () => {
    const server = await serveRoutes({ "/": page("Home") });
    const { code, stderr } = await cli(["build", server.origin, "--render", "--browser", "no-such-browser"]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/--browser "no-such-browser" is not a program.*\n.*hint: Install Chromium/);
  });
});
