import { join } from "node:path";
import { build } from "sitemapsmith";
import { expect, it, onTestFinished } from "vitest";
import { crawl, enterFolder, page } from "../support/crawl.js";
import { html, textOf, writeFiles } from "../support/folder.js";
import { freePort, startNginx } from "../support/services.js";

const PAIR =
  '<link rel="alternate" hreflang="en" href="/shoes.html"><link rel="alternate" hreflang="it" href="/it/scarpe.html">';

const PAGES = {
  "about/index.html": page("About", ["../index.html", "team.html"]),
  "about/team.html": page("Team", ["./"], '<meta property="article:modified_time" content="2024-03-01T08:00:00Z">'),
  "blog/index.html": page("Blog"),
  "caf\u00e9 & bar.html": page("Café"),
  "100%.html": page("Per cent"),
  "shoes.html": page("Shoes", [], PAIR),
  "it/scarpe.html": page("Scarpe", [], PAIR),
  "gallery.html": html({ body: '<main><h1>Gallery</h1><img src="photos/one.jpg" alt="One"></main>' }),
  "draft.html": page("Draft", [], '<meta name="robots" content="noindex">'),
  "print.html": page("Shoes", [], '<link rel="canonical" href="https://e.test/shoes.html">'),
  "moved.html": page("Moved", [], '<meta http-equiv="refresh" content="0; url=/blog/">'),
  "private/plans.html": page("Plans"),
  "404.html": page("Page not found"),
  "guide.pdf": "%PDF-1.4",
};

async function serve(home) {
  const port = await freePort();
  onTestFinished((await startNginx(home, port, "root site; error_page 404 /404.html;")).stop);
  return `http://127.0.0.1:${port}`;
}

it("gives the same sitemap for a fully linked folder and for that folder behind nginx", async () => {
  const home = enterFolder();
  const links = Object.keys(PAGES).map((path) => encodeURI(path).replace("blog/index.html", "blog"));
  const robots = "User-agent: *\nDisallow: /private/\n";
  writeFiles(join(home, "site"), { ...PAGES, "index.html": page("Home", links), "robots.txt": robots });
  const options = { site: "https://e.test", images: true, documents: true, state: false };

  await build({ ...options, sources: ["site"], out: "from-folder" });
  const { xml, urls, findings } = await crawl(await serve(home), options);

  expect(xml).toBe(textOf("from-folder", "sitemap.xml"));
  expect({ urls, findings }).toEqual({ urls: 10, findings: [] });
  for (const part of ["<lastmod>2024-03-01", "/photos/one.jpg", 'hreflang="it"']) expect(xml).toContain(part);
});
