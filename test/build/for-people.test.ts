import { join } from "node:path";
import { audit, check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { paths, project, SITE } from "../support/build.js";
import { folder, textOf, writeFiles } from "../support/folder.js";
import { peopleSite } from "../support/people-site.js";

/** The page's headings and the text of its links, in order. */
const outlineOf = (html) =>
  Array.from(
    html.replace(/<nav.*?<\/nav>/gs, "").matchAll(/<(h[23]|a)\b[^>]*>(.*?)<\/\1>/g),
    ([, tag, inner]) => `${{ h2: "## ", h3: "### ", a: "" }[tag]}${inner.replace(/<.*?>/g, "")}`,
  );

/** `pages` gives each file's title, and its `lang` after a `@`. */
async function pageOf(pages, options) {
  const files = Object.entries(pages).map(([name, said]) => {
    const [title, lang] = said.split("@");
    return [
      name,
      `<!doctype html><html${lang ? ` lang="${lang}"` : ""}><meta charset="utf-8"><title>${title}</title><p>${name}</p>`,
    ];
  });
  const site = project({ html: true, ...options });
  await site.build([folder(Object.fromEntries(files))]);
  return textOf(site.out, "sitemap.html");
}

describe("sitemap.html", () => {
  test("is by language, then by section, then in each language's own order of titles", async () => {
    const html = textOf((await peopleSite({ html: true })).dist, "sitemap.html");
    const outline = outlineOf(html).join(", ");
    expect(outline).toContain(
      "## English, Home, About us, ### Help, Care, Returns, ### Journal, Journal, apples &amp; &lt;pears&gt;, Part 2, Part 10, ### Shop, Bowl, Mug, ## العربية, الرئيسية",
    );
    expect(outline).toContain("## Svenska, Hem, Om oss, ### Dagbok, Dagbok, Aska, Zink, Ägg, ### Help");
    expect(html.match(/<(?:html|section).*>/g)).toEqual([
      '<html lang="en" dir="ltr">',
      '<section id="en" lang="en" dir="ltr">',
      '<section id="ar" lang="ar" dir="rtl">',
      '<section id="sv" lang="sv" dir="ltr">',
    ]);
  });

  test("of a site in one language is in that language, however its templates spell it", async () => {
    const html = await pageOf({
      "index.html": "בית@he_IL",
      "a.html": "א@he-il",
      "b.html": "ב@he",
      "c.html": "ג@{{ lang }}",
    });
    expect([html.match(/<html.*>/)[0], outlineOf(html)]).toEqual([
      '<html lang="he-IL" dir="rtl">',
      ["בית", "א", "ב", "ג"],
    ]);
    expect(html).toContain("<h1>מפת האתר");
  });

  test("keeps apart the regions that have folders, and the scripts of Chinese", async () => {
    const pages = { "en-gb/a.html": "A@en-GB", "en-us/a.html": "A@en-US", "s.html": "简@zh-CN", "t.html": "繁@zh-TW" };
    expect((await pageOf(pages)).match(/(?<=<section id=")[^"]*/g)).toEqual(["en-GB", "en-US", "zh-CN", "zh-TW"]);
  });

  test("takes a list's languages from --languages, and shows its paths", async () => {
    const site = project({ html: true, languages: ["en", "fa"] });
    await site.build([["/", "/shop/b", "/shop/a", "/x", "/fa/", "/fa/چای"]]);
    expect(outlineOf(textOf(site.out, "sitemap.html")).join(", ")).toBe(
      "## English, /, /x, ### Shop, /shop/a, /shop/b, ## فارسی, /fa/, /fa/چای",
    );
  });

  test("looks below a folder that holds everything, and tells equal titles apart", async () => {
    const pages = { "index.html": "Home", "docs/a/1.html": "Setup", "docs/a/2.html": "Setup", "docs/faq.html": "FAQ" };
    expect(outlineOf(await pageOf(pages))).toEqual([
      "Home",
      "FAQ",
      "## A",
      "Setup /docs/a/1.html",
      "Setup /docs/a/2.html",
    ]);
  });

  test("of a large site has every link, in folds of at most 500, whatever the order of the input", async () => {
    const [site, other] = [project({ html: true }), project({ html: true })];
    await Promise.all([site.build([paths(1201)]), other.build([paths(1201).reverse()])]);
    const html = textOf(site.out, "sitemap.html");
    expect(outlineOf(html)).toEqual(paths(1201));
    expect(html.match(/(?<=<summary>).*(?=<\/summary>)/g).map((line) => line.replace(/<.*?>/g, ""))).toEqual([
      "/p/0 – /p/400 (401)",
      "/p/401 – /p/801 (401)",
      "/p/802 – /p/1200 (399)",
    ]);
    expect(textOf(other.out, "sitemap.html")).toBe(html);
  });
});

describe("--styled", () => {
  const LINE = '<?xml-stylesheet type="text/css" href="/sitemap.css"?>';

  test("names its sheet in the index and in each sitemap, which pass check and audit", async () => {
    const { dist, result } = await peopleSite({ styled: true, html: true, splitBy: "language", robots: true });
    expect(result.files.map(({ path }) => textOf(dist, path).includes(LINE))).toEqual(Array(4).fill(true));
    expect(result.otherFiles.map(({ path }) => path)).toEqual(["sitemap.html", "sitemap.css", "robots.txt"]);
    expect(await check(join(dist, "sitemap.xml"), { site: SITE })).toMatchObject({ findings: [] });
    const { findings } = await audit(dist, { site: SITE });
    expect(findings.filter(({ rule }) => !rule.includes("orphan"))).toEqual([]);
  });

  test.each([
    [{ site: `${SITE}/docs/`, name: "a b.xml" }, "a b.xml", "/docs/a%20b.css"],
    [{ filesUrl: "https://cdn.test/maps/" }, "sitemap.xml", "/maps/sitemap.css"],
  ])("finds the sheet beside the files with %o", async (options, file, href) => {
    const site = project({ styled: true, ...options });
    await site.build([["/a"]]);
    expect(textOf(site.out, file)).toContain(`href="${href}"`);
    expect((await site.build([["/a"]])).otherFiles).toMatchObject([
      { path: file.replace("xml", "css"), changed: false },
    ]);
  });

  test("never replaces a sheet that someone else wrote", async () => {
    const site = project({ styled: true });
    writeFiles(site.out, { "sitemap.css": "url { color: red }" });
    await expect(site.build([["/"]])).rejects.toMatchObject({ code: "refused" });
    expect(site.snapshot()).toEqual({ "sitemap.css": "url { color: red }" });
  });

  test.each([{ stylesheet: "/mine.xsl" }, { format: "txt" }, { out: "-" }])("is refused with %o", async (options) => {
    await expect(project({ styled: true, ...options }).build([["/"]])).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining("--styled"),
    });
  });
});
