// Folders, crawls and start-up.
import { readFileSync } from "node:fs";
import { SITE } from "./data.mjs";
import { measure } from "./measure.mjs";
import { building, here, ours, peer, printed, serve } from "./sides.mjs";
import { realFolder, smallFolder } from "./site-data.mjs";

const firstCrawl = (address) => ({
  ...building(address),
  name: "our first crawl",
  command: ours("build", address, "--out", "ours", "--concurrency", "16", "--cache", ".sitemapsmith"),
});

/** Each run finds the state, files and cache that a crawl left, be it the last run or the other side's. */
function recrawl(address) {
  const { before, command, urls } = firstCrawl(address);
  before();
  measure(command);
  return { command, urls };
}

const spider = (address) => ({ name: "spider-rs", command: peer("spider-crawl.mjs", address), urls: printed });

const linkinator = (address) => ({
  name: "linkinator",
  command: [
    here("peers/node_modules/.bin/linkinator"),
    address,
    ..."--recurse --concurrency 16 --format csv --verbosity info --skip /media/".split(" "),
  ],
  urls: () => new Set(readFileSync("stdout.txt", "utf8").match(/^http[^,]+(?=,200)/gm)),
});

/** A case whose sides crawl one site, given by the arguments of its server. */
const crawling =
  (site, ...sides) =>
  async (cleanUp) => {
    const address = await serve("site-server.mjs", site, cleanUp);
    return sides.map((side) => side(address));
  };

export const SITE_CASES = {
  folder: () => [
    building(realFolder()),
    { name: "htmlparser2", command: peer("htmlparser2-folder.mjs", realFolder(), SITE), urls: printed },
  ],
  crawl: crawling("5000", firstCrawl, spider),
  "crawl-utf8": crawling("5000 utf8", firstCrawl, spider),
  recrawl: crawling("5000", recrawl, firstCrawl),
  start: () => [building(smallFolder(20)), { name: "node -e 0", command: [process.execPath, "-e", "0"] }],
};

export const LARGE_SITE_CASES = {
  "crawl-linkinator": crawling("5000", firstCrawl, linkinator),
  "crawl-50k": crawling("50000", firstCrawl),
  "crawl-100k": crawling("100000", firstCrawl),
  "recrawl-100k": crawling("100000", recrawl),
};
