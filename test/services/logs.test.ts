import { statSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { audit } from "sitemapsmith";
import { expect, onTestFinished, test } from "vitest";
import { page, robots, SITE, sitemap } from "../audit/site.js";
import { BINGBOT, BROWSER, GOOGLEBOT } from "../support/access-logs.js";
import { folder, textOf, writeFiles } from "../support/folder.js";
import { freePort, startNginx } from "../support/services.js";

const PATHS = ["/", "/caf%C3%A9/", "/cached/", "/blog/never/", "/blog/head/", "/blog/forged/", "/edited/", "/shop/"];
const JSON_FORMAT = [
  "time_iso8601",
  "remote_addr",
  "http_x_forwarded_for",
  "host",
  "request",
  "status",
  "http_user_agent",
]
  .map((name) => `"${name}":"$${name}"`)
  .join();
const ADDRESSES = { [GOOGLEBOT]: "192.0.2.5", [BINGBOT]: "2001:db8::5" };

/** The site behind nginx, whose firewall turns Bingbot away from the shop. It writes a combined and a JSON log. */
async function serve(home) {
  const port = await freePort();
  const directives = `root site; access_log json.log json; access_log access.log;
    set_real_ip_from 127.0.0.1; real_ip_header X-Forwarded-For;
    location /shop/ { if ($http_user_agent ~ bingbot) { return 403; } }`;
  const server = await startNginx(home, port, directives, {
    env: { TZ: "JST-9" },
    http: `log_format json escape=json '{${JSON_FORMAT}}';`,
  });
  onTestFinished(server.stop);
  const visit = (agent, path, { method = "GET", from = ADDRESSES[agent] ?? "203.0.113.77", ...more } = {}) =>
    new Promise((resolve, reject) => {
      const headers = { host: "example.com", "user-agent": agent, "x-forwarded-for": from, ...more };
      get({ host: "127.0.0.1", port, path, method, headers, agent: false }, (reply) =>
        reply.resume().on("end", resolve),
      ).on("error", reject);
    });
  return { visit, stop: server.stop };
}

/** nginx cannot be told the date, so a visit's line is moved to its day afterwards. */
function daysEarlier(log, daysOfLines) {
  const moved = (line, at) => {
    const day = new Date(Date.now() + (9 - 24 * daysOfLines[at]) * 3_600_000);
    const [, date, month, year] = day.toUTCString().split(" ");
    return line
      .replace(/\d\d\/\w{3}\/\d{4}:\d\d/, `${date}/${month}/${year}:12`)
      .replace(/\d{4}-\d\d-\d\dT\d\d/, `${day.toISOString().slice(0, 10)}T12`);
  };
  return `${log.trimEnd().split("\n").map(moved).join("\n")}\n`;
}

test("a real nginx's log of scripted visits gives exactly the expected findings", async () => {
  const home = folder();
  const lastmod = `<lastmod>${new Date(Date.now() - 4 * 86_400_000).toISOString()}</lastmod>`;
  writeFiles(join(home, "site"), {
    ...Object.fromEntries(PATHS.map((path) => [`.${decodeURI(path)}index.html`, page(path, { links: PATHS })])),
    "sitemap.xml": sitemap(
      SITE,
      PATHS.map((path) => (path === "/edited/" ? [path, lastmod] : path)),
    ),
    "robots.txt": robots(SITE),
  });
  const { visit, stop } = await serve(home);
  const unchanged = {
    "if-modified-since": new Date(Math.floor(statSync(join(home, "site/cached/index.html")).mtimeMs)).toUTCString(),
  };
  const script = [
    ...["/sitemap.xml", "/", "/caf%c3%a9/", "/edited/", "/shop/"].map((path) => [7, GOOGLEBOT, path]),
    [6, GOOGLEBOT, "/cached/", unchanged],
    [5, GOOGLEBOT, "/blog/head/", { method: "HEAD" }],
    [4, GOOGLEBOT, "/blog/forged/", { from: "198.51.100.9" }],
    [4, "Googlebot-Image/1.0", "/blog/never/", { from: "192.0.2.6" }],
    [3, BROWSER, "/blog/never/"],
    ...["/gone", "/shop", "/?sort=price"].map((path) => [2, GOOGLEBOT, path]),
    ...PATHS.map((path) => [1, BINGBOT, path]),
  ];
  for (const [, ...request] of script) await visit(...request);
  await stop();
  writeFiles(home, { "googlebot.json": '{"prefixes":[{"ipv4Prefix":"192.0.2.0/27"}]}', "bing.txt": "2001:db8::/64" });

  for (const name of ["access.log", "json.log"]) {
    writeFiles(home, {
      [`dated-${name}`]: daysEarlier(
        textOf(home, name),
        script.map(([days]) => days),
      ),
    });
    const botRanges = ["googlebot.json", "bing.txt"].map((file) => join(home, file));
    const auditWith = (log) => audit(join(home, "site"), { site: SITE, logs: [join(home, log)], botRanges });
    const listOf = ({ findings }) =>
      findings.map(({ rule, field, url }) => `${rule} ${field} ${url.replace(SITE, "")}`).sort();
    const untouched = await auditWith(name);
    const expected = [
      "bot-error bingbot /shop/",
      "bot-never-fetched googlebot /blog/forged/",
      "bot-never-fetched googlebot /blog/head/",
      "bot-never-fetched googlebot /blog/never/",
    ];
    expect(listOf(untouched), name).toEqual(expected);
    const { logs, funnel } = untouched.indexing;
    expect(Math.abs(Date.parse(logs.to) - Date.now())).toBeLessThan(3_600_000);
    expect(logs).toMatchObject({ lines: script.length, badLines: 0 });
    expect(logs.bots.googlebot).toMatchObject({
      forged: 1,
      byKind: { listed: 6, sitemaps: 1, assets: 1, redirects: 1, errors: 1, parameters: 1, other: 0 },
    });
    expect(untouched.pages[2].story.googlebot.lastStatus).toBe(304);
    expect(funnel.sections.map((row) => [row.name, row.fetched.yes, row.listed])).toEqual([
      ["/", 5, 5],
      ["/blog/", 0, 3],
    ]);
    expect(listOf(await auditWith(`dated-${name}`)), name).toEqual([...expected, "bot-stale googlebot /edited/"]);
  }
});
