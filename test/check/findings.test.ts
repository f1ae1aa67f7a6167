import fc from "fast-check";
import { check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { anySitemap } from "../support/any-sitemap.js";
import { cli } from "../support/cli.js";
import { alternate, fileWith, findingsIn, H, url, urlset } from "../support/sitemaps.js";

const many = (count, record) => Array.from({ length: count }, (_, n) => record(n)).join("\n");
const verdictOn = async (record) =>
  (await check(fileWith(urlset(url("/"), record)))).findings.map(({ severity, rule }) => `${severity} ${rule}`);

test.each([
  ["2024-02-29T23:59:59.1234567891-08:00", []],
  ["2023-02-29", ["error lastmod-invalid"]],
  ["2024-03-01T08:30:00", ["error lastmod-invalid"]],
  ["2024-03-01T08:30:00+0100", ["error lastmod-invalid"]],
  ["", ["error lastmod-invalid"]],
  ["2024-03-01T08:30Z", ["warning lastmod-invalid"]],
  ["2024-03", ["warning lastmod-invalid"]],
])("the lastmod %j", async (lastmod, expected) => {
  expect(await verdictOn(url("/a", `<lastmod>${lastmod}</lastmod>`))).toEqual(expected);
});

test.each([
  [`${H}/a?b[]=1`, ["error loc-unescaped"]],
  [`${H}/100%`, ["error loc-unescaped"]],
  [`${H}/a;jsessionid=1`, ["warning loc-session-id"]],
  [`${H}/${"a".repeat(2033)}`, ["error loc-too-long"]],
  [`${H}/caf%E9/*,(1)`, []],
  ["https:/e.test/a", ["error loc-invalid"]],
  ["ftp://e.test/a", ["error loc-invalid"]],
  ["None", ["error loc-invalid"]],
  [H, ["warning loc-duplicate"]],
  ["https://e.test.evil/a", ["warning loc-mixed-origin"]],
])("the location %.40s", async (loc, expected) => {
  expect(await verdictOn(url(loc))).toEqual(expected);
});

describe("a video", () => {
  const REQUIRED = { thumbnail_loc: `${H}/t.png`, title: "T", description: "D", content_loc: `${H}/v.mp4` };
  const video = (fields, more = "") => {
    const children = Object.entries({ ...REQUIRED, ...fields }).filter(([, value]) => value !== undefined);
    return url(
      "/a",
      `<video:video>${more}${children.map(([name, value]) => `<video:${name}>${value}</video:${name}>`).join("")}</video:video>`,
    );
  };

  test("may have its elements in any order", async () => {
    expect(
      await verdictOn(video({ live: "NO" }, '<video:platform relationship="deny">tv web</video:platform>')),
    ).toEqual([]);
  });

  test.each([
    { title: undefined },
    { thumbnail_loc: "" },
    { content_loc: undefined },
    { content_loc: `${H}/a` },
    { player_loc: "/play" },
    { description: "d".repeat(2049) },
    { duration: "0" },
    { duration: "1.0" },
    { rating: "5.1" },
    { view_count: "1,000" },
    { publication_date: "yesterday" },
    { family_friendly: "true" },
    { restriction: "GB" },
  ])("case %# is invalid", async (fields) => {
    expect(await verdictOn(video(fields))).toEqual(["error video-invalid"]);
  });

  test("may have 32 tags", async () => {
    expect(await verdictOn(video({}, "<video:tag>t</video:tag>".repeat(32)))).toEqual([]);
    expect(await verdictOn(video({}, "<video:tag>t</video:tag>".repeat(33)))).toEqual(["error video-invalid"]);
  });
});

test("one URL may have several codes, in any letter case", async () => {
  expect(
    await verdictOn(url("/a", ["en", "en-gb", "x-default"].map((code) => alternate(code, "/a")).join(""))),
  ).toEqual([]);
});

test("dates that a build stamped over a few seconds are uniform", async () => {
  const stamped = many(20, (n) => url(`/${n}`, `<lastmod>2024-03-01T10:00:${10 + n}Z</lastmod>`));
  expect(await findingsIn(urlset(stamped))).toEqual(["lastmod-uniform@3"]);
});

test("a file of protocol 0.84 is held to exactly 10 MB", async () => {
  const legacy = urlset(url("/a")).replace("sitemaps.org/schemas/sitemap/0.9", "google.com/schemas/sitemap/0.84");
  expect(await findingsIn(legacy.padEnd(10_485_760))).toEqual(["legacy-namespace@2"]);
  expect(await findingsIn(legacy.padEnd(10_485_761))).toEqual(["too-large@1", "legacy-namespace@2"]);
});

test("a finding deep in a file of one line has its column and a short excerpt", async () => {
  const xml = urlset(many(9000, (n) => url(`/${n}`, n === 8000 ? "<priority>high</priority>" : ""))).replaceAll(
    "\n",
    "",
  );
  const [{ line, column, excerpt }] = (await check(fileWith(xml))).findings;
  expect([line, column]).toEqual([1, xml.indexOf("<priority>") + 1]);
  expect(excerpt.text.slice(excerpt.column - 1)).toMatch(/^<priority>high.{0,200}$/);
});

test("counts stay exact when findings are capped, and rules take other levels", async () => {
  const file = fileWith(
    urlset(
      many(7, (n) => url(`/a b${n}#c`, `<lastmod>2024-0${1 + (n % 2)}-01</lastmod>`)),
      url("/"),
      url("/"),
    ),
  );
  const result = await check(file, {
    maxFindings: 2,
    rules: { "loc-unescaped": "warning", "loc-fragment": "off", "loc-duplicate": "error" },
  });
  expect(result).toMatchObject({
    summary: { files: 1, urls: 9, errors: 1, warnings: 7 },
    omitted: 5,
    lastmodByMonth: { "2024-01": 4, "2024-02": 3, none: 2 },
  });
  expect(result.counts).toEqual({ "loc-unescaped": 7, "loc-duplicate": 1 });
});

test("a misspelt rule or level is refused", async () => {
  await expect(check("-", { rules: { "loc-duplicat": "off" } })).rejects.toMatchObject({
    code: "usage",
    hint: 'Did you mean "loc-duplicate"?',
  });
  await expect(check("-", { rules: { empty: "loud" } })).rejects.toMatchObject({ code: "usage" });
});

test("the fast paths find what the general ones find", async () => {
  const findings = async (xml) =>
    (await check(fileWith(xml))).findings.map(({ rule, line, message }) => [rule, line, message]);
  const ofUrl = (all, line) => all.filter(([rule, at]) => at === line && /^loc-(?!dup|mixed)/.test(rule));
  const property = fc.asyncProperty(anySitemap, async (xml) => {
    // No shortcut takes a record whose tag has a space in it.
    expect(await findings(xml)).toEqual(await findings(xml.replaceAll("<url>", "<url >")));
    // A file's first URL always takes the general path, and shows the origin to those after it.
    const record = /<loc>.*?<\/loc>/.exec(xml)[0];
    const [first, later] = [urlset("", `<url>${record}</url>`), urlset(url("/"), `<url>${record}</url>`)];
    expect(ofUrl(await findings(later), 4)).toEqual(ofUrl(await findings(first), 4));
  });
  await fc.assert(property, { seed: 3, numRuns: 80 });
});

test("the command exits with 1 on an error, and with 0 on a warning", async () => {
  const input = urlset(url("/a b"));
  expect(await cli(["check", "-"], { input })).toMatchObject({ code: 1, stdout: expect.stringContaining("stdin:3:6") });
  expect((await cli(["check", "-", "--rule", "loc-unescaped=warning"], { input })).code).toBe(0);
});

test("a host name of 100,000 characters is reported, and the next URL is still checked", async () => {
  const huge = `<url><loc>https://${"e".repeat(100_000)}.test/</loc></url>`;
  const { findings } = await check(fileWith(urlset(huge, url("/a", "<lastmod>soon</lastmod>"))));
  expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(["loc-too-long", "lastmod-invalid"]));
});

test("a namespace prefix of 100,000 characters is a syntax error", async () => {
  const p = "p".repeat(100_000);
  const xml = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:${p}="http://www.google.com/schemas/sitemap-image/1.1">
${url("/a", `<${p}:image><${p}:loc>a.jpg</${p}:loc></${p}:image>`)}</urlset>`;
  expect((await check(fileWith(xml))).findings.map(({ rule }) => rule)).toContain("xml-syntax");
});

test("a stray < before a million spaces is a syntax error", async () => {
  expect(await verdictOn(url("/a", `<${" ".repeat(1_000_000)}1`))).toContain("error xml-syntax");
});

test("entries opened without end inside an unclosed extension stop at the nesting limit", async () => {
  const { findings } = await check(fileWith(urlset(url("/"), url("/a", `<xhtml:link>${"<url>".repeat(20_000)}`))));
  expect(findings.map(({ message }) => message).join()).toContain("nested more than 256 deep");
});
