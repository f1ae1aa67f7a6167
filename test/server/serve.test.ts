import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { cli } from "../support/cli.js";
import { fakeIndexNow } from "../support/engines.js";
import { folder, html } from "../support/folder.js";
import { faultsOf, filesOf, listedBy, paths, SITE, startServe, TOKEN } from "../support/served.js";
import { serve, serveRoutes } from "../support/server.js";

const authorization = `Bearer ${TOKEN}`;
const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000, interval: 20 });

async function kill({ child, done }, signal = "SIGKILL") {
  child.kill(signal);
  return done;
}

describe("the API", () => {
  test("takes arrays, JSON Lines and removals, and serves the result", async () => {
    const { send, handler } = await startServe(["--max-urls", "2"]);
    expect(await send("GET", "/healthz")).toEqual({ status: 200, body: { status: "ok", urls: 0, files: 0 } });
    expect(await send("POST", "/entries", ["/a", { loc: "/b", lastmod: "2024-01-01" }])).toEqual({
      status: 200,
      body: { added: 2, changed: 0, removed: 0, unchanged: 0, findings: [] },
    });
    expect((await send("POST", "/entries", '\ufeff{"loc":"/c"}\r\n\r\n"/d"\r\n')).body.added).toBe(2);
    expect((await send("POST", "/entries", '{\n "loc": "/e"\n}')).body.added).toBe(1);
    expect((await send("DELETE", "/entries", ["/a", `${SITE}/d`])).body.removed).toBe(2);
    expect(await listedBy(handler)).toEqual(["/b", "/c", "/e"]);
    expect(await faultsOf(handler)).toEqual([]);
    expect((await send("GET", "/healthz")).body).toEqual({ status: "ok", urls: 3, files: 3 });
  });

  test("refuses bad requests with their cause, and changes nothing", async () => {
    const { send, handler, origin } = await startServe();
    await send("POST", "/entries", ["/kept"]);
    for (const headers of [{}, { authorization: `${authorization}x` }, { authorization: TOKEN }]) {
      for (const route of ["POST /entries", "DELETE /entries", "POST /refresh"]) {
        expect((await send(...route.split(" "), ["/kept"], headers)).status).toBe(401);
      }
    }
    const oversized = JSON.stringify(["/a", " ".repeat(11 * 1024 * 1024)]);
    for (const [body, status, message] of [
      [["/a", { loc: "/b", priority: 9 }], 422, 'Entry 2: The priority "9" is not valid.'],
      [["/a", ["/b"]], 422, "Entry 2:"],
      ['["/a",', 400, "The body is not JSON"],
      ['"/a"\n/b', 400, "Line 2 of the body is not JSON"],
      ["", 400, "The body is empty."],
      [Buffer.from('["/caf\xe9"]', "latin1"), 400, "The body is not UTF-8."],
      [oversized, 413, "The body is over 10.0 MB."],
    ]) {
      const error = { message: expect.stringContaining(message) };
      expect(await send("POST", "/entries", body)).toMatchObject({ status, body: { error } });
    }
    const chunked = {
      method: "POST",
      headers: { authorization },
      body: new Blob([oversized]).stream(),
      duplex: "half",
    };
    expect((await fetch(`${origin}/entries`, chunked)).status).toBe(413);
    expect((await send("GET", "/entries")).status).toBe(405);
    expect(await listedBy(handler)).toEqual(["/kept"]);
  });

  test("takes no writes without a token", async () => {
    const { send, output } = await startServe([], { env: { SITEMAPSMITH_TOKEN: "" } });
    expect(await send("POST", "/entries", ["/a"], { authorization: "Bearer " })).toMatchObject({ status: 403 });
    await eventually(() => expect(output.stderr).toContain("Writes are switched off."));
  });

  test("refreshes the pages that a list or a webhook's payload names", async () => {
    const down = (_, response) => response.writeHead(503, { "retry-after": "0" }).end();
    const pages = await serveRoutes({ "/a": html(), "/b": html(), "/down": down });
    const { send, handler } = await startServe([], { site: pages.origin });
    await send("POST", "/refresh", ["/a"]);
    const post = { url: `${pages.origin}/b`, image: `${pages.origin}/b.png`, author: { url: "ftp://elsewhere" } };
    expect((await send("POST", "/refresh", { post: { current: post } })).body).toMatchObject({ added: 1, leftOut: [] });
    expect((await send("POST", "/refresh", { id: 7 })).status).toBe(422);
    expect((await send("POST", "/refresh", ["/down"])).status).toBe(502);
    expect(await listedBy(handler)).toEqual(["/a", "/b"]);
  });
});

describe("the process", () => {
  test("sources are loaded first, and a restart after kill -9 undoes no write", async () => {
    const cwd = folder({ "urls.csv": "loc,lastmod\n/a,2020-01-01\n/b,\n/c,\nnot a url,\n", "dist/page.html": html() });
    const first = await startServe(["urls.csv", "dist"], { cwd });
    expect(await listedBy(first.handler)).toEqual(["/a", "/b", "/c", "/page.html"]);
    await first.send("POST", "/entries", [{ loc: "/a", lastmod: "2024-01-01" }, "/new"]);
    await first.send("DELETE", "/entries", ["/b"]);
    expect((await kill(first)).stderr).toMatch(/urls\.csv:5: .*Loaded 4 new URLs\./s);
    const second = await startServe(["urls.csv", "dist"], { cwd });
    expect(await listedBy(second.handler)).toEqual(["/a", "/c", "/page.html", "/new"]);
    expect((await filesOf(second.handler))["sitemap.xml"]).toContain("2024-01-01");
  });

  test("SIGTERM lets a request under way finish", async () => {
    const { origin, child, done } = await startServe();
    const upload = request(`${origin}/entries`, { method: "POST", headers: { authorization, expect: "100-continue" } });
    await once(upload, "continue");
    child.kill("SIGTERM");
    await eventually(() => expect(fetch(`${origin}/healthz`)).rejects.toThrow());
    const [response] = await once(upload.end('["/late"]'), "response");
    expect(JSON.parse(await text(response)).added).toBe(1);
    expect((await done).code).toBe(0);
  });

  test("says why it cannot start", async () => {
    const { port } = new URL((await serve(() => {})).origin);
    const cases = [
      [[], "serve needs the site's address."],
      [["--site", SITE, "--port", port], `Cannot listen on 127.0.0.1:${port}: the port is in use.`],
      [["--site", SITE, "--port", "0", "missing.csv"], "missing.csv"],
    ];
    for (const [args, message] of cases) {
      expect(await cli(["serve", ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }
  });
});

describe("IndexNow", () => {
  const key = "0123456789abcdef";
  const startWith = (endpoint, options, ...args) =>
    startServe(["--indexnow", "--indexnow-endpoint", endpoint, "--indexnow-interval", "0.05", ...args], {
      env: { SITEMAPSMITH_TOKEN: TOKEN, INDEXNOW_KEY: key },
      ...options,
    });
  const sentTo = ({ batches }) => batches.map(({ urlList }) => urlList.map((url) => new URL(url).pathname));

  test("gets exactly the changes, in batches of 10,000 at most, and can fetch the key", async () => {
    const engine = await fakeIndexNow({ key });
    const options = { site: `${SITE}/shop`, cwd: folder({ "urls.txt": "/same\n/edited\n/gone\n" }) };
    const { send, origin } = await startWith(engine.endpoint, options, "urls.txt");
    await send("POST", "/entries", ["/same", { loc: "/edited", lastmod: "2024-01-01" }, "/new"]);
    await send("DELETE", "/entries", ["/gone", "/never"]);
    await eventually(() => expect(sentTo(engine).flat().sort()).toEqual(["/shop/edited", "/shop/gone", "/shop/new"]));
    const [{ keyLocation }] = engine.batches.splice(0);
    expect(await (await fetch(origin + new URL(keyLocation).pathname)).text()).toBe(key);
    await send("POST", "/entries", paths(10_001));
    await eventually(() => expect(sentTo(engine).map(({ length }) => length)).toEqual([10_000, 1]));
  });

  test("changes that were refused wait across a restart", async () => {
    const [refusing, engine] = [await fakeIndexNow({ key: "another-key" }), await fakeIndexNow({ key })];
    const cwd = folder();
    const first = await startWith(refusing.endpoint, { cwd });
    await first.send("POST", "/entries", ["/a", "/b"]);
    await eventually(() => expect(first.output.stderr).toContain("IndexNow does not accept the key"));
    expect((await kill(first, "SIGTERM")).stderr).not.toContain(key);
    await startWith(engine.endpoint, { cwd });
    await eventually(() => expect(sentTo(engine)).toEqual([["/a", "/b"]]));
  });

  test("a URL that changes while it is being sent is sent again", async () => {
    const waiting = [];
    const engine = await serve(async (request, response) => waiting.push([JSON.parse(await text(request)), response]));
    const { send } = await startWith(`${engine.origin}/indexnow`);
    await send("POST", "/entries", ["/a", "/b"]);
    await eventually(() => expect(waiting).toHaveLength(1));
    await send("DELETE", "/entries", ["/a"]);
    waiting[0][1].end();
    await eventually(() => expect(waiting[1]?.[0].urlList).toEqual([`${SITE}/a`]));
  });
});
