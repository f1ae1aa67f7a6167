import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { afterAll, expect } from "vitest";
import { alternate, canonical, page, robots, SITE, sitemap } from "../../audit/site.js";
import { writeFiles } from "../../support/folder.js";

const CLI = fileURLToPath(new URL("../../../dist/cli/main.js", import.meta.url));
const NOINDEX = '<meta name="robots" content="noindex">';

export const MARKUP = "</script><img src=x onerror=alert(1)>\"'<!--";
const paths = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

const TRANSLATIONS = alternate("en", `${SITE}/about`) + alternate("de", `${SITE}/de/%C3%BCber`);
const LISTED = [
  ["/", "<lastmod>2025-03-01</lastmod>"],
  ["/about", `<lastmod>2024-12-24</lastmod>${TRANSLATIONS}`],
  ["/de/%C3%BCber", TRANSLATIONS],
  "/about",
  "/orphan",
  "/shop/hidden",
  "/shop/sale",
  "/shop/hats/felt",
  ...paths("/shop/boots/", 60),
];

/** 67 listed URLs: 5 indexable, 60 not found, a noindex and a redirect. Two pages are missing, and a link is broken. */
const SHOP = {
  "site/_redirects": "/shop/sale /shop/offers 302\n/shop/offers /about 301\n/team /about 301\n/jobs / 301",
  "site/robots.txt": robots(SITE),
  "site/sitemap.xml": sitemap(SITE, LISTED),
  "site/index.html": page("Home", { links: ["/about", "/new", "/cart", "/shop/hats/felt", "/dead"] }),
  "site/about.html": page("About", { links: ["/de/über", "/dead", `/${"long".repeat(50)}`] }),
  "site/de/über.html": page("Über uns", { head: canonical(`${SITE}/de/%C3%BCber`) }),
  "site/orphan.html": page("Orphan"),
  "site/shop/hidden.html": page("Hidden", { head: NOINDEX }),
  "site/shop/hats/felt.html": page(MARKUP.replaceAll("<", "&lt;"), { links: ["/about"] }),
  "site/cart.html": page("Cart", { head: NOINDEX }),
  "site/new.html": page("New"),
  [`site/${"long".repeat(50)}.html`]: page("Long"),
};
const AUDIT = ["audit", "site", "--site", SITE, "--hosting", "netlify"];

const hit = (path, bot = "Googlebot/2.1") =>
  `192.0.2.1 - - [02/Mar/2025:10:00:00 +0000] "GET ${path} HTTP/1.1" 200 5 "-" "Mozilla/5.0 (compatible; ${bot})"\n`;

/** Each report's files, and the runs of the CLI that end with it. */
const REPORTS = {
  shop: [SHOP, AUDIT],
  capped: [SHOP, [...AUDIT, "--max-findings", "5"]],
  sample: [SHOP, [...AUDIT, "--sample", "4"]],
  full: [
    {
      ...SHOP,
      "old.txt": ["/about", "/team", "/jobs", "/2020/felt", "/catalogue", "/cart"]
        .map((path) => SITE + path)
        .join("\n"),
      "access.log":
        ["/", "/", "/about", "/sitemap.xml", "/cart?a=1"].map((path) => hit(path)).join("") + hit("/", "bingbot/2.0"),
      "indexing/Table.csv": `URL,Last crawled\n${SITE}/orphan,2025-02-20`,
      "indexing/Metadata.csv": "Property,Value\nSitemap,All known pages\nIssue,Crawled - currently not indexed",
      "indexing/Chart.csv": "Date,Affected pages\n2025-03-01,1",
      "Pages.csv": `Top pages,Clicks,Impressions,CTR,Position\n${SITE}/about,12,340,3%,4\n${SITE}/catalogue,7,90,8%,2`,
    },
    [
      ...AUDIT,
      "--against",
      "old.txt",
      "--logs",
      "access.log",
      "--google-export",
      "indexing",
      "--google-export",
      "Pages.csv",
    ],
  ],
  baseline: [
    { ...SHOP, "before.xml": sitemap(SITE, [...LISTED.slice(0, -1), "/mended"]) },
    [...AUDIT, "--sitemap", "before.xml", "--baseline", "known.json", "--update-baseline"],
    [...AUDIT, "--baseline", "known.json"],
  ],
  moved: [
    {
      "site/robots.txt": robots(SITE),
      "site/sitemap.xml": sitemap(SITE, ["/"]),
      "site/index.html": page("Home", { links: ["/pots/bowl", "/pots/mug"] }),
      "site/pots/bowl.html": page("Bowl"),
      "site/pots/mug.html": page("Mug"),
      "old.txt": "/2020/bowl\n/2020/gone\n/2020/mug\n/2020/sold",
    },
    [...AUDIT, "--against", "old.txt"],
  ],
  clean: [{ "sitemap.xml": sitemap(SITE, ["/"]) }, ["check", ".", "--site", SITE]],
  damaged: [
    {
      "sitemap<svg onload=alert(1)>.xml": sitemap(SITE, [
        ...paths("/", 12).map((path) => [path, `<lastmod><![CDATA[${MARKUP}]]></lastmod>`]),
        "/find?a=1&b=2",
      ]).replace("<url>", "<url><loc>javascript:alert(1)</loc></url><url>"),
    },
    ["check", ".", "--site", SITE],
  ],
  large: [
    {
      "sitemap.xml": sitemap(
        SITE,
        Array.from(paths("/item", 9000), (path, at) => `/part${at % 30}${path}`),
      ),
    },
    ["audit", ".", "--site", SITE],
  ],
};

/** Gives the function that opens a report by its name above, once its script is ready. Each is made only once. */
export function sharedReports(open) {
  const root = mkdtempSync(join(tmpdir(), "sitemapsmith-reports-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  const made = {};
  async function make(name) {
    const [files, ...runs] = REPORTS[name];
    const cwd = join(root, name);
    writeFiles(cwd, files);
    for (const args of runs) {
      const said = await new Promise((resolve) => {
        const all = [CLI, ...args, "--report", `../${name}.html`];
        execFile(process.execPath, all, { cwd, env: {} }, (_error, _stdout, stderr) => resolve(stderr));
      });
      expect(said).toContain("The report is in");
    }
    return pathToFileURL(join(root, `${name}.html`)).href;
  }
  return async (name, hash = "", settings = {}) => {
    made[name] ??= make(name);
    const opened = await open((await made[name]) + hash, settings);
    if (settings.javaScriptEnabled !== false) await opened.locator("body.ready").waitFor();
    return opened;
  };
}

/** The visible text of each element of the open view that matches, with runs of white space as one space. */
export async function texts(page, selector) {
  const found = await page.locator(`.view.open ${selector}`).filter({ visible: true }).allInnerTexts();
  return found.map((text) => text.replace(/\s+/g, " ").trim());
}

export const tally = async (page) => (await texts(page, ".matches strong"))[0];

export const search = (page, text) => page.locator(".view.open [name=q]").fill(text);

export async function exported(page, trigger = () => page.locator(".view.open .export").click()) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger()]);
  const rows = parse(readFileSync(await download.path()), { columns: true, bom: true });
  return { name: download.suggestedFilename(), rows };
}

export async function lookUp(page, text) {
  await page.getByLabel("Look up a URL or path").fill(text);
  await page.keyboard.press("Enter");
  const [labels, values] = [await texts(page, ".facts dt"), await texts(page, ".facts dd")];
  const facts = Object.fromEntries(labels.map((label, at) => [label, values[at]]));
  return { answer: (await texts(page, ".headline h2"))[0], why: (await texts(page, ".headline p"))[0], ...facts };
}
