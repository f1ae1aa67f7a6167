import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { audit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { BINGBOT, BROWSER, hit, LOG_FORMATS, logOf } from "../support/access-logs.js";
import { cli } from "../support/cli.js";
import { folder, textOf } from "../support/folder.js";
import { page, robots, SITE, sitemap } from "./site.js";

const changed = (date) => `<lastmod>${date}</lastmod>`;
/** A visitor on each of ten days, so that the logs cover them. */
const DAYS = Array.from({ length: 10 }, (_, n) => hit("/", n + 1, { agent: BROWSER, ip: "203.0.113.77" }));

/** A site in `dist` whose pages are all listed and linked, and beside it these files. */
function project(rows, files, missing = []) {
  const paths = rows.map((row) => [row].flat()[0]).filter((path) => !missing.includes(path));
  const pages = paths.map((path) => [`dist${decodeURI(path)}index.html`, page(path, { links: paths })]);
  const own = { "dist/sitemap.xml": sitemap(SITE, rows), "dist/robots.txt": robots(SITE) };
  return folder({ ...Object.fromEntries(pages), ...own, ...files });
}

async function auditWith(rows, log, { files, missing, botRanges = [], logs = ["access.log"], ...options } = {}) {
  const root = project(rows, { "access.log": Array.isArray(log) ? logOf([...DAYS, ...log]) : log, ...files }, missing);
  const inRoot = (paths) => paths.map((path) => join(root, path));
  const result = await audit(join(root, "dist"), {
    site: SITE,
    logs: inRoot(logs),
    botRanges: inRoot(botRanges),
    ...options,
  });
  const about = (bot) =>
    result.findings
      .filter(({ field }) => field === bot)
      .map(({ rule, url = "" }) => `${rule} ${url.replace(SITE, "")}`.trim());
  const rowOf = (path) => result.pages.find(({ url }) => url === SITE + path);
  return { ...result, ...result.indexing, google: about("googlebot").sort(), bing: about("bingbot").sort(), rowOf };
}

test.each(LOG_FORMATS)("a log in the format of %s tells what each bot did", async (format) => {
  const rows = ["/", "/caf%C3%A9/", "/never/", "/failed/", ["/stale/", changed("2024-03-05")]];
  const requests = [
    ...["/", "/caf%c3%a9/", "/stale/", "/failed/", "/sitemap.xml", "/never/?page=2"].map((path) => hit(path, 2)),
    hit("/failed/", 3, { status: 503 }),
    hit("/never/", 3, { agent: BROWSER }),
    ...["/", "/caf%C3%A9/", "/stale/", "/never/"].map((path) => hit(path, 8, { agent: BINGBOT })),
  ];
  const { google, bing, logs, rowOf } = await auditWith(rows, logOf([...DAYS, ...requests], format));
  expect(google).toEqual(["bot-error /failed/", "bot-never-fetched /never/", "bot-stale /stale/"]);
  expect(bing).toEqual(["bot-never-fetched /failed/"]);
  expect(logs).toMatchObject({ lines: 22, badLines: 0, from: "2024-03-01T12:00:00Z", days: 10, gaps: [] });
  expect(logs.sitemaps[0]).toMatchObject({ googlebot: { lastFetch: "2024-03-02T12:00:00Z" }, bingbot: null });
  expect(rowOf("/failed/").story.googlebot).toEqual({ visits: 2, lastFetch: "2024-03-03T12:00:00Z", lastStatus: 503 });
});

describe("a fetch", () => {
  test("is a GET by the bot that indexes pages, and may be answered with 304", async () => {
    const others = ["Googlebot-Image/1.0", "Google-InspectionTool/1.0", "Reader/1.0 (like Googlebot)", "GoogleOther"];
    const log = [
      hit("/", 2, { status: 304 }),
      hit("/a/", 2, { method: "HEAD" }),
      ...others.map((agent) => hit("/a/", 2, { agent })),
    ];
    const { google, logs } = await auditWith(["/", "/a/"], log);
    expect([google, logs.bots.googlebot.requests]).toEqual([["bot-never-fetched /a/"], 3]);
  });

  test("is the latest by the clock, in whatever order and zone the lines come", async () => {
    const log = [
      hit("/", 4, { clock: "20:00:00", zone: "-0800" }),
      hit("/", 5, { clock: "09:00:00", zone: "+0900", status: 500 }),
    ];
    const { google, rowOf } = await auditWith(["/"], log);
    expect([google, rowOf("/").lastCrawled]).toEqual([[], "2024-03-05T04:00:00Z"]);
  });

  test("is not undone by a redirect that may be the one from http, but is by one for the page itself", async () => {
    const log = [...DAYS, hit("/", 2), hit("/", 3, { status: 302 })];
    expect((await auditWith(["/"], logOf(log))).google).toEqual([]);
    expect((await auditWith(["/"], logOf(log, "Caddy"))).google).toEqual(["bot-error /"]);
  });

  test("that failed is reported for the sitemap and for robots.txt, which may be missing", async () => {
    const log = (status) => ["/sitemap.xml", "/robots.txt"].map((path) => hit(path, 2, { status })).concat(hit("/", 2));
    expect((await auditWith(["/"], log(404))).google).toEqual(["bot-error /sitemap.xml"]);
    expect((await auditWith(["/"], log(503))).google).toEqual(["bot-error /robots.txt", "bot-error /sitemap.xml"]);
  });
});

describe("nothing is claimed", () => {
  test("of a page that may be newer than the logs, or changed after them or on the day of its fetch", async () => {
    const rows = [
      ["/", changed("2024-03-02")],
      ["/new/", changed("2024-04-01")],
      ["/edited/", changed("2024-03-10")],
    ];
    const { google, funnel, notes } = await auditWith(rows, [hit("/", 1, { clock: "23:00:00" }), hit("/edited/", 2)]);
    expect([google, funnel.total.fetched]).toEqual([[], { yes: 2, no: 0, unknown: 1 }]);
    expect(notes.join()).toMatch(/1 page .* may be newer than the logs.*1 last fetch is older/);
  });

  test("of the days that the logs lack", async () => {
    const rows = [
      ["/", changed("2024-03-04")],
      ["/a/", changed("2024-03-07T10:00:00Z")],
    ];
    const { google, logs } = await auditWith(rows, logOf([hit("/", 1), hit("/a/", 1), ...DAYS.toSpliced(4, 2)]));
    expect([google, logs.days, logs.gaps]).toEqual([["bot-stale /a/"], 8, [{ from: "2024-03-05", to: "2024-03-06" }]]);
  });

  test("of each page when a bot is absent, or of the index", async () => {
    const { bing, funnel, rowOf } = await auditWith(["/", "/a/"], [hit("/", 2)]);
    const unknown = { yes: 0, no: 0, unknown: 2 };
    expect([bing, rowOf("/").indexed]).toEqual([["bot-never-fetched"], undefined]);
    expect(funnel.total).toMatchObject({ fetched: { yes: 1, no: 1 }, fetchedByBing: unknown, indexed: unknown });
  });
});

test("the crawl is split by what it went to, and no query is shown", async () => {
  const log = [
    ...["/", "/app.js", "/robots.txt", "/tag/", "/find?q=hush", "/find?q=2"].map((path) => hit(path, 2)),
    hit("/old", 2, { status: 301 }),
    hit("/boom", 2, { status: 500 }),
  ];
  const { googlebot } = (await auditWith(["/"], log)).logs.bots;
  expect(googlebot.byKind).toEqual({
    listed: 1,
    sitemaps: 1,
    assets: 1,
    redirects: 1,
    errors: 1,
    parameters: 2,
    other: 1,
  });
  expect([googlebot.serverErrors, googlebot.topUnlisted[0]]).toEqual([1, { url: `${SITE}/find?q=…`, requests: 2 }]);
});

test("a URL that is asked for often stands out among very many", async () => {
  const log = Array.from({ length: 24_000 }, (_, n) => hit(n % 100 === 0 ? "/often" : `/once/${n}`, 2));
  expect((await auditWith(["/"], log)).logs.bots.googlebot.topUnlisted[0]).toEqual({
    url: `${SITE}/often`,
    requests: 240,
  });
});

test("a URL that is first asked for after very many others stands out", async () => {
  const log = Array.from({ length: 24_000 }, (_, n) => hit(n >= 12_000 && n % 100 === 0 ? "/late" : `/once/${n}`, 2));
  expect((await auditWith(["/"], log)).logs.bots.googlebot.topUnlisted[0]).toEqual({
    url: `${SITE}/late`,
    requests: 120,
  });
});

describe("logs of several hosts", () => {
  const log = [hit("/", 2), hit("/a/", 2, { host: "www.example.com" }), hit("/b/", 9, { host: "shop.test" })];

  test("count only for their own, and a virtual host's name for its twin with www too", async () => {
    const byHeader = await auditWith(["/", "/a/", "/b/"], logOf(log, "Caddy"));
    expect([byHeader.google, byHeader.logs.days]).toEqual([["bot-never-fetched /a/", "bot-never-fetched /b/"], 1]);
    expect(byHeader.notes.join()).toContain("2 requests for other hosts, such as www.example.com, shop.test");
    const byServer = await auditWith(["/", "/a/", "/b/"], logOf(log, "combined with a virtual host"));
    expect(byServer.google).toEqual(["bot-never-fetched /b/"]);
  });

  test("are refused without the site's own, which --log-host can name", async () => {
    const inside = logOf([hit("/", 2, { host: "web:8080" })], "Caddy");
    await expect(auditWith(["/"], inside)).rejects.toMatchObject({ message: expect.stringContaining("such as web") });
    expect((await auditWith(["/"], inside, { logHost: "web" })).google).toEqual([]);
  });
});

describe("published address ranges", () => {
  const prefixes = [{ ipv4Prefix: "192.0.2.0/27" }, { ipv6Prefix: "2001:db8:1::/64" }];
  const withRanges = { files: { "googlebot.json": JSON.stringify({ prefixes }) }, botRanges: ["googlebot.json"] };

  test("tell the bot from its forgers, also behind a proxy, and leave the other engine's alone", async () => {
    const log = [
      hit("/", 2),
      hit("/six/", 2, { ip: "2001:db8:1::7" }),
      hit("/mapped/", 2, { ip: "::ffff:192.0.2.9" }),
      hit("/proxy/", 2, { ip: "10.0.0.1", forwarded: "192.0.2.2, 10.0.0.2" }),
      hit("/forged/", 2, { ip: "192.0.2.32" }),
      hit("/forged/", 2, { ip: "10.0.0.1", forwarded: "192.0.2.2, 203.0.113.77" }),
      hit("/", 2, { agent: BINGBOT, ip: "198.51.100.1" }),
    ];
    const rows = ["/", "/six/", "/mapped/", "/proxy/", "/forged/"];
    const { google, logs, notes } = await auditWith(rows, logOf(log, "combined with more fields"), withRanges);
    expect(google).toEqual(["bot-never-fetched /forged/"]);
    expect(logs.bots).toMatchObject({
      googlebot: { requests: 4, forged: 2, verified: true },
      bingbot: { requests: 1 },
    });
    expect(notes.join()).toContain("anyone can forge, shows that a request came from Bingbot.");
  });

  test("blame the proxy, and no page, when the log holds only its address", async () => {
    const { google, findings } = await auditWith(["/", "/a/"], [hit("/", 2, { ip: "10.0.0.1" })], withRanges);
    expect([google, findings[0].hint]).toEqual([["bot-never-fetched"], expect.stringContaining("proxy")]);
  });

  test.each([
    ["ranges.json", "192.0.2.0/24", "does not say whose"],
    ["bing.txt", "192.0.2.0/24\n192.0.2.0/33", '"192.0.2.0/33", which is no address range'],
    ["bingbot.json", "{}", "holds no address range"],
  ])("are refused in a bad %s", async (name, text, message) => {
    await expect(auditWith(["/"], [], { files: { [name]: text }, botRanges: [name] })).rejects.toThrow(message);
  });
});

describe("the files", () => {
  test("may be globs, folders and gzipped, and each counts once", async () => {
    const files = {
      "old/a.log.2.gz": gzipSync(logOf([hit("/", 1)])),
      "old/a.log.1": "",
      "cdn/x/y": logOf([hit("/", 2)], "CloudFront"),
    };
    const { rowOf } = await auditWith(["/"], [hit("/", 3)], {
      files,
      logs: ["old/a.log*", "cdn", "access.log", "*.log"],
    });
    expect(rowOf("/").story.googlebot.visits).toBe(3);
  });

  test("may be the server's whole folder, with its error logs", async () => {
    const files = {
      "log/access.log": logOf([hit("/", 1)]),
      "log/error.log": '2024/03/01 10:00:00 [error] 7#7: *1 open() "/srv/x" failed, client: 203.0.113.77\n',
      "log/error_log": "[Fri Mar 01 10:00:00.123456 2024] [core:error] [pid 7] [client 203.0.113.77:5] AH00126: no\n",
    };
    expect((await auditWith(["/"], "", { files, logs: ["log"] })).logs).toMatchObject({ lines: 1, badLines: 0 });
  });

  test("may be CloudFront's lines without their header, as grep leaves them", async () => {
    const line =
      "2024-03-02 10:00:00 FRA2 9 192.0.2.1 GET d1.cloudfront.test / 304 - Googlebot/2.1 - - Hit id example.com https 9 0.1 - TLSv1.3";
    const { rowOf } = await auditWith(["/"], line.replaceAll(" ", "\t"));
    expect(rowOf("/").story.googlebot).toEqual({ visits: 1, lastFetch: "2024-03-02T10:00:00Z", lastStatus: 304 });
  });

  test("may have a few bad lines", async () => {
    const { logs, notes } = await auditWith(["/"], `${logOf(DAYS)}203.0.113.77 - - [10/Ma`);
    expect([logs.badLines, notes.join()]).toEqual([
      1,
      expect.stringMatching(/1 of the logs' 11 lines .*access\.log:11/),
    ]);
  });

  const common = '203.0.113.77 - ann [01/Mar/2024:10:00:00 +0000] "GET /a?key=hush HTTP/1.1" 200 512\n';
  test.each([
    ["no user agent", common, /access\.log:1 has no user agent.*"GET \/a\?\*\*\* HTTP/],
    ["a user agent only at first", logOf(DAYS) + common.repeat(11), /access\.log:11 has no user agent/],
    [
      "no time",
      '{"ip":"2001:db8::77","cookie":"hush","request":"GET / HTTP/1.1","status":200,"ua":"x"}',
      /has no time/,
    ],
    [
      "another format",
      "#Software: IIS\n2024-03-01 10:00:00 GET /a session=hush 203.0.113.77 200",
      /:2 is not in a known format.*GET \/a/,
    ],
    ["keys of its own", '{"ClientUsername":"hush","Path":"/a","Code":200}', /is JSON, but lacks a method/],
    ["no request", "", /hold no request/],
  ])("are refused with %s, without a word of the visitor", async (_, log, pattern) => {
    const { message } = await auditWith(["/"], log).catch((error) => error);
    expect(message).toMatch(pattern);
    expect(message).not.toMatch(/203\.0|db8|hush| ann /);
  });

  test("that the shell has expanded from a glob bring the advice to quote it", async () => {
    const { code, stderr } = await cli(["audit", "dist", "--logs", "access.log", "access.log.1"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("Put quotes around")]);
  });

  test("must exist", async () => {
    await expect(auditWith(["/"], [], { logs: ["*.gz"] })).rejects.toThrow("matches no file");
    await expect(auditWith(["/"], [], { logs: ["none.log"] })).rejects.toThrow(/Cannot read .*none\.log/);
  });
});

test("the findings with the most visits come first, and are the ones that are kept", async () => {
  const gone = ["/1/", "/2/", "/3/", "/4/"];
  const log = ["/4/", "/4/", "/4/", "/2/", "/2/", "/3/"].map((path) => hit(path, 2));
  const { findings, counts, omitted, atStake } = await auditWith(["/", ...gone], log, {
    missing: gone,
    maxFindings: 2,
    rules: { "bot-never-fetched": "off" },
  });
  expect(findings.map(({ url, botVisits }) => [url, botVisits])).toEqual([
    [`${SITE}/4/`, 3],
    [`${SITE}/2/`, 2],
  ]);
  expect([counts, omitted, atStake]).toEqual([{ "page-status": 4 }, 2, { "page-status": { botVisits: 6 } }]);
});

test("a sample's funnel says that it is one", async () => {
  const { funnel, logs } = await auditWith(
    ["/", "/a/", "/b/"],
    ["/", "/a/", "/b/"].map((path) => hit(path, 2)),
    { sample: 2 },
  );
  expect([funnel.sampled, funnel.total.listed, logs.bots.googlebot.byKind.listed]).toEqual([true, 2, 3]);
});

test("the terminal shows the funnel, --pages the last crawl, and no output a visitor's address", async () => {
  const cwd = project(["/", "/blog/a/", "/blog/b/"], {});
  const input = logOf([...DAYS, hit("/", 2), hit("/blog/a/", 3), hit("/tag/", 3), hit("/sitemap.xml", 4)]);
  const args = ["audit", "dist", "--site", SITE, "--logs", "-"];
  const { stdout } = await cli([...args, "--pages", "pages.csv"], { cwd, input });
  expect(stdout).toMatch(/14 lines from 10 days, 2024-03-01 to 2024-03-10.*33% went to URLs that are not listed/s);
  expect(stdout).toContain(
    "/sitemap.xml: last fetched by Googlebot on 2024-03-04, not fetched by Bingbot in these days",
  );
  expect(stdout).toMatch(/\/blog\/ +2 +1 \(50%\) +unknown +unknown\n/);
  expect(textOf(cwd, "pages.csv")).toMatch(/lastCrawled,indexed\r\n.*,2024-03-02T12:00:00Z,\r\n/);
  const json = await cli([...args, "--format", "json"], { cwd, input });
  expect(stdout + json.stdout + json.stderr).not.toMatch(/203\.0\.113|192\.0\.2/);
});
