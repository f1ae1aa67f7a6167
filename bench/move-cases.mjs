// Auditing a site against its old URLs.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { cached, lines, SITE } from "./data.mjs";
import { movedSite, oldPath } from "./move-data.mjs";
import { ours, remove, serve } from "./sides.mjs";

const movedFolder = (pages) =>
  cached(`moved-${pages}`, (folder) => {
    for (const [path, text] of movedSite(pages, SITE)) {
      const file = folder + path.replace(/\/$/, "/index.html");
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  });

function auditing(target, pages, ...flags) {
  const old = lines(`old-${pages}.txt`, pages, (number) => SITE + oldPath(number));
  return ours("audit", target, "--site", SITE, "--against", old, ...flags);
}

/** Every old URL is lost, and gets a proposal and a rule. */
const allLost = (pages) => () => [
  {
    command: auditing(movedFolder(pages), pages, "--redirects", "moved.csv", "--rule", "url-lost=warning"),
    before: () => remove("moved.csv"),
  },
];

export const MOVE_CASES = { against: allLost(10_000) };

export const LARGE_MOVE_CASES = {
  "against-100k": allLost(100_000),
  "against-live-100k": async (cleanUp) => [
    { command: auditing(await serve("move-server.mjs", "100000", cleanUp), 100_000, "--concurrency", "16") },
  ],
};
