import { existsSync, readFileSync, rmSync } from "node:fs";
import { extname, join } from "node:path";
import fc from "fast-check";
import { audit, build } from "sitemapsmith";
import { expect, test } from "vitest";
import { setClock } from "../support/build.js";
import { enterFolder } from "../support/crawl.js";
import { folder, writeFiles } from "../support/folder.js";
import { themed, word } from "../support/outage-site.js";
import { serve } from "../support/server.js";
import { canonical, found, SITE } from "./site.js";

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 12), endOnFailure: true };
const deployTime = (deploy) => `2025-0${deploy + 1}-10T09:30:00Z`;

const anyPage = fc.record({
  name: fc.constantFrom("%.html", "%/index.html", "blog/%.html", "café %.html", "a&b/%/index.html", "en/%.html"),
  kind: fc.constantFrom("plain", "plain", "plain", "canonical", "noindex", "copy", "moved", "picture", "translated"),
  /** The deploys in which it is edited. */
  edits: fc.subarray([1, 2]),
  lifetime: fc.constantFrom([0, 2], [0, 2], [0, 2], [1, 2], [2, 2], [0, 0], [0, 1]),
});

const anySite = fc.record({
  pages: fc.array(anyPage, { minLength: 3, maxLength: 45, size: "max" }),
  declares: fc.constantFrom("nothing", "its last edit", "its first date", "the build's time", "the epoch"),
  editsAll: fc.boolean(),
  options: fc.record(
    { images: fc.boolean(), gzip: fc.boolean(), maxUrls: fc.constantFrom(4, 15), html: fc.boolean() },
    { requiredKeys: [] },
  ),
});

/** The site's files at one deploy. The home page links to all, since an orphan is the site's own fault. */
function filesAt(deploy, { pages, declares, editsAll }, site) {
  const urlOf = (path) => `${site}/${encodeURI(path.replace(/index\.html$/, "")).replace("&", "&amp;")}`;
  const files = {};
  for (const [at, { name, kind, edits, lifetime }] of pages.entries()) {
    if (deploy < lifetime[0] || deploy > lifetime[1]) continue;
    const [path, italian] = [name.replace("%", word(at)), `it/${word(at)}.html`];
    const edited = editsAll ? deploy : (edits.findLast((edit) => edit <= deploy) ?? 0);
    const first = new Date(Date.UTC(2024, 0, 1 + at * 3)).toISOString();
    const date = {
      "its last edit": edited > 0 ? new Date(Date.parse(deployTime(edited)) - (at + 1) * 4e6).toISOString() : first,
      "its first date": first,
      "the build's time": deployTime(deploy),
      "the epoch": "1970-01-01T00:00:00Z",
    }[declares];
    const pair = [
      ["en", path],
      ["it", italian],
    ].map(([code, to]) => `<link rel="alternate" hreflang="${code}" href="${urlOf(to)}">`);
    const head = {
      canonical: canonical(urlOf(path)),
      noindex: '<meta name="robots" content="noindex">',
      copy: canonical(`${site}/`),
      moved: `<meta http-equiv="refresh" content="0; url=${site}/">`,
      translated: pair.join(""),
    }[kind];
    const picture = kind === "picture" ? `<img src="${site}/${word(at)}.png" alt="A picture">` : "";
    const dated = date ? `<meta property="article:modified_time" content="${date}">` : "";
    files[path] = themed(
      word(at),
      `<p>On ${word(at)} and ${word(at * 3 + edited + 100)}.</p>${picture}`,
      (head ?? "") + dated,
    );
    if (kind === "translated") files[italian] = themed(`Su ${word(at)}`, `<p>Tutto su ${word(at)}.</p>`, head);
  }
  const links = Object.keys(files).map((path) => `<a href="${urlOf(path)}">More</a>`);
  const pictures = pages.map((_, at) => [`${word(at)}.png`, ""]);
  const home = themed("Home", `<h1>Home</h1>${links.join("")}`);
  return { ...files, ...Object.fromEntries(pictures), "index.html": home };
}

/** Deploys the site three times into `root`, and audits each. */
async function expectCleanAudits(generated, { root, site, source, options }) {
  const state = join(folder(), "site.state");
  for (const deploy of [0, 1, 2]) {
    setClock(deployTime(deploy));
    rmSync(root, { recursive: true });
    writeFiles(root, filesAt(deploy, generated, site));
    await build({
      ...generated.options,
      ...options,
      site,
      sources: [source],
      out: root,
      state,
      robots: true,
      force: true,
    });
    expect(found(await audit(source, { site }), site)).toEqual([]);
  }
}

test("audit passes what build has just written for any folder, deploy after deploy", async () => {
  const urlStyle = fc.constantFrom("auto", "auto", "clean", "slash");
  const holds = (generated, urlStyle) => {
    const root = folder();
    // A style that overrules canonicals is reported, and rightly.
    const pages = generated.pages.filter(
      ({ kind }) => urlStyle === "auto" || !["canonical", "translated"].includes(kind),
    );
    return expectCleanAudits({ ...generated, pages }, { root, site: SITE, source: root, options: { urlStyle } });
  };
  await fc.assert(fc.asyncProperty(anySite, urlStyle, holds), RUNS);
});

test("audit passes what build has just written for any crawled site, deploy after deploy", async () => {
  enterFolder();
  const root = folder();
  const { origin } = await serve((request, response) => {
    const file = join(root, decodeURIComponent(request.url).replace(/\/$/, "/index.html"));
    const type =
      { ".html": "text/html", ".png": "image/png", ".xml": "application/xml" }[extname(file)] ?? "text/plain";
    if (existsSync(file) && extname(file)) response.writeHead(200, { "content-type": type }).end(readFileSync(file));
    else response.writeHead(404).end();
  });
  const holds = (generated) => expectCleanAudits(generated, { root, site: origin, source: origin });
  await fc.assert(fc.asyncProperty(anySite, holds), { ...RUNS, numRuns: RUNS.numRuns / 2 });
});
