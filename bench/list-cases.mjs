// Building, checking and listing large lists.
import { appendFileSync, copyFileSync, writeFileSync } from "node:fs";
import { SCHEMA_FILES } from "../test/support/schema-files.mjs";
import { SITE } from "./data.mjs";
import { csvList, LANGUAGES, languageList, plainList, richList } from "./list-data.mjs";
import { measure, sitemapFiles, urlsInSitemap } from "./measure.mjs";
import { building, ours, peer, printed, remove } from "./sides.mjs";

const MILLION = 1_000_000;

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

/** Each run finds the files that it is about to write, and no state. */
function overwriting(count, ...flags) {
  const { before, ...side } = building(plainList(count), "--no-state", ...flags);
  before();
  measure(side.command);
  return side;
}

function built(count) {
  remove("built");
  measure(ours("build", plainList(count), "--site", SITE, "--out", "built", "--no-state"));
  return "built/sitemap.xml";
}

const checking = (count) => ({ command: ours("check", built(count), "--site", SITE) });

export const LIST_CASES = {
  build: () => [building(plainList(MILLION), "--no-state"), sitemapPackage(plainList(MILLION))],
  overwrite: () => [overwriting(MILLION), sitemapPackage(plainList(MILLION))],
  rebuild: () => [rebuilding(MILLION), sitemapPackage(plainList(MILLION))],
  gzip: () => [building(plainList(MILLION), "--no-state", "--gzip"), sitemapPackage(plainList(MILLION), "gzip")],
  "gzip-again": () => [overwriting(MILLION, "--gzip")],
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
  csv: () => [building(csvList(MILLION), "--no-state")],
  languages: () => [building(languageList(300_000), "--no-state", "--languages", LANGUAGES.join())],
};

export const LARGE_LIST_CASES = {
  "build-10m": () => [building(plainList(10 * MILLION), "--no-state")],
  "rebuild-10m": () => [rebuilding(10 * MILLION)],
  "check-10m": () => [checking(10 * MILLION)],
};
