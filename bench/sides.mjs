// A case prepares its data and names its sides, ours first. A side has a command, and may have `before`, which
// runs untimed ahead of each run, and `urls`, which gives what it produced.
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { SITE } from "./data.mjs";
import { urlsInSitemap, urlsInText } from "./measure.mjs";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const ours = (...args) => [process.execPath, here("../dist/cli/main.js"), ...args];
export const peer = (script, ...args) => [process.execPath, here(`peers/${script}`), ...args];
export const remove = (...paths) => {
  for (const path of paths) rmSync(path, { recursive: true, force: true });
};
export const printed = () => urlsInText("stdout.txt");

export const building = (source, ...flags) => ({
  command: ours("build", source, "--site", SITE, "--out", "ours", ...flags),
  before: () => remove("ours", ".sitemapsmith"),
  urls: () => urlsInSitemap("ours"),
});
