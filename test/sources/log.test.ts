import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { hit, LOG_FORMATS, logOf } from "../support/access-logs.js";
import { cli } from "../support/cli.js";
import { filesIn, folder, html, textOf } from "../support/folder.js";
import { buildList, cleanRows, failure, H, lines } from "../support/lists.js";
import { serveRoutes } from "../support/server.js";

const VISITOR = "203.0.113.77";
const common = (request, status = 200) => `${VISITOR} - - [10/Oct/2024:13:55:36 -0700] "${request}" ${status} 512`;
const get = (path, status) => `${common(`GET ${path} HTTP/1.1`, status)} "https://r.test/" "Agent/1.0 (a, b; \\"c\\")"`;
const ALL = { include: ["**"] };

describe("an access log", () => {
  test("gives each page that answered a GET, once", async () => {
    const log = lines(
      get("/"),
      get("/a", 304),
      get("/a?utm_source=mail"),
      common("GET /v1.2 HTTP/2.0"),
      get("/caf\\xC3\\xA9").replace(VISITOR, "2001:db8::1"),
      get("/gone", 404),
      get("/moved", 301),
      common("POST /login HTTP/1.1"),
      common("HEAD /probe HTTP/1.1"),
      common("\\x16\\x03\\x01", 400),
      common("-", 408),
      get("http://other.test/"),
      ...["/app.js?v=3", "/logo.PNG", "/robots.txt", "/.well-known/x", "/terms.pdf"].map((path) => get(path)),
    );
    const { rows, skipped, findings, notes } = await buildList(gzipSync(log), ALL);
    expect([rows, findings]).toEqual([["/", "/a", "/v1.2", "/caf%C3%A9"], []]);
    expect(skipped).toEqual({ "not-a-page": 5 });
    expect(notes).toContain("Of 17 requests in list, 10 answered a GET for the site with 200 or 304.");
    expect(await cleanRows(log, { include: ["*.pdf"], documents: true })).toEqual(["/terms.pdf"]);
  });

  test.each(LOG_FORMATS)("gives the same pages in the format of %s", async (format) => {
    const log = logOf(
      [hit("/caf%C3%A9", 1, { host: "e.test" }), hit("/b", 1, { host: "e.test", status: 404 })],
      format,
    );
    expect(await cleanRows(log, ALL)).toEqual(["/caf%C3%A9"]);
    expect(await failure(buildList(log))).toMatchObject({ code: "usage" });
  });

  test("is known for one behind the messages with which Caddy starts", async () => {
    const start = '{"level":"info","ts":1709290000.5,"msg":"server running"}\n'.repeat(12);
    expect(await cleanRows(start + logOf([hit("/a", 1, { host: "e.test" })], "Caddy"), ALL)).toEqual(["/a"]);
  });

  test("needs --include or --verify", async () => {
    expect(await failure(buildList(get("/a")))).toMatchObject({
      code: "usage",
      hint: expect.stringMatching(/--include.*--verify/),
    });
    expect(await cleanRows(lines(get("/blog/a"), get("/account/7")), { include: ["/blog"] })).toEqual(["/blog/a"]);
  });

  test("with --verify, lists only what the site still serves for indexing", async () => {
    const { origin } = await serveRoutes({
      "/a": html(),
      "/cart": html({ head: '<meta name="robots" content="noindex">' }),
    });
    const log = lines(get("/a"), get("/cart"), get("/gone"));
    const { rows } = await buildList(log, { site: origin, verify: true, lastmod: "none" });
    expect(rows).toEqual([`${origin}/a`]);
  });

  test("keeps a query only if --keep-param names all of it", async () => {
    const log = lines(get("/p?id=1&gclid=x"), get("/p?id=2&token=s"), get("/search?q=x"));
    expect(await buildList(log, { ...ALL, keepParam: ["id"] })).toMatchObject({
      rows: ["/p?id=1"],
      skipped: { query: 2 },
    });
  });

  test("does not move other folders or virtual hosts under the site", async () => {
    expect(await cleanRows(lines(get("/docs/a"), get("/b")), { ...ALL, site: `${H}/docs` })).toEqual(["/docs/a"]);
    const hosts = lines(`e.test:443 ${get("/a")}`, `admin.e.test:443 ${get("/b")}`, `e.te:443 ${get("/c")}`);
    expect(await cleanRows(hosts, ALL)).toEqual(["/a"]);
    expect(await cleanRows(hosts.replaceAll(":443", ""), ALL)).toEqual(["/a"]);
    expect(await cleanRows(get("/a").replace(VISITOR, "visitor.isp.test"), ALL)).toEqual(["/a"]);
  });

  test.each([
    ["IIS", lines("#Software: IIS", "#Fields: date time cs-method", `2024-01-01 10:00:00 GET /a - ${VISITOR}`)],
    ["syslog", `Oct 10 13:55:36 web nginx: ${get("/a")}`],
    ["Docker Compose", `web-1  | ${get("/a")}`],
    ["JSON", JSON.stringify({ remote_addr: "2001:db8::1", method: "GET", path: "/reset/hush" })],
  ])("is refused in the format of %s, and never read as a list", async (_, log) => {
    const { message } = await failure(buildList(log, ALL));
    expect(message).toMatch(/^list is an access log, but not in common or combined format, JSON lines/);
  });

  test("is not a table that speaks of requests", async () => {
    expect(await cleanRows(lines("url,title", `/a,Why GET from ${VISITOR} fails`))).toEqual(["/a"]);
  });

  test("never shows or stores a visitor's address or a private query", async () => {
    const cwd = folder({ "access.log": lines(get("/a"), get("/reset?key=hush"), `${VISITOR} - - [10/Oct`) });
    const { code, stdout, stderr } = await cli(["build", "access.log", "--site", H, "--include", "**", "--explain"], {
      cwd,
    });
    const written = filesIn(cwd).filter((file) => file !== "access.log");
    expect([code, stderr]).toEqual([0, expect.stringContaining("access.log:3")]);
    expect(stdout + stderr).toContain("/reset");
    expect(stdout + stderr + written.map((file) => textOf(cwd, file))).not.toMatch(/203\.0\.113|hush/);
  });
});
