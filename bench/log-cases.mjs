// Auditing a site with its access log.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { cached, date, lines, random, SITE, slug } from "./data.mjs";
import { ours } from "./sides.mjs";

const PAGES = 10_000;
const START = Date.UTC(2024, 2, 1);
const MONTH_MS = 30 * 86_400_000;
const BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/122.0.0.0 Safari/537.36";
const GOOGLEBOT = `${BROWSER} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)`;
const BINGBOT = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)";
const AGENTS = [GOOGLEBOT, GOOGLEBOT, GOOGLEBOT, GOOGLEBOT, BINGBOT, ...Array(5).fill(BROWSER)];

const pathOf = (page) => (page === 0 ? "/" : `/${slug(page).split("/")[0]}/p${page}.html`);

const site = () =>
  cached("logged-site", (folder) => {
    const pages = Array.from({ length: PAGES }, (_, page) => page);
    for (const page of pages) {
      const file = folder + pathOf(page).replace(/\/$/, "/index.html");
      const links = [1, 2].map((step) => `<a href="${pathOf((page * 2 + step) % PAGES)}">More</a>`).join("");
      mkdirSync(file.replace(/[^/]*$/, ""), { recursive: true });
      writeFileSync(file, `<!doctype html><title>${page}</title><body><main>${slug(page)}</main>${links}`);
    }
    const urls = pages.map((page) => `<url><loc>${SITE}${pathOf(page)}</loc><lastmod>${date(page)}</lastmod></url>`);
    const xmlns = "http://www.sitemaps.org/schemas/sitemap/0.9";
    writeFileSync(`${folder}/sitemap.xml`, `<urlset xmlns="${xmlns}">\n${urls.join("\n")}\n</urlset>\n`);
  });

/** A month in combined format. Half the requests are by bots, and half for a URL that no other line has. */
const accessLog = (count) =>
  lines(`access-${count}.log`, count, (number) => {
    const [, day, month, year, clock] = new Date(START + (number / count) * MONTH_MS).toUTCString().split(" ");
    const path = random(number, 1) % 2 ? pathOf(random(number, 2) % PAGES) : `/${slug(number)}?page=${number}`;
    const client = `203.0.113.${random(number, 3) % 250}`;
    const status = random(number, 4) % 100 === 0 ? 503 : 200;
    const agent = AGENTS[random(number, 5) % AGENTS.length];
    return `${client} - - [${day}/${month}/${year}:${clock} +0000] "GET ${path} HTTP/1.1" ${status} 5120 "-" "${agent}"`;
  });

const auditing = (count) => ({ command: ours("audit", site(), "--site", SITE, "--logs", accessLog(count)) });

export const LOG_CASES = {
  logs() {
    if (spawnSync("goaccess", ["--version"]).error) throw new Error("On Debian: apt-get install goaccess");
    const flags = ["--log-format=COMBINED", "--crawlers-only", "--no-global-config", "--no-progress"];
    const command = ["goaccess", accessLog(1_000_000), ...flags, "-o", "goaccess.json"];
    return [auditing(1_000_000), { name: "GoAccess", command }];
  },
};

export const LARGE_LOG_CASES = { "logs-10m": () => [auditing(10_000_000)] };
