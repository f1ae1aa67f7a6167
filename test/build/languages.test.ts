import { describe, expect, test } from "vitest";
import { paths, project, rulesOf, SITE, setClock } from "../support/build.js";
import { folder, html } from "../support/folder.js";

const links = (byCode) => Object.entries(byCode).map(([hreflang, href]) => ({ hreflang, href }));
const linking = (byCode, head = "") =>
  html({
    head:
      head +
      links(byCode)
        .map(({ hreflang, href }) => `<link rel="alternate" hreflang="${hreflang}" href="${href}">`)
        .join(""),
  });

async function built(sources, options) {
  const site = project(options);
  return { ...site, result: await site.build(sources) };
}

describe("by folder", () => {
  test("equal paths are paired, with one language unprefixed and folders in any case", async () => {
    const site = await built([["/", "/IT/", "/about", "/IT/about", "/fr/about/", "/only", "/italy"]], {
      languages: ["en", "it", "fr"],
      xDefault: "en",
    });
    expect(site.linksOf("/IT/about")).toEqual({
      en: "/about",
      it: "/IT/about",
      fr: "/fr/about/",
      "x-default": "/about",
    });
    expect(site.linksOf("/about")).toEqual(site.linksOf("/IT/about"));
    expect(site.linksOf("/")).toEqual({ en: "/", it: "/IT/", "x-default": "/" });
    expect([site.linksOf("/only"), site.linksOf("/italy"), site.result.findings]).toEqual([{}, {}, []]);
  });

  test("where every language has a folder, other pages have no language", async () => {
    const site = await built([["/a", "/en/a", "/pt_br/a"]], { languages: ["en", "pt-BR"] });
    expect([site.linksOf("/a"), site.linksOf("/en/a")]).toEqual([{}, { en: "/en/a", "pt-BR": "/pt_br/a" }]);
  });

  test("a language may have another folder or another domain", async () => {
    const languages = { en: SITE, it: "italiano", de: "https://e.example" };
    const site = await built([["/a?p=2", "/italiano/a?p=2"]], { languages });
    expect(site.linksOf("/a?p=2")).toEqual({ en: "/a?p=2", it: "/italiano/a?p=2", de: "https://e.example/a?p=2" });
    const german = await built([["/a"]], {
      languages: { ...languages, it: `${SITE}/italiano` },
      site: "https://e.example",
    });
    expect(german.text()).toContain(`hreflang="it" href="${SITE}/italiano/a"`);
  });

  test("a page's own links beat an equal path that contradicts them", async () => {
    const gift = { en: "/en/gift.html", de: "/de/geschenk.html" };
    const poison = { en: "/en/poison.html", de: "/de/gift.html" };
    const pages = Object.fromEntries(
      [gift, poison].flatMap((pair) => Object.values(pair).map((path) => [path, linking(pair)])),
    );
    const site = await built([folder(pages)], { languages: ["en", "de"] });
    expect([site.linksOf("/en/gift.html"), site.linksOf("/de/gift.html")]).toEqual([gift, poison]);
  });

  test("a page whose lang contradicts its folder is reported", async () => {
    const site = await built([folder({ "en/a.html": html(), "it/a.html": html({ lang: "en" }) })], {
      languages: ["en", "it"],
    });
    expect(site.result.findings).toMatchObject([{ rule: "hreflang-conflict", url: `${SITE}/it/a.html` }]);
  });

  test.each([
    ["en-UK", "en-GB"],
    ["jp", "ja"],
    ["deu", "de"],
  ])("the code %s is refused with the suggestion %s", async (code, meant) => {
    await expect(built([["/"]], { languages: [code] })).rejects.toMatchObject({
      code: "usage",
      hint: `Did you mean "${meant}"?`,
    });
  });
});

describe("by group", () => {
  test("translated slugs are paired, each cluster with its own x-default", async () => {
    const rows = [
      { loc: "/en/shoes", lang: "en_US", group: 1 },
      { loc: "/en/hats", lang: { code: "en-us" }, group: 2 },
      { loc: "/it/scarpe", lang: "it", group: 1 },
      { loc: "/it/cappelli", lang: "it", group: 2 },
    ];
    const site = await built([rows], { xDefault: "en-US" });
    expect(site.linksOf("/it/scarpe")).toEqual({ "en-US": "/en/shoes", it: "/it/scarpe", "x-default": "/en/shoes" });
    expect(site.linksOf("/it/cappelli")["x-default"]).toBe("/en/hats");
  });

  test("two URLs for one language are reported, and neither is picked", async () => {
    const site = await built([["en", "de", "it", "it"].map((lang, index) => ({ loc: `/${index}`, lang, group: "g" }))]);
    expect(rulesOf(site.result)).toEqual(["hreflang-conflict"]);
    expect([site.linksOf("/0"), site.linksOf("/2"), site.linksOf("/3")]).toEqual([{ en: "/0", de: "/1" }, {}, {}]);
  });
});

describe("by declared links", () => {
  test("a missing self link and return link are added", async () => {
    const site = await built([
      folder({ "a.html": linking({ it: "/b.html", de: "https://e.example/c" }), "b.html": html({ lang: "it" }) }),
    ]);
    const cluster = { en: "/a.html", it: "/b.html", de: "https://e.example/c" };
    expect([site.linksOf("/a.html"), site.linksOf("/b.html")]).toEqual([cluster, cluster]);
  });

  test("a declared x-default beats the option, and a language chooser gets no language", async () => {
    const cluster = { en: "/en.html", it: "/it.html", "x-default": "/" };
    const site = await built(
      [folder({ "index.html": html(), "en.html": linking(cluster), "it.html": linking(cluster) })],
      { xDefault: "it" },
    );
    expect([site.linksOf("/"), site.linksOf("/it.html"), site.result.findings]).toEqual([cluster, cluster, []]);
  });

  test("members that are noindex or gone are dropped with a warning", async () => {
    const cluster = { en: "/en.html", it: "/it.html", de: "/de.html", fr: "/gone.html" };
    const noindex = '<meta name="robots" content="noindex">';
    const site = await built([
      folder({ "en.html": linking(cluster), "it.html": linking(cluster), "de.html": linking(cluster, noindex) }),
    ]);
    expect(site.linksOf("/en.html")).toEqual({ en: "/en.html", it: "/it.html" });
    expect(rulesOf(site.result)).toEqual(["hreflang-return", "hreflang-return"]);
  });

  test("links take the spelling under which their target is listed", async () => {
    const cluster = { en: "/index.html", it: "/it" };
    const site = await built([folder({ "index.html": linking(cluster), "it/index.html": linking(cluster) })]);
    expect(site.linksOf("/")).toEqual({ en: "/", it: "/it/" });
  });

  test("untranslated pages that point at a home page do not spoil its cluster", async () => {
    const homes = { en: "/", it: "/it/" };
    const rows = [
      ...Object.values(homes).map((loc) => ({ loc, alternates: links(homes) })),
      ...["/a", "/b"].map((loc) => ({ loc, alternates: links({ en: loc, it: "/it/" }) })),
    ];
    const site = await built([rows]);
    expect([site.linksOf("/it/"), site.linksOf("/a")]).toEqual([homes, {}]);
    expect(rulesOf(site.result)).toEqual(["hreflang-conflict", "hreflang-conflict"]);
  });

  test("links follow a transform that moves or drops their target", async () => {
    const cluster = { en: "/a", it: "/b", de: "/c" };
    const transform = (entry) => (entry.loc.endsWith("/c") ? null : { ...entry, loc: `${entry.loc}/` });
    const site = await built([Object.values(cluster).map((loc) => ({ loc, alternates: links(cluster) }))], {
      transform,
    });
    expect(site.linksOf("/a/")).toEqual({ en: "/a/", it: "/b/" });
  });

  test("a mobile link is kept beside the translations", async () => {
    const alternates = [
      { media: "only screen and (max-width: 640px)", href: "https://m.e.test/a" },
      ...links({ en: "/a", it: "/b" }),
    ];
    const site = await built([[{ loc: "/a", alternates }, "/b"]]);
    expect(site.entryOf("/a")).toContain('media="only screen and (max-width: 640px)" href="https://m.e.test/a"');
    expect(site.entryOf("/b")).not.toContain("media=");
  });
});

describe("splitting", () => {
  test("by language keeps every file in scope, and never nests an index", async () => {
    const site = await built([["/a", "/it", "/it/a", "/it/b", "/it/c"]], {
      languages: ["en", "it"],
      splitBy: "language",
      maxUrls: 2,
    });
    expect(Object.fromEntries(site.listed().map((path) => [path, site.listed(path.slice(1))]))).toEqual({
      "/it/sitemap.xml": ["/it/a", "/it/b"],
      "/it/sitemap-2.xml": ["/it/c"],
      "/sitemap-en.xml": ["/a"],
      "/sitemap-it.xml": ["/it"],
    });
  });

  test("by language works from the entries' own languages", async () => {
    const site = await built([[{ loc: "/de/a", lang: "de-CH" }, { loc: "/shop/a", lang: "fr" }, "/x"]], {
      splitBy: "language",
    });
    expect(site.files()).toEqual(["de/sitemap.xml", "sitemap-1.xml", "sitemap-fr.xml", "sitemap.xml"]);
  });

  test("by folder leaves out of folders what is not safely inside one", async () => {
    const site = await built([["/blog", "/blog/a", "/café/a", "/..%2F..%2Fetc/a", "/.git/a", "/a%3Ab/c"]], {
      splitBy: "folder",
    });
    expect(site.files()).toEqual(["blog/sitemap.xml", "café/sitemap.xml", "sitemap-1.xml", "sitemap.xml"]);
    expect(site.listed()).toContain("/caf%C3%A9/sitemap.xml");
  });

  test("by function gives names that neither escape nor collide", async () => {
    const names = { "/a": "../Products", "/b": "1", "/c": null };
    const site = await built([Object.keys(names)], { splitBy: ({ loc }) => names[loc.replace(SITE, "")] });
    expect(site.files()).toEqual(["sitemap--products.xml", "sitemap-1-2.xml", "sitemap-1.xml", "sitemap.xml"]);
  });
});

test("fresh articles fill news files of 1,000, and an old one keeps only its URL", async () => {
  setClock("2024-03-03T12:00:00Z");
  const article = (loc, publicationDate) => ({
    loc,
    news: { publication: { name: "P", language: "en-US" }, title: "T", publicationDate },
  });
  const site = await built([[...paths(1001).map((loc) => article(loc, "2024-03-02")), article("/old", "2024-03-01")]]);
  expect(site.result.files.map(({ path, urls }) => `${path} ${urls}`)).toEqual([
    "sitemap.xml 0",
    "sitemap-1.xml 1",
    "sitemap-news-1.xml 1000",
    "sitemap-news-2.xml 1",
  ]);
  expect(site.entryOf("/old")).not.toContain("news");
  expect(site.entryOf("/p/0")).toContain("<news:language>en</news:language>");
});

test("a stray page in the folder of the language without a prefix does not pass in silence", async () => {
  const { findings } = await project({ languages: ["en", "it"] }).build([["/", "/a", "/en/old", "/it/", "/it/a"]]);
  expect(findings).toMatchObject([{ message: expect.stringContaining("2 URLs are in no language's folder") }]);
});

test.each([[["en", "EN"]], [{ en: "", de: "/" }]])(
  "two languages in one folder, %j, are refused",
  async (languages) => {
    await expect(project({ languages }).build([["/"]])).rejects.toThrow("--languages puts both");
  },
);
