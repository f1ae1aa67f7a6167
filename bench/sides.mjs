// A case prepares its data and names its sides, ours first. A side has a command, and may have `before`, which
// runs untimed ahead of each run, and `urls`, which gives what it produced.
import { spawn } from "node:child_process";
import { once } from "node:events";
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

/** Starts a server script with the words of `site` as its arguments, and gives its address. */
export async function serve(script, site, cleanUp) {
  const server = spawn(process.execPath, [here(script), ...site.split(" ")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  cleanUp(() => server.kill());
  return `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}/`;
}
