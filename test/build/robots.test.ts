import { expect, test } from "vitest";
import { project } from "../support/build.js";
import { writeFiles } from "../support/folder.js";

const all = (...rules) => ["User-agent: *", ...rules].join("\n");

test.each([
  ["a rule is a prefix", all("Disallow: /a"), ["/a", "/ab", "/a/b?c"], ["/A", "/b/a"]],
  ["the longest rule wins", all("Allow: /a/b", "Disallow: /a", "Disallow: /a/b/c"), ["/a", "/a/b/c"], ["/a/b"]],
  ["allow wins a tie", all("Disallow: /a", "Allow: /a"), [], ["/a"]],
  ["an empty rule allows all", all("Disallow:"), [], ["/a"]],
  [
    "wildcards and the end anchor",
    all("Disallow: /*.pdf$", "Disallow: /*?sort="),
    ["/a/b.pdf", "/x?sort=1"],
    ["/b.pdf?x=1"],
  ],
  ["an anchored run cannot overlap the one before", all("Disallow: /ab*b$"), ["/abb"], ["/ab"]],
  ["brackets are plain characters", all("Disallow: /*?f[]="), ["/a?f%5B%5D=1"], ["/a?f=1"]],
  [
    "escapes compare in any case, and are never decoded",
    all("Disallow: /%7ea", "Disallow: /%62", "Disallow: /ü", "Disallow: /x%2Fy"),
    ["/%7Ea", "/%c3%bc"],
    ["/b", "/x/y"],
  ],
  ["a rule's length is that of its own spelling", all("Disallow: /a[", "Allow: /a*b"), ["/a%5B"], ["/a%5Bb"]],
  ["a missing colon is forgiven in two words", "User-agent *\nDisallow\t/a\nDisallow /b c", ["/a"], ["/b%20c"]],
  ["a field is known by its start", "User-agents: *\nDisallowed: /a\nAllowed: /ab", ["/a"], ["/ab"]],
  [
    "allowing index.html allows its folder's address",
    all("Disallow: /x", "Allow: /x/index.html", "Disallow: /y/index.html"),
    ["/x/a", "/x/?a", "/x/index.htm"],
    ["/x/", "/y/"],
  ],
  ["a no-break space or a later BOM spoils a line", all("Disallow:\u00a0/a", "\ufeffDisallow: /b"), [], ["/a", "/b"]],
  ["a BOM that was cut short is skipped", Buffer.from(`\xef\xbb${all("Disallow: /a")}`, "latin1"), ["/a"], []],
  ["the end of a very long line is ignored", all(`Disallow: /a${"*".repeat(17_000)}b`), ["/a"], []],
  ["an escaped star is a star", all("Disallow: /a%2A"), ["/a*"], ["/ab"]],
  [
    "Googlebot's groups replace the general one",
    `${all("Disallow: /a")}\nUser-agent: GoogleBot/2.1\nDisallow: /b\nUser-agent: googlebot\nDisallow: /c`,
    ["/b", "/c"],
    ["/a"],
  ],
  ["another crawler's group does not apply", "User-agent: googlebot-image\nDisallow: /", [], ["/a"]],
  [
    "a Sitemap line does not end a group",
    "User-agent: *\nSitemap: https://e.test/s.xml\nUser-agent: other\nDisallow: /a",
    ["/a"],
    [],
  ],
  ["a BOM, bare CRs, comments and typos", "\ufeffuser agent: * # all\rDisalow: /a # private\r", ["/a"], []],
  ["many wildcards on a long path", all(`Disallow: /${"*a".repeat(500)}b`), [], [`/${"a".repeat(2000)}`]],
])("in robots.txt, %s", async (_, robots, blocked, allowed) => {
  const site = project();
  writeFiles(site.out, { "robots.txt": robots });
  const urls = ["/open", ...allowed];
  await site.build([[...blocked, ...urls]]);
  expect(site.listed()).toEqual(urls);
});
