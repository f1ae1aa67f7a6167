import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { crawl, enterFolder, generated, page, reply, timesAsked, treePage } from "../support/crawl.js";
import { filesIn, textOf } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";

beforeEach(() => void enterFolder());

const FAILING = reply(502, { "retry-after": "0" });
const journals = () => filesIn(".").filter((path) => path.includes("crawl-"));

describe("a second crawl", () => {
  it("keeps a page that fails for the moment and those behind it, and removes those that are gone", async () => {
    const routes = {
      "/": page("Home", ["/a", "/b", "/c"]),
      "/a": page("A", ["/d"]),
      "/b": page("B"),
      "/c": page("C"),
      "/d": page("D"),
    };
    const server = await serveRoutes(routes);
    await crawl(server.origin);
    Object.assign(routes, { "/a": FAILING, "/b": undefined, "/c": reply(410) });
    const { paths, changes, rules, notes } = await crawl(server.origin);
    expect({ paths, rules }).toEqual({ paths: ["/", "/a", "/d"], rules: ["page-unreachable /a", "url-lost /b"] });
    expect(changes).toEqual({ added: 0, changed: 0, removed: 2 });
    expect(notes.join()).not.toContain("No page links");
  });

  it("revisits and counts the pages that nothing links to any more", async () => {
    const routes = { "/": page("Home", ["/a", "/b", "/c"]), "/a": page("A", ["/a"]), "/b": page("B"), "/c": page("C") };
    const server = await serveRoutes(routes);
    await crawl(server.origin);
    routes["/"] = page("Home", ["/c"]);
    const { paths, notes } = await crawl(server.origin);
    expect(paths).toEqual(["/", "/a", "/b", "/c"]);
    expect(notes).toContain("No page links to 2 listed URLs.");
  });

  it("that the user limits keeps what it did not reach, and succeeds", async () => {
    const server = await serve(generated((url) => treePage(40, url)));
    const first = await crawl(server.origin);
    const { xml, findings } = await crawl(server.origin, { crawl: { maxPages: 6 } });
    expect(xml).toBe(first.xml);
    expect(findings).toMatchObject([
      { rule: "crawl-incomplete", severity: "warning", message: expect.stringMatching(/--max-pages 6 left 34/) },
    ]);
  });

  it.each([
    ["goes down", FAILING],
    ["shuts it out", reply(403)],
  ])("stops when the site %s, loses nothing, exits with 1 and can be resumed", async (_, refusal) => {
    let answers = Number.POSITIVE_INFINITY;
    const server = await serve(generated((url) => (answers-- > 0 ? treePage(150, url) : refusal)));
    const run = (...flags) => cli(["build", server.origin, ...flags], { cwd: process.cwd() });
    await run();
    const before = textOf("sitemap.xml");
    answers = 40;
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining("the site stopped answering") });
    expect(textOf("sitemap.xml")).toBe(before);
    answers = Number.POSITIVE_INFINITY;
    expect((await run("--resume")).code).toBe(0);
    expect([textOf("sitemap.xml"), timesAsked(server, "/p/1"), journals()]).toEqual([before, 2, []]);
  });

  it("loses nothing when the site shuts it out with only a few pages left", async () => {
    let answers = Number.POSITIVE_INFINITY;
    const server = await serve(generated((url) => (answers-- > 0 ? treePage(40, url) : reply(403))));
    const first = await crawl(server.origin);
    answers = 35;
    const { xml, findings } = await crawl(server.origin);
    expect(xml).toBe(first.xml);
    expect(findings).toMatchObject([{ rule: "site-unavailable" }, { rule: "crawl-incomplete", severity: "error" }]);
  });
});

describe("limits", () => {
  it("--max-depth counts links, and not redirects", async () => {
    const server = await serveRoutes({
      "/": page("Home", ["/a"]),
      "/a": reply(301, { location: "/a/" }),
      "/a/": page("A", ["/b"]),
      "/b": page("B"),
    });
    expect(await crawl(server.origin, { crawl: { maxDepth: 1 } })).toMatchObject({
      paths: ["/", "/a/"],
      rules: ["crawl-incomplete"],
    });
  });

  it("that the site just fits in cut nothing short", async () => {
    const server = await serve(generated((url) => treePage(6, url)));
    expect(await crawl(server.origin, { crawl: { maxPages: 6, maxDepth: 1 } })).toMatchObject({
      urls: 6,
      findings: [],
    });
  });
});

describe("--resume", () => {
  it("continues after a kill without fetching finished pages again, and stores no secret", async () => {
    const server = await serve(
      generated((url) => {
        if (url.pathname !== "/p/60" || killed.child.killed) return treePage(100, url);
        // The journal is written a moment after each page.
        return () => setTimeout(() => killed.child.kill("SIGKILL"), 300);
      }),
    );
    const args = ["build", server.origin, "--no-state", "--concurrency", "1", "--header", "Cookie: key=s3cret"];
    const killed = startCli(args, { cwd: process.cwd() });
    await killed.done;
    expect(textOf(journals()[0])).not.toContain("s3cret");
    appendFileSync(join(journals()[0]), `${server.origin}/p/99\t{"status":2`);

    const { code, stdout, stderr } = await cli([...args, "--resume"], { cwd: process.cwd() });
    expect(code).toBe(0);
    expect(stdout + stderr).toMatch(/resumed, with \d\d pages already fetched/);
    for (let number = 1; number < 58; number++) expect(timesAsked(server, `/p/${number}`)).toBe(1);
    expect(journals()).toEqual([]);
    expect(textOf("sitemap.xml")).toBe((await crawl(server.origin, { state: false })).xml);
  });

  it("says so when there is nothing to resume", async () => {
    const server = await serveRoutes({ "/": page("Home") });
    expect((await crawl(server.origin, { crawl: { resume: true } })).notes.join()).toContain("No interrupted crawl");
  });

  it("continues a call that was aborted, which reports its progress", async () => {
    const server = await serve(generated((url) => treePage(100, url)));
    const stop = new AbortController();
    const onProgress = ({ stage, done, queued, failed }) =>
      stage === "crawl" && done === 30 && stop.abort({ more: queued > 0, failed });
    await expect(crawl(server.origin, { signal: stop.signal, onProgress })).rejects.toEqual({ more: true, failed: 0 });
    expect((await crawl(server.origin, { crawl: { resume: true } })).urls).toBe(100);
    expect(timesAsked(server, "/p/1")).toBe(1);
  });
});
