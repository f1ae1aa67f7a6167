import { audit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { alternate, canonical, found, page, reply, robots, SITE, serveSite, sitemap } from "./site.js";

const NOINDEX = '<meta name="robots" content="noindex, follow">';
const refresh = (to) => page("Moved", { head: `<meta http-equiv="refresh" content="0; url=${to}">` });

/** Audits pages, given by their paths, as a folder or on a server. */
async function auditAs(kind, pagesFor, listed, options = {}) {
  const routes = (site) => ({ "/robots.txt": robots(site), "/sitemap.xml": sitemap(site, listed), ...pagesFor(site) });
  const asFile = ([path, text]) => [path.slice(1).replace(/(^|\/)$/, "$1index.html"), text];
  const { origin } = kind === "folder" ? { origin: SITE } : await serveSite(routes);
  const target = kind === "folder" ? folder(Object.fromEntries(Object.entries(routes(SITE)).map(asFile))) : origin;
  const result = await audit(target, { site: origin, rules: { "page-unlisted": "off" }, ...options });
  return { ...result, found: found(result, origin), origin };
}

describe.each(["folder", "server"])("orphans of a %s", (kind) => {
  const islands = () => ({
    "/": page("Home", { links: ["/search/", "/login/", "/about/"] }),
    "/about/": page("About"),
    "/login/": page("Log in", { head: NOINDEX }),
    "/search/": page("Search", { head: NOINDEX, links: ["/landing/", "/about/"] }),
    "/landing/": page("Landing"),
    "/thanks/": page("Thanks"),
    "/a/": page("Island A", { links: ["/b/", "/"] }),
    "/b/": page("Island B", { links: ["/a/"] }),
  });
  const LISTED = ["/", "/about/", "/landing/", "/thanks/", "/a/", "/b/"];
  const ORPHANS = ["/a/", "/b/", "/landing/", "/thanks/"].map((path) => `page-orphan ${path}`);

  test("include islands, and pages behind a noindex page", async () => {
    const { found, findings, origin } = await auditAs(kind, islands, LISTED);
    expect(found).toEqual(ORPHANS);
    const landing = findings.find(({ url }) => url.endsWith("/landing/"));
    expect(landing).toMatchObject({ pages: [`${origin}/search/`], pageCount: 1 });
    expect(landing.message).toContain("noindex");
  });

  test("are still found when a page is excluded", async () => {
    const { found, notes } = await auditAs(kind, islands, LISTED, { exclude: ["login"] });
    expect(found).toEqual(ORPHANS);
    expect(notes.some((note) => note.includes("1 page that --exclude left unread"))).toBe(kind === "server");
  });

  test("do not include what a redirect, a canonical or the home page's hreflang leads to", async () => {
    const translations = (site, en, it) =>
      (alternate("en", site + en) + alternate("it", site + it)).replaceAll("xhtml:", "");
    const pages = (site) => ({
      "/": page("Home", { links: ["/old/", "/print/"], head: translations(site, "/", "/it/") }),
      "/old/": refresh("/older/"),
      "/older/": refresh("/new/"),
      "/new/": page("New", { head: translations(site, "/new/", "/it/nuovo/") }),
      "/print/": page("Print", { head: canonical(`${site}/article/`) }),
      "/article/": page("Article", { links: ["/article/page/2/"] }),
      "/article/page/2/": page("More", { links: ["/deep/"], head: canonical(`${site}/article/`) }),
      "/deep/": page("Deep"),
      "/it/": page("Casa", { links: ["/it/chi/"] }),
      "/it/chi/": page("Chi"),
      "/it/nuovo/": page("Nuovo"),
    });
    const listed = ["/", "/new/", "/article/", "/deep/", "/it/", "/it/chi/", "/it/nuovo/"];
    expect((await auditAs(kind, pages, listed)).found).toEqual(["page-orphan /it/nuovo/"]);
  });
});

test.each([
  ["no home page", {}],
  ["a home page without links", { "/": page("Home") }],
])("in a folder with %s, an orphan is a page to which nothing links", async (_, home) => {
  const pages = () => ({ ...home, "/a/": page("A", { links: ["/b/"] }), "/b/": page("B") });
  expect((await auditAs("folder", pages, ["/a/", "/b/"])).found).toEqual(["page-orphan /a/"]);
});

describe.each(["folder", "server"])("broken links of a %s", (kind) => {
  const pages = () => ({
    "/": page("Home", { links: ["/a/", "/gone/", "/via/", "/loop/", "/here.zip", "/lost.zip", "/a/#nowhere"] }),
    "/a/": page("A", { links: ["/gone/#top", "../gone/", "/cdn-cgi/l/email-protection#0a1b", "/{{ item.url }}"] }),
    "/via/": refresh("/nope/"),
    "/loop/": refresh("/back/"),
    "/back/": refresh("/loop/"),
    "/here.zip": "PK",
    "/404.html": page("Page not found", { links: ["relative/"] }),
  });

  test("are named once each, with the pages that hold them", async () => {
    const { found, findings, origin } = await auditAs(kind, pages, ["/", "/a/"]);
    expect(found).toEqual(["/gone/", "/loop/", "/lost.zip", "/via/"].map((path) => `link-broken ${path}`));
    const holders = [`${origin}/`, `${origin}/a/`];
    expect(findings[0]).toMatchObject({ url: `${origin}/gone/`, severity: "warning", pages: holders, pageCount: 2 });
    expect(findings.find(({ url }) => url.endsWith("/via/")).message).toContain(`redirects to ${origin}/nope/, which`);
  });

  test("leave out what is excluded", async () => {
    const { found } = await auditAs(kind, pages, ["/", "/a/"], { exclude: ["gone", "*.zip", "loop"] });
    expect(found).toEqual(["link-broken /via/"]);
  });

  test("count all the pages of a template, and name the first hundred", async () => {
    const paths = Array.from({ length: 120 }, (_, at) => `/p${at}/`);
    const many = () =>
      Object.fromEntries(["/", ...paths].map((path) => [path, page(path, { links: [...paths, "/x/"] })]));
    const { findings } = await auditAs(kind, many, ["/", ...paths]);
    expect(findings).toMatchObject([{ rule: "link-broken", pageCount: 121, pages: { length: 100 } }]);
  });
});

test("a link that is refused, throttled or failing is not called broken", async () => {
  const statuses = [401, 403, 410, 429, 500];
  const pages = () => ({
    "/": page("Home", { links: statuses.map((status) => `/${status}`) }),
    ...Object.fromEntries(statuses.map((status) => [`/${status}`, reply(status)])),
  });
  expect((await auditAs("server", pages, ["/"])).found).toEqual(["link-broken /410"]);
});

test("a folder's links are judged by its host's rules", async () => {
  const pages = () => ({
    "/": page("Home", { links: ["/old", "/dead", "/round", "/api/users", "/gone"] }),
    "/a/": page("A"),
    "/_redirects": "/old /a/\n/dead /nope\n/round /about\n/about /round\n/api/* https://api.example.com/:splat 200\n",
  });
  const { found } = await auditAs("folder", pages, ["/", "/a/"], {
    hosting: "netlify",
    rules: { "hosting-rule": "off" },
  });
  expect(found).toEqual(["link-broken /dead", "link-broken /gone", "link-broken /round"]);
});

test("on GitHub Pages, a doubled slash finds its page, and a missing folder may be another repository", async () => {
  const pages = () => ({
    "/": page("Home", { links: [`${SITE}//tags/ash/`, "/resume/", "/resume/cv.pdf", "/tags/gone/", "/gone.html"] }),
    "/tags/ash/": page("Ash"),
  });
  const { found, notes } = await auditAs("folder", pages, ["/", "/tags/ash/"], { hosting: "github-pages" });
  expect(found).toEqual(["link-broken /gone.html", "link-broken /tags/gone/"]);
  expect(notes).toContainEqual(expect.stringContaining("Links lead to /resume/, which"));
});
