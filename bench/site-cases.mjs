// Folders, crawls and start-up.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { SITE } from "./data.mjs";
import { measure } from "./measure.mjs";
import { building, here, ours, peer, printed, remove } from "./sides.mjs";
import { realFolder, smallFolder } from "./site-data.mjs";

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

export const SITE_CASES = {
  folder: () => [
    building(realFolder()),
    { name: "htmlparser2", command: peer("htmlparser2-folder.mjs", realFolder(), SITE), urls: printed },
  ],
  crawl: async (cleanUp) => (await crawling(10_000, cleanUp)).slice(0, 2),
  start: () => [building(smallFolder(20)), { name: "node -e 0", command: [process.execPath, "-e", "0"] }],
};

export const LARGE_SITE_CASES = {
  "crawl-linkinator": async (cleanUp) => (await crawling(10_000, cleanUp)).toSpliced(1, 1),
  "crawl-100k": async (cleanUp) => (await crawling(100_000, cleanUp)).slice(0, 1),
  async "recrawl-100k"(cleanUp) {
    const [{ before, command }] = await crawling(100_000, cleanUp);
    before();
    measure(command);
    return [{ command }];
  },
};
