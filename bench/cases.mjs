// Each case prepares its data and names its sides, ours first. A side has a command, and may have `before`, which
// runs untimed ahead of each run, and `urls`, which gives what it produced.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { SCHEMA_FILES } from "../test/support/schema-files.mjs";
import { csvList, LANGUAGES, languageList, plainList, realFolder, richList, SITE, smallFolder } from "./data.mjs";
import { measure, sitemapFiles, urlsInSitemap, urlsInText } from "./measure.mjs";

const MILLION = 1_000_000;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const ours = (...args) => [process.execPath, here("../dist/cli/main.js"), ...args];
const peer = (script, ...args) => [process.execPath, here(`peers/${script}`), ...args];
const remove = (...paths) => {
  for (const path of paths) rmSync(path, { recursive: true, force: true });
};
const printed = () => urlsInText("stdout.txt");

const building = (source, ...flags) => ({
  command: ours("build", source, "--site", SITE, "--out", "ours", ...flags),
  before: () => remove("ours", ".sitemapsmith"),
  urls: () => urlsInSitemap("ours"),
});

const sitemapPackage = (list, ...flags) => ({
  name: "sitemap",
  command: peer("sitemap-write.mjs", list, "theirs", SITE, ...flags),
  before: () => remove("theirs"),
  urls: () => urlsInSitemap("theirs"),
});

/** Each run finds the state and files of a build that had one URL more. */
function rebuilding(count) {
  copyFileSync(plainList(count), "longer.jsonl");
  appendFileSync("longer.jsonl", `{"url":"${SITE}/gone"}\n`);
  remove("ours", ".sitemapsmith");
  return { ...building(plainList(count)), before: () => measure(building("longer.jsonl").command) };
}

function built(count) {
  remove("built");
  measure(ours("build", plainList(count), "--site", SITE, "--out", "built", "--no-state"));
  return "built/sitemap.xml";
}

const checking = (count) => ({ command: ours("check", built(count), "--site", SITE) });

async function crawling(pages, cleanUp) {
  const server = spawn(process.execPath, [here("site-server.mjs"), String(pages)], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  cleanUp(() => server.kill());
  const origin = `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}`;
  const saved = () => readdirSync("theirs", { recursive: true }).filter((path) => path.endsWith(".html"));
  return [
    { ...building(origin), command: ours("build", origin, "--out", "ours", "--concurrency", "16") },
    {
      name: "wget -r",
      command: ["wget", "-q", "-r", "-l", "inf", "-nH", "--no-proxy", "-P", "theirs", `${origin}/`],
      before: () => remove("theirs"),
      urls: () => saved().map((path) => `${origin}/${path.replace(/^index\.html$/, "")}`),
    },
    {
      name: "linkinator",
      command: [
        here("peers/node_modules/.bin/linkinator"),
        `${origin}/`,
        "--recurse",
        "--concurrency",
        "16",
        "--format",
        "csv",
        "--verbosity",
        "info",
      ],
      urls: () => new Set(readFileSync("stdout.txt", "utf8").match(/^http[^,]+/gm)),
    },
  ];
}

export const CASES = {
  build: () => [building(plainList(MILLION), "--no-state"), sitemapPackage(plainList(MILLION))],
  gzip: () => [building(plainList(MILLION), "--no-state", "--gzip"), sitemapPackage(plainList(MILLION), "gzip")],
  rebuild: () => [rebuilding(MILLION), sitemapPackage(plainList(MILLION))],
  rich: () => [building(richList(200_001), "--no-state"), sitemapPackage(richList(200_001))],
  list: () => [
    { command: ours("list", built(MILLION)), urls: printed },
    { name: "sitemap", command: peer("sitemap-list.mjs", ...sitemapFiles("built")), urls: printed },
  ],
  check() {
    for (const { fileName, contents } of SCHEMA_FILES) writeFileSync(fileName, contents);
    const side = checking(MILLION);
    return [
      side,
      {
        name: "xmllint",
        command: ["xmllint", "--noout", "--nonet", "--stream", "--schema", "all.xsd", ...sitemapFiles("built")],
      },
    ];
  },
  folder: () => [
    building(realFolder()),
    { name: "htmlparser2", command: peer("htmlparser2-folder.mjs", realFolder(), SITE), urls: printed },
  ],
  crawl: async (cleanUp) => (await crawling(10_000, cleanUp)).slice(0, 2),
  start: () => [building(smallFolder(20)), { name: "node -e 0", command: [process.execPath, "-e", "0"] }],
  csv: () => [building(csvList(MILLION), "--no-state")],
  languages: () => [building(languageList(300_000), "--no-state", "--languages", LANGUAGES.join())],
};

/** These take minutes or gigabytes of disk, so they run only when named. */
export const LARGE_CASES = {
  "build-10m": () => [building(plainList(10 * MILLION), "--no-state")],
  "rebuild-10m": () => [rebuilding(10 * MILLION)],
  "check-10m": () => [checking(10 * MILLION)],
  "crawl-linkinator": async (cleanUp) => (await crawling(10_000, cleanUp)).toSpliced(1, 1),
  "crawl-100k": async (cleanUp) => (await crawling(100_000, cleanUp)).slice(0, 1),
  async "recrawl-100k"(cleanUp) {
    const [{ before, command }] = await crawling(100_000, cleanUp);
    before();
    measure(command);
    return [{ command }];
  },
};
