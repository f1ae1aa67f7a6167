import fc from "fast-check";
import { toXml } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { UrlTable } from "../../src/base/url-table.js";
import { Site } from "../../src/protocol/site.js";
import { needsEscapes, spellByParsing, spellUrl } from "../../src/protocol/url.js";
import { SITE } from "../support/build.js";
import { locsIn } from "../support/folder.js";

const spelt = (urls, options) =>
  locsIn(toXml(urls, { site: SITE, ...options })).map((loc) => loc.replaceAll("&amp;", "&"));

describe("spelling", () => {
  test.each([
    ["a space", "/a b", "/a%20b"],
    ["an existing escape", "/a%20b", "/a%20b"],
    ["a Latin-1 escape", "/gr%FCn", "/gr%FCn"],
    ["non-ASCII text", "/grün/😀", "/gr%C3%BCn/%F0%9F%98%80"],
    ["characters that new URL leaves raw", "/a[1]^|?b[]={x}`", "/a%5B1%5D%5E%7C?b%5B%5D=%7Bx%7D%60"],
    ["a stray percent sign", "/100%/50%off", "/100%25/50%25off"],
    ["a fragment", "/a#top", "/a"],
    ["dot segments", "/a/../b/./c", "/b/c"],
    ["dot segments after a name that starts with a dot", "/a/.well-known/../b/.", "/a/b/"],
    ["a path without a slash", "about.html", "/about.html"],
    ["the site's host without a scheme", "e.test/about", "/about"],
    ["credentials, a default port and capitals", "HTTPS://user:secret@E.test:443/A", "/A"],
    ["a session beside a real parameter", "/p?id=2&PHPSESSID=x", "/p?id=2"],
    ["a session in the path", "/cart;jsessionid=A1?step=2", "/cart?step=2"],
    ["only tracking parameters", "/p?utm_source=a&gclid=b", "/p"],
    ["a short sid, which is an id", "/story?sid=42", "/story?sid=42"],
  ])("%s", (_, given, expected) => expect(spelt([given])).toEqual([SITE + expected]));

  test("an international host takes Punycode", () => {
    expect(spelt(["https://faß.de/ü"], { site: "https://faß.de" })).toEqual(["https://xn--fa-hia.de/%C3%BC"]);
  });

  test("Latin-1 escapes on request leave the host and other scripts alone", () => {
    const options = { site: "https://müller.de", urlCharset: "iso-8859-1" };
    expect(spelt(["https://müller.de/ü/€?q=é"], options)).toEqual(["https://xn--mller-kva.de/%FC/%E2%82%AC?q=%E9"]);
  });

  test("paths go under the base path once", () => {
    const expected = ["p", "q", "r", "cats", ""].map((path) => `${SITE}/c/${path}`);
    expect(spelt(["/p", "q", "/c/r", "/cats", "/c", "/"], { site: `${SITE}/c` })).toEqual(expected);
  });

  test("spellings of one address become one entry", () => {
    const given = [SITE, `${SITE}/`, "/#a", "/ü", "/%C3%BC", "/%c3%bc", "/~a", "/%7Ea"];
    expect(spelt(given)).toEqual([`${SITE}/`, `${SITE}/%C3%BC`, `${SITE}/~a`]);
  });

  test("the list of dropped parameters can be adjusted", () => {
    const options = { dropParam: ["sort"], keepParam: ["utm_term"] };
    expect(spelt(["/p?sort=1&utm_term=a&utm_id=2&page=3"], options)).toEqual([`${SITE}/p?utm_term=a&page=3`]);
  });

  test.each([
    ["auto", ["/", "/a.html", "/b", "/c/", "/d/index.html", "/e.pdf", "/f.html?x=1"]],
    ["file", ["/", "/a.html", "/b.html", "/c/", "/d/", "/e.pdf", "/f.html?x=1"]],
    ["clean", ["/", "/a", "/b", "/c", "/d", "/e.pdf", "/f?x=1"]],
    ["slash", ["/", "/a/", "/b/", "/c/", "/d/", "/e.pdf", "/f/?x=1"]],
  ])("the %s style", (urlStyle, expected) => {
    const given = ["/", "/a.html", "/b", "/c/", "/d/index.html", "/e.pdf", "/f.html?x=1"];
    expect(spelt(given, { urlStyle })).toEqual(expected.map((path) => SITE + path));
  });

  test("media and other domains' alternates keep their host and query", () => {
    const alternates = [{ hreflang: "de", href: "https://e.example/a b?utm_source=x" }];
    const xml = toXml([{ loc: "/", lang: "en", images: ["https://cdn.example/i.png?w=1&utm_id=2"], alternates }], {
      site: SITE,
    });
    expect(xml).toContain("<image:loc>https://cdn.example/i.png?w=1&amp;utm_id=2</image:loc>");
    expect(xml).toContain('href="https://e.example/a%20b?utm_source=x"');
  });

  test.each([
    ["another scheme", "mailto:a@e.test", "loc-invalid"],
    ["a mistyped scheme", "https//e.test/a", "loc-invalid"],
    ["prose", "Export of our pages", "loc-invalid"],
    ["a failed formula", "#N/A", "loc-invalid"],
    ["a formula", '=HYPERLINK("https://e.test/a")', "loc-invalid"],
    ["two URLs in one cell", `${SITE}/a\n${SITE}/b`, "loc-invalid"],
    ["half a surrogate pair", "/\ud83d", "loc-invalid"],
    ["http on an https site", "http://e.test/a", "loc-out-of-scope"],
    ["a host that only starts alike", "https://e.test.example/a", "loc-out-of-scope"],
    ["2,048 characters", `${SITE}/`.padEnd(2048, "a"), "loc-too-long"],
    ["a megabyte of words", `${"e ".repeat(500_000)}/a`, "loc-too-long"],
    ["no URL", { lastmod: "2024-01-01" }, "loc-missing"],
  ])("%s is refused", (_, given, rule) => {
    const findings = [];
    const longest = `${SITE}/`.padEnd(2047, "a");
    expect(spelt([longest, given], { onFinding: (finding) => findings.push(finding) })).toEqual([longest]);
    expect(findings).toMatchObject([{ rule, line: 2 }]);
  });
});

describe("for any URL", () => {
  const pieces = [
    "/",
    "/",
    "a",
    "B",
    ".",
    "..",
    "%2e",
    "%",
    "%FC",
    "?",
    "&",
    "=",
    "#",
    "'",
    ";",
    "[",
    "\\",
    " ",
    "ü",
    "@",
    ":",
  ];
  const words = [".html", "index.html", "index", "utm_id=1", ";jsessionid=1", "c/"];
  const path = fc.array(fc.constantFrom(...pieces, ...words), { maxLength: 9 }).map((parts) => `/${parts.join("")}`);
  const hosts = [
    "e.test",
    "E.test",
    "e.test:443",
    "e.test:80",
    "0x7f.1",
    "a.1",
    "a.0x1",
    "xn--a.test",
    "-a-.b",
    "u@e.test",
    "[::1]",
  ];
  const url = fc.tuple(fc.constantFrom(...hosts), path).map(([host, rest]) => `https://${host}${rest}`);
  const runs = { seed: 1, numRuns: 20_000 };

  test("the fast path agrees with the parser, and leaves nothing to escape", () => {
    const agrees = (text) => spellUrl(text) === spellByParsing(text) && !needsEscapes(spellUrl(text) ?? "");
    fc.assert(fc.property(url, agrees), runs);
  });

  test("a page's fast path agrees with its general one, and spelling twice changes nothing, in every style", () => {
    const sites = ["auto", "file", "clean", "slash"].flatMap((urlStyle) =>
      [SITE, `${SITE}/c`].map((address) => new Site(address, { urlStyle })),
    );
    const isStable = (site, text) => {
      const once = site.locate(text);
      if (typeof once !== "string") return true;
      return [site.locateByParsing(text), site.locate(once), spellByParsing(once)].every((again) => again === once);
    };
    fc.assert(fc.property(fc.constantFrom(...sites), fc.oneof(path, url), isStable), runs);
  });
});

test("URLs that differ only in their digits are never taken for duplicates", () => {
  const table = new UrlTable();
  for (let index = 0; index < 300_000; index++) table.add(`${SITE}/${index % 1000}/${Math.floor(index / 1000)}`);
  expect(table.size).toBe(300_000);
  expect([table.find(`${SITE}/7/1`), table.find(`${SITE}/7/300`)]).toEqual([1007, -1]);
});
