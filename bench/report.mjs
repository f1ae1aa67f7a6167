// Usage: npm run bench:report. Times the HTML report in Chromium. The method is described in docs/performance.md.
import { spawnSync } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../dist/site/crawl/render/browser.js";
import { median } from "./measure.mjs";

const PAGES = 100_000;
const RUNS = 5;
const SITE = "https://shop.example.com";
const WORDS = "boots hats coats gloves scarves socks belts bags wool felt linen café red green long warm".split(" ");
const folder = fileURLToPath(new URL(".work/report", import.meta.url));
const report = new URL(".work/report.html", import.meta.url);

const word = (number, place) => WORDS[Math.floor(number / WORDS.length ** place) % WORDS.length];
const pathOf = (number) =>
  `/${word(number, 0)}/${word(number, 1)}/${word(number, 2)}-${word(number, 3)}-${number}.html`;

/** Each page has a title and five links, and one finding, since its lastmod is no date. */
function writeSite() {
  for (const path of WORDS.flatMap((a) => WORDS.map((b) => `${a}/${b}`)))
    mkdirSync(`${folder}/${path}`, { recursive: true });
  const link = (number) => `<a href="${pathOf(number % PAGES)}">More</a>`;
  const files = [[], []];
  for (let number = 0; number < PAGES; number++) {
    const title = `${word(number, 2)} ${word(number, 3)} ${word(number, 0)}, model ${number}`;
    const links = [1, 2, 3, 4, 5].map((step) => link(number * 5 + step)).join("");
    writeFileSync(folder + pathOf(number), `<!doctype html><title>${title}</title><h1>${title}</h1>${links}`);
    files[number % 2].push(
      `<url><loc>${SITE}${encodeURI(pathOf(number))}</loc><lastmod>day ${number}</lastmod></url>\n`,
    );
  }
  for (const [at, urls] of files.entries()) {
    const xml = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${urls.join("")}</urlset>`;
    writeFileSync(`${folder}/sitemap-${at}.xml`, xml);
  }
  writeFileSync(`${folder}/index.html`, `<!doctype html><title>Shop</title><h1>Shop</h1>${link(0)}`);
  writeFileSync(`${folder}/robots.txt`, files.map((_, at) => `Sitemap: ${SITE}/sitemap-${at}.xml\n`).join(""));
}

const STEPS = {
  "Open the findings": "#findings",
  "Search the findings for words": "#findings?q=wool+99",
  "Search the findings for a URL": `#findings?q=${pathOf(PAGES - 1)}`,
  "Open the pages": "#pages",
  "Search the pages for words": "#pages?q=felt+model+99",
  "Sort the pages by URL": "#pages?sort=url",
  "Show one section's pages": "#pages?section=/boots/hats/",
  "Look up a page": `#lookup?url=${pathOf(PAGES - 1)}`,
  "Look up an unknown address": "#lookup?url=/no/such/page",
};

/** Runs in the page: from a click on a link to that view until it is laid out. */
function timeView(hash) {
  const link = Object.assign(document.createElement("a"), { href: hash });
  document.body.append(link);
  const start = performance.now();
  link.click();
  document.body.getBoundingClientRect();
  return performance.now() - start;
}

if (!process.argv.includes("--reuse")) {
  writeSite();
  const cli = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
  spawnSync(process.execPath, [cli, "audit", folder, "--site", SITE, "--report", fileURLToPath(report)], {
    stdio: "inherit",
  });
}

const browser = await launchBrowser();
const times = {};
const keep = (name, time) => (times[name] = [...(times[name] ?? []), time]);
for (let run = 0; run < RUNS; run++) {
  const page = await browser.newPage({ offline: true });
  await page.goto(report.href, { waitUntil: "commit" });
  await page.locator("body.ready").waitFor();
  const [ready, painted] = await page.evaluate(() => [
    performance.now(),
    performance.getEntriesByName("first-contentful-paint")[0].startTime,
  ]);
  keep("The overview is drawn", painted);
  keep("Search is ready", ready);
  for (const [name, hash] of Object.entries(STEPS)) keep(name, await page.evaluate(timeView, hash));
  await page.close();
}
console.log(`Chromium ${browser.version()}, ${(statSync(report).size / 1e6).toFixed(1)} MB, median of ${RUNS}\n`);
await browser.close();
console.log("| Step | Time |\n|---|---|");
for (const [name, runs] of Object.entries(times)) console.log(`| ${name} | ${Math.round(median(runs))} ms |`);
