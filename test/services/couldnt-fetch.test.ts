import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { audit, check } from "sitemapsmith";
import { describe, expect, onTestFinished, test } from "vitest";
import { page, robots, sitemap } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { folder, html, textOf, writeFiles } from "../support/folder.js";
import { freePort, startNginx } from "../support/services.js";
import { index } from "../support/sitemaps.js";

/** A sound site behind nginx, but for these directives and files. */
async function siteWith(directives, filesFor = (_origin, _xml) => ({})) {
  const [home, port] = [folder(), await freePort()];
  const origin = `http://127.0.0.1:${port}`;
  const xml = sitemap(origin, ["/"]);
  const login = html({ title: "Members", body: '<form><input name="p" type="password"></form>' });
  const files = { "index.html": page("Home"), "members.html": login, "robots.txt": robots(origin), "sitemap.xml": xml };
  writeFiles(join(home, "site"), { ...files, ...filesFor(origin, xml) });
  writeFiles(home, { users: "ann:{PLAIN}secret\n" });
  onTestFinished((await startNginx(home, port, `root site; ${directives}`)).stop);
  return { origin, url: `${origin}/sitemap.xml`, log: () => textOf(home, "access.log") };
}

const onSitemap = (directives) => `location = /sitemap.xml { ${directives} }`;
const toGooglebot = (directives) => `if ($http_user_agent ~ Googlebot) { ${directives} }`;
const challengePage = (status) =>
  `types {} default_type text/html; return ${status} "<html><title>Just a moment...</title>";`;
/** The findings of a run, whether it ended or threw. */
const outcomeOf = (run) => run.catch((error) => error);

test("a sound sitemap has its arrival and nothing else", async () => {
  const { origin, url } = await siteWith("gzip_types text/xml;");
  const fetch = { status: 200, url, redirects: [], contentType: "text/xml", ms: expect.any(Number) };
  for (const result of [await check(origin), await audit(origin)]) {
    expect(result).toMatchObject({ findings: [], notes: [], files: [{ fetch }] });
  }
  expect((await cli(["check", url])).stdout).toMatch(/^fetched: \S+: 200, text\/xml, \d+ ms\n.*--as-googlebot/);
  expect((await cli(["check", url, "--format", "markdown"])).stdout).toMatch(/How each file arrived.*\n\n.*200/);
  expect(JSON.parse((await cli(["check", url, "--format", "json"])).stdout).files).toMatchObject([{ fetch }]);
});

test.each([
  [
    "a challenge named by its header",
    "add_header cf-mitigated challenge always; return 403;",
    "challenge",
    /403.*challenge/,
  ],
  [
    "a challenge that answers 202",
    "add_header x-amzn-waf-action challenge always; return 202;",
    "challenge",
    /202.*challenge/,
  ],
  ["a challenge page that answers 200", challengePage(200), "challenge", /200.*challenge/],
  ["a challenge page that answers 503", challengePage(503), "challenge", /503.*challenge/],
  ["an address that is denied", "deny all;", "refused", /403 Forbidden/],
  ["basic authentication", "auth_basic site; auth_basic_user_file users;", "login", /401.*login/],
  [
    "a redirect to a login",
    "return 302 /members.html?next=$request_id;",
    "login",
    /\(302\) to \S+members.html, a login/,
  ],
])("%s is named, by check and by audit", async (_name, directives, value, message) => {
  const { origin, url } = await siteWith(onSitemap(directives));
  for (const run of [check(url), check(origin), audit(origin), audit(url)].map(outcomeOf)) {
    expect((await run).findings).toMatchObject([
      { rule: "fetch-blocked", severity: "error", file: url, value, message: expect.stringMatching(message) },
    ]);
  }
});

test("each sitemap of an index has its own cause and status", async () => {
  const names = ["denied", "private-1", "private-2", "gone", "open"];
  const { origin, url } = await siteWith(
    "location /denied { deny all; } location /private { return 302 /members.html; }",
    (own, xml) => ({ "sitemap.xml": index(...names.map((name) => `${own}/${name}.xml`)), "open.xml": xml }),
  );
  const { findings, files } = await check(url);
  expect(findings.map(({ rule, value }) => value ?? rule)).toEqual(["index-unreachable", "refused", "login", "login"]);
  expect(files.map(({ fetch }) => fetch.status)).toEqual([200, 403, 200, 200, 404, 200]);
  expect(files[2].fetch).toMatchObject({ url: `${origin}/members.html`, redirects: [{ status: 302 }] });
});

test.each([
  ["a login", "location = /members.html {} location / { return 302 /members.html; }", "login"],
  ["a challenge", challengePage(200), "challenge"],
])("%s before the whole site is one finding", async (_name, directives, value) => {
  const { origin } = await siteWith(directives);
  for (const run of [check, audit]) {
    expect((await outcomeOf(run(origin))).findings).toMatchObject([{ rule: "fetch-blocked", value }]);
  }
});

describe("403 is never called missing", () => {
  test.each(["check", "audit"])("when %s is shut out of the whole site, and it still reports", async (command) => {
    const { origin } = await siteWith("deny all;");
    const cwd = folder();
    const { code, stderr } = await cli([command, origin, "--report", "report.html"], { cwd });
    expect(code).toBe(2);
    expect(stderr).toMatch(
      /sitemap\.xml: it answered 403 Forbidden.*robots\.txt answered 403.*\n.*--user-agent or --header/,
    );
    expect(stderr).not.toMatch(/there is no|No sitemap/i);
    expect(textOf(cwd, "report.html")).toContain("fetch-blocked");
  });

  test("when robots.txt alone is refused", async () => {
    const { origin } = await siteWith("location = /robots.txt { deny all; }");
    const { findings, notes } = await check(origin);
    expect(findings).toMatchObject([{ rule: "robots-no-sitemap", message: "robots.txt answered 403 Forbidden." }]);
    expect(notes).toEqual([expect.stringMatching(/robots\.txt answered 403.*not applied/)]);
  });

  test("and a folder that may not be listed is no firewall", async () => {
    const { origin } = await siteWith("", () => ({ "docs/a.html": page("A"), "robots.txt": "" }));
    await expect(check(`${origin}/docs/`)).rejects.toThrow("No sitemap was found");
  });
});

test("a robots.txt that answers 503 is a warning, and stops an audit with that cause", async () => {
  const { origin, url } = await siteWith("location = /robots.txt { return 503; }");
  for (const target of [origin, url]) {
    expect((await check(target)).findings).toMatchObject([
      { rule: "robots-unreachable", file: `${origin}/robots.txt`, message: expect.stringContaining("503") },
    ]);
  }
  await expect(audit(origin)).rejects.toThrow(/robots\.txt: it answered 503/);
});

test("gzip twice is an error under the name of XML, and a note for a .gz file", async () => {
  const { url } = await siteWith("gzip_types *;", (_, xml) => ({
    "sitemap.xml": gzipSync(xml),
    "sitemap.xml.gz": gzipSync(xml),
  }));
  expect((await check(url)).findings).toMatchObject([{ rule: "compression", message: "The file is gzipped twice." }]);
  expect(await check(`${url}.gz`)).toMatchObject({ findings: [], notes: [expect.stringContaining("gzips again")] });
});

test.each([
  ["an app's shell", "try_files /index.html =404;", /This is an HTML page/],
  ["a redirect to the home page", "return 302 /;", /redirects \(302\) to \S+, which is an HTML page/],
])("%s is named as HTML", async (_name, directives, message) => {
  const { url } = await siteWith(onSitemap(directives));
  expect((await check(url)).findings).toMatchObject([
    { rule: "not-a-sitemap", message: expect.stringMatching(message) },
  ]);
});

test("a redirect that ends in 404 says both", async () => {
  const { url } = await siteWith(onSitemap("return 301 /en/sitemap.xml;"));
  await expect(check(url)).rejects.toThrow(/redirects \(301\) to \S+en\/sitemap.xml, which answered 404/);
});

test.each([
  ["the wrong content type", "types {} default_type text/html;", /Content-Type "text\/html"/],
  ["a redirect", "return 301 /real.xml;", /redirects \(301\) to \S+real\.xml/],
  ["noindex", 'add_header X-Robots-Tag "noindex, follow";', /X-Robots-Tag.*no harm/],
  ["a slow reply", "limit_rate 1k;", /took [\d.]+ seconds/],
])("%s is a note", async (_name, directives, note) => {
  const { url } = await siteWith(onSitemap(directives), (_, xml) => ({
    "real.xml": xml,
    "sitemap.xml": xml + " ".repeat(7000),
  }));
  expect(await check(url)).toMatchObject({ findings: [], notes: [expect.stringMatching(note)] });
});

describe("--as-googlebot", () => {
  const CAVEAT = expect.stringMatching(/verifies addresses/);

  test("asks once more for robots.txt and the sitemap, and only then", async () => {
    const { url, log } = await siteWith("");
    await check(url);
    expect(log()).not.toContain("Googlebot");
    const result = await check(url, { asGooglebot: true, crawl: { userAgent: "mine" } });
    expect(result).toMatchObject({ findings: [], notes: [expect.stringContaining("fared the same"), CAVEAT] });
    await expect.poll(() => log().match(/GET \S+(?=.*Googlebot)/g)).toEqual(["GET /robots.txt", "GET /sitemap.xml"]);
  });

  test.each([
    ["a refused sitemap", onSitemap(toGooglebot("return 403;")), "fetch-blocked", /user agent: it answered 403/],
    ["a page in its place", onSitemap(toGooglebot("rewrite ^ /index.html;")), "fetch-blocked", /HTML page/],
    ["a failing robots.txt", `location = /robots.txt { ${toGooglebot("return 500;")} }`, "robots-unreachable", /500/],
    [
      "another robots.txt",
      `location = /robots.txt { ${toGooglebot("rewrite ^ /closed.txt;")} }`,
      "fetch-blocked",
      /disallow/,
    ],
  ])("warns of %s that only Googlebot gets", async (_name, directives, rule, message) => {
    const { origin } = await siteWith(directives, () => ({ "closed.txt": "User-agent: *\nDisallow: /" }));
    for (const run of [check, audit]) {
      expect(await run(origin, { asGooglebot: true })).toMatchObject({
        findings: [{ rule, severity: "warning", field: "User-Agent", message: expect.stringMatching(message) }],
        notes: [CAVEAT],
      });
    }
  });

  test("says when Googlebot gets other entries", async () => {
    const { url } = await siteWith(onSitemap(toGooglebot("rewrite ^ /more.xml;")), (own) => ({
      "more.xml": sitemap(own, ["/", "/a"]),
    }));
    expect((await check(url, { asGooglebot: true })).notes).toEqual([
      expect.stringContaining("2 entries, not 1"),
      CAVEAT,
    ]);
  });

  test("says when Googlebot alone is let in", async () => {
    const { url } = await siteWith("if ($http_user_agent !~ Googlebot) { return 403; }");
    const { code, stdout } = await cli(["check", url, "--as-googlebot"]);
    expect([code, stdout]).toEqual([
      2,
      expect.stringMatching(/: 403, .*as Googlebot: 200[\s\S]*Google may not be stopped/),
    ]);
  });
});
