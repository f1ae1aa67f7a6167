import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";
import { canonical, H } from "./site.js";

const PATIENCE = { timeout: 30_000 };

function startWatch(files, ...args) {
  const cwd = folder(files);
  const run = startCli(["build", "--site", H, "--watch", ...args], { cwd });
  const builds = () => run.output.stderr.match(/Watching/g)?.length ?? 0;
  const lists = (file, paths) =>
    expect.poll(() => locsIn(textOf(cwd, file)).sort(), PATIENCE).toEqual(paths.map((path) => H + path));
  return { cwd, builds, lists, ...run };
}

test("a folder is rebuilt when it changes, even after it was deleted, and not for our own output", async () => {
  const { cwd, builds, lists, output, child, done } = startWatch(
    { "dist/index.html": html() },
    "dist",
    "--html",
    "--robots",
  );
  await expect.poll(builds, PATIENCE).toBe(1);
  await sleep(1000);
  expect(builds()).toBe(1);

  writeFiles(cwd, { "dist/new/a.html": html() });
  await lists("dist/sitemap.xml", ["/", "/new/a.html"]);
  await expect.poll(builds, PATIENCE).toBe(2);

  rmSync(join(cwd, "dist"), { recursive: true });
  await expect.poll(() => output.stderr, PATIENCE).toContain("error:");
  writeFiles(cwd, { "dist/b.html": html() });
  await lists("dist/sitemap.xml", ["/b.html"]);

  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 0 });
});

test("a list survives a failed build and an editor's atomic saves", async () => {
  const { cwd, lists, output } = startWatch({ "urls.txt": "/a\n" }, "urls.txt");
  const save = (text) => {
    writeFiles(cwd, { "urls.tmp": text });
    renameSync(join(cwd, "urls.tmp"), join(cwd, "urls.txt"));
  };
  await lists("sitemap.xml", ["/a"]);
  save("\n");
  await expect.poll(() => output.stderr, PATIENCE).toContain("error:");
  await lists("sitemap.xml", ["/a"]);
  save("/a\n/b\n");
  await lists("sitemap.xml", ["/a", "/b"]);
});

test("a mistake in the flags ends the watch", async () => {
  const cwd = folder({ "dist/index.html": html() });
  expect(await cli(["build", "dist", "--site", "nowhere", "--watch"], { cwd })).toMatchObject({ code: 2 });
});

test("a site known from its canonicals survives the emptying of its folder", async () => {
  const page = (path) => html({ head: canonical(H + path) });
  const cwd = folder({ "dist/a.html": page("/a") });
  const { output } = startCli(["build", "dist", "--watch"], { cwd });
  await expect.poll(() => output.stderr, PATIENCE).toContain("Watching");
  rmSync(join(cwd, "dist/a.html"));
  await expect.poll(() => output.stderr, PATIENCE).toContain("error:");
  writeFiles(cwd, { "dist/b.html": page("/b") });
  await expect.poll(() => locsIn(textOf(cwd, "dist/sitemap.xml")), PATIENCE).toEqual([`${H}/b`]);
});
