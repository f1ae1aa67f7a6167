import { rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "sitemapsmith";
import { SITE } from "./build.js";
import { folder, html, textOf, writeFiles } from "./folder.js";

/** A post with paragraphs of its own. */
export function post(topic, { title = topic, head, more = "" } = {}) {
  const paragraphs = ["Why", "How", "When", "Where"].map(
    (word) => `<p>${word} we make ${topic}, told at some length.</p>`,
  );
  return html({ title, head, body: `<main><h1>${title}</h1>${paragraphs.join("")}${more}</main>` });
}

const short = (url) => url?.replace(SITE, "");

/** A result's losses as `{ path: reason }`, with ` to PATH` after the reason of a page that has moved. */
export const lossesOf = ({ lost }) =>
  Object.fromEntries(
    lost.map(({ url, reason, movedTo }) => [short(url), reason + (movedTo ? ` to ${short(movedTo)}` : "")]),
  );

/** A project whose `dist` is emptied and filled with the given files before each build, as a generator does. */
export function movingSite(projectFiles = {}, defaults = {}) {
  const root = folder(projectFiles);
  const [dist, state] = [join(root, "dist"), join(root, "site.state")];
  const again = ({ redirects = defaults.redirects, ...options } = {}) =>
    build({
      site: SITE,
      sources: [dist],
      state,
      ...defaults,
      ...options,
      redirects: redirects ? join(root, redirects) : undefined,
    });
  function deploy(files, options) {
    rmSync(dist, { recursive: true, force: true });
    writeFiles(dist, { "index.html": post("home"), ...files });
    return again(options);
  }
  const lastmodOf = (path) =>
    new RegExp(`<loc>${SITE}${path}</loc><lastmod>(.*?)<`).exec(textOf(dist, "sitemap.xml"))?.[1];
  return { root, deploy, again, lastmodOf, text: (name) => textOf(root, name) };
}

/**
 * Lists one page at the first address of each pair and then at the second, and gives the second build's result.
 * Any address will do, since `transform` gives it to the page.
 */
export async function move(site, pairs, options) {
  const at = (side) => {
    const files = Object.fromEntries(pairs.map((_, index) => [`${side}-${index}.html`, post(`thing ${index}`)]));
    const transform = (entry) => ({
      ...entry,
      loc: pairs[/-(\d+)(?:\.html|\/)?$/.exec(entry.loc)?.[1]]?.[side] ?? entry.loc,
    });
    return [files, { ...options, transform, force: true, initState: side === 0 }];
  };
  await site.deploy(...at(0));
  return site.deploy(...at(1));
}
