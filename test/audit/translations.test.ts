import { audit } from "sitemapsmith";
import { beforeEach, describe, expect, test } from "vitest";
import { project, rulesOf } from "../support/build.js";
import { crawl, enterFolder, redirect } from "../support/crawl.js";
import { folder } from "../support/folder.js";
import { alternate, canonical, page, robots, SITE, serveSite, sitemap } from "./site.js";

beforeEach(() => void enterFolder());

const hreflang = (byCode) =>
  Object.entries(byCode)
    .map(([code, href]) => `<link rel="alternate" hreflang="${code}" href="${href}">`)
    .join("");

describe("hreflang targets that the sitemap does not list", () => {
  const files = (site) => {
    const links = ["de", "es", "fr", "it", "nl"].map((code) => alternate(code, `${site}/${code}.html`)).join("");
    return {
      "robots.txt": robots(site, "User-agent: *\nDisallow: /nl"),
      "sitemap.xml": sitemap(site, [["/", alternate("en", `${site}/`) + links + alternate("pt", "https://pt.test/")]]),
      "index.html": page("Home"),
      "de.html": page("Start", { head: '<meta name="robots" content="noindex">' }),
      "fr.html": page("Accueil", { head: '<meta http-equiv="refresh" content="0;url=/">' }),
      "it.html": page("Inizio", { head: canonical(`${site}/`) }),
      "nl.html": page("Begin"),
    };
  };
  const expected = ["de", "es", "fr", "it", "nl"].map((value) => ({ rule: "hreflang-target", value, line: 3 }));

  test("are judged in a folder", async () => {
    expect((await audit(folder(files(SITE)), { site: SITE })).findings).toMatchObject(expected);
  });

  test.each([{}, { sample: 1 }])("are fetched from a site, with %j", async (options) => {
    const { origin } = await serveSite((site) =>
      Object.fromEntries(
        Object.entries(files(site)).map(([path, body]) => [`/${path.replace("index.html", "")}`, body]),
      ),
    );
    const { findings } = await audit(origin, options);
    expect(findings).toMatchObject(expected);
    expect(findings[1].message).toBe(`The "es" translation ${origin}/es.html answers 404 Not Found.`);
  });
});

describe("an x-default that redirects by language", () => {
  const homes = hreflang({ en: "/en/", de: "/de/", "x-default": "/" });

  test("is kept by a crawl, for the home page and deeper, and passes the audit", async () => {
    const deeper = hreflang({ en: "/en/a", de: "/de/a", "x-default": "/a" });
    const built = { xml: "" };
    const { origin } = await serveSite((site) => ({
      "/robots.txt": robots(site),
      "/sitemap.xml": (_, response) => response.writeHead(built.xml ? 200 : 404).end(built.xml),
      "/": redirect("/en/", 302),
      "/a": redirect("/en/a", 307),
      "/en/": page("Home", { head: homes, links: ["/en/a", "/de/"] }),
      "/de/": page("Start", { head: homes, links: ["/de/a"] }),
      "/en/a": page("Tea", { head: deeper }),
      "/de/a": page("Tee", { head: deeper }),
    }));
    const { xml, rules } = await crawl(origin);
    const defaults = [...xml.matchAll(/"x-default" href="(.*?)"/g)].map(([, href]) => href.replace(origin, ""));
    expect({ defaults, rules }).toEqual({ defaults: ["/", "/a", "/", "/a"], rules: [] });
    built.xml = xml;
    expect((await audit(origin)).findings).toEqual([]);
  });

  test("is kept in a folder, where a language's link to the same stub is dropped", async () => {
    const head = homes + hreflang({ fr: "/" });
    const root = folder({
      "index.html": '<meta http-equiv="refresh" content="0;url=/en/">',
      "en/index.html": page("Home", { head }),
      "de/index.html": page("Start", { head }),
    });
    const site = project();
    expect(rulesOf(await site.build([root]))).toEqual(["hreflang-return"]);
    expect(site.linksOf("/de/")).toEqual({ en: "/en/", de: "/de/", "x-default": "/" });
  });
});

test("--languages pairs pages whose own links name only each language's home", async () => {
  const head = hreflang({ en: "/", de: "/de/" });
  const names = ["", "a/", "de/", "de/a/"];
  const site = project({ languages: ["en", "de"] });
  await site.build([
    folder(Object.fromEntries(names.map((name) => [`${name}index.html`, page(`P ${name}`, { head })]))),
  ]);
  const [homes, pages] = [
    { en: "/", de: "/de/" },
    { en: "/a/", de: "/de/a/" },
  ];
  expect(names.map((name) => site.linksOf(`/${name}`))).toEqual([homes, pages, homes, pages]);
});
