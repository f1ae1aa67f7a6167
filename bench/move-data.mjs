// A site of small pages that has moved every one of them.
import { slug } from "./data.mjs";
import { pagePath } from "./site-data.mjs";

const PER_FILE = 50_000;
const XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const several = (length, make) => Array.from({ length }, (_, index) => make(index)).join("\n");

export const oldPath = (number) => (number === 0 ? "/" : `/${2010 + (number % 15)}/${slug(number).split("/").at(-1)}/`);

/** Each file of the new site, as its path and text. */
export function* movedSite(pages, origin) {
  const files = Math.ceil(pages / PER_FILE);
  const parts = several(files, (file) => `<sitemap><loc>${origin}/sitemap-${file}.xml</loc></sitemap>`);
  yield ["/sitemap.xml", `<sitemapindex ${XMLNS}>${parts}</sitemapindex>`];
  for (let file = 0; file < files; file++) {
    const entry = (at) => `<url><loc>${origin}${pagePath(file * PER_FILE + at)}</loc></url>`;
    const entries = several(Math.min(PER_FILE, pages - file * PER_FILE), entry);
    yield [`/sitemap-${file}.xml`, `<urlset ${XMLNS}>${entries}</urlset>`];
  }
  for (let number = 0; number < pages; number++) {
    const links = several(5, (child) => `<a href="${pagePath((number * 5 + child + 1) % pages)}">More</a>`);
    const words = slug(number).split("/").at(-1).replaceAll("-", " ");
    yield [pagePath(number), `<!doctype html><title>${words}</title><body><main>${words}</main>${links}`];
  }
}
