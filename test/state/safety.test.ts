import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { paths, project, SITE } from "../support/build.js";
import { cli, startCli } from "../support/cli.js";
import { filesIn, textOf, writeFiles } from "../support/folder.js";

const FAULT = new URL("./fault.mjs", import.meta.url).href;
const WORK = ".sitemapsmith.tmp";

const flagsFor = (site) => ["--site", SITE, "--out", site.out, "--state", site.state, "--max-urls", "2"];
/** Changes one file, keeps one, and removes one. */
const [BEFORE, AFTER] = [paths(6), ["/p/0", "/new", "/p/2", "/p/3"]];

/** Fails a real build at its first step, then at its second, and so on, until it gets through. */
async function failAtEachStep(fault, format, inspect) {
  const unharmed = project({ maxUrls: 2, format });
  await unharmed.build([BEFORE]);
  await unharmed.build([AFTER]);
  for (let step = 1; ; step++) {
    const site = project({ maxUrls: 2, format });
    await site.build([BEFORE]);
    const before = site.snapshot();
    const run = await cli(["build", "-", "--format", format, ...flagsFor(site)], {
      input: AFTER.join("\n"),
      nodeArgs: ["--import", FAULT],
      env: { FAULT: fault, FAULT_STEP: String(step) },
    });
    if (run.code === 0) return step;
    inspect(run, site, before);
    expect((await site.build([AFTER])).pending).toBe(4);
    expect(site.snapshot()).toEqual(unharmed.snapshot());
    expect([filesIn(site.root), textOf(site.state)]).toEqual([filesIn(unharmed.root), textOf(unharmed.state)]);
  }
}

test.each(["xml", "txt"])(
  "after kill -9 at any step, the %s index names only whole files and the next build recovers",
  async (format) => {
    const steps = await failAtEachStep("SIGKILL", format, (run, site) => {
      expect(run.signal).toBe("SIGKILL");
      expect(site.text()).toMatch(/<\/sitemapindex>\n$/);
      for (const path of site.listed())
        expect(site.text(path.slice(1))).toMatch(format === "xml" ? /<\/urlset>\n$/ : /^(https:.*\n){2}$/);
    });
    expect(steps).toBeGreaterThan(15);
  },
  180_000,
);

test("a disk that fills at any write is named, and changes nothing", async () => {
  const steps = await failAtEachStep("ENOSPC", "xml", (run, site, before) => {
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("the disk is full") });
    expect(site.snapshot()).toEqual(before);
  });
  expect(steps).toBeGreaterThan(8);
}, 180_000);

/** A build that holds the lock while it waits for the end of its input. */
async function waitingBuild(site) {
  const running = startCli(["build", "-", ...flagsFor(site)], { input: null });
  await vi.waitFor(() => expect(readdirSync(join(site.out, WORK))).not.toEqual([]), 30_000);
  return running;
}

test("Ctrl-C leaves the old files and nothing else", async () => {
  const site = project();
  await site.build([["/a"]]);
  const before = site.snapshot();
  const { child, done } = await waitingBuild(site);
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stderr: "Interrupted.\n" });
  expect([site.snapshot(), existsSync(join(site.out, WORK))]).toEqual([before, false]);
});

test("a second build says what it waits for, and then builds on the first", async () => {
  const site = project();
  const { child, done } = await waitingBuild(site);
  const waits = [];
  const onProgress = ({ stage, detail }) => {
    if (stage === "wait" && waits.push(detail) === 1) child.stdin.end("/first\n");
  };
  const second = await site.build([["/second"]], { onProgress });
  expect(waits[0]).toContain(`another build (process ${child.pid})`);
  expect([(await done).code, second.changes, site.listed()]).toEqual([
    0,
    { added: 1, changed: 0, removed: 1 },
    ["/second"],
  ]);
});

test("builds at once in one process do not mix", async () => {
  const site = project({ maxUrls: 2 });
  await Promise.all([0, 100, 200].map((from) => site.build([paths(5, from)])));
  const listed = site
    .listed()
    .flatMap((path) => site.listed(path.slice(1)))
    .sort();
  expect([paths(5), paths(5, 100), paths(5, 200)]).toContainEqual(listed);
  expect(site.files()).toHaveLength(4);
});

test("a silent lock from another machine does not block", async () => {
  const site = project();
  writeFiles(site.out, { [`${WORK}/lock-abc-1-x`]: "" });
  utimesSync(join(site.out, WORK, "lock-abc-1-x"), 0, 0);
  await site.build([["/a"]]);
  expect(site.files()).toEqual(["sitemap.xml"]);
});
