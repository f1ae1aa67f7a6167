import { describe, expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { folder } from "../support/folder.js";
import { alternate, canonical, found, page, robots, SITE, serveSite, sitemap } from "./site.js";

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
      "/article/": page("Article", { links: ["/deep/"] }),
      "/deep/": page("Deep"),
      "/it/": page("Casa", { links: ["/it/chi/"] }),
      "/it/chi/": page("Chi"),
      "/it/nuovo/": page("Nuovo"),
    });
    const listed = ["/", "/new/", "/article/", "/deep/", "/it/", "/it/chi/", "/it/nuovo/"];
    expect((await auditAs(kind, pages, listed)).found).toEqual(["page-orphan /it/nuovo/"]);
  });
});

test("in a folder with no home page, an orphan is a page to which nothing links", async () => {
  const pages = () => ({ "/a/": page("A", { links: ["/b/"] }), "/b/": page("B") });
  expect((await auditAs("folder", pages, ["/a/", "/b/"])).found).toEqual(["page-orphan /a/"]);
});
