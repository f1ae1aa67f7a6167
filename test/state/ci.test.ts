import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SITE } from "../support/build.js";
import { cli } from "../support/cli.js";
import { folder, html, textOf, writeFiles } from "../support/folder.js";

const month = (number) => `2026-0${number}-01T00:00:00Z`;
const pages = (text) => ({ "dist/index.html": html(), "dist/a.html": html({ body: `<p>${text}</p>` }) });

async function buildIn(cwd, number, env = {}, flags = []) {
  const clock = { SOURCE_DATE_EPOCH: String(Date.parse(month(number)) / 1000) };
  const { stdout } = await cli(["build", "dist", "--site", SITE, "--json", ...flags], {
    cwd,
    env: { ...env, ...clock },
  });
  const { findings, notes } = JSON.parse(stdout);
  const lastmod = /\/a(?:\.html)?<\/loc><lastmod>(.*?)</.exec(textOf(cwd, "dist/sitemap.xml"))?.[1];
  return { lastmod, findings, notes: notes.join() };
}

/** A repository whose state was committed once, before a page was edited. */
async function repository() {
  const root = folder({ ...pages("Old"), "package-lock.json": "{}" });
  await buildIn(root, 1);
  rmSync(join(root, "dist/sitemap.xml"));
  writeFiles(root, pages("Edited"));
  return root;
}

function checkOut(root) {
  const checkout = folder();
  cpSync(root, checkout, { recursive: true });
  return checkout;
}

describe("a committed state that CI never saves", () => {
  test.each([
    [{ CI: "1" }, "Cache the state"],
    [{ CI: "true", GITHUB_ACTIONS: "true", VERCEL: "1" }, "actions/cache"],
    [{ CI: "true", GITLAB_CI: "true" }, "cache: paths:"],
    [{ RENDER: "true" }, `--state ${SITE}/sitemap.state`],
  ])("is called stale under %o, with the fix for it", async (env, fix) => {
    const { findings } = await buildIn(checkOut(await repository()), 2, env);
    expect(findings).toMatchObject([{ rule: "state-stale", severity: "warning", hint: expect.stringContaining(fix) }]);
  });

  test("is not, once it has come back from CI", async () => {
    const root = await repository();
    await buildIn(root, 2, { CI: "1" });
    writeFiles(root, pages("Edited again"));
    expect(await buildIn(root, 3, { CI: "1" })).toMatchObject({ lastmod: month(3), findings: [] });
  });

  test("is not, if it was built and committed after the edit", async () => {
    const root = await repository();
    expect((await buildIn(root, 2, { CI: "false" })).findings).toEqual([]);
    expect(await buildIn(checkOut(root), 3, { CI: "1" })).toMatchObject({ lastmod: month(2), findings: [] });
  });
});

test("a state that is older than the sitemap in the output is stale on any machine", async () => {
  const root = await repository();
  const other = checkOut(root);
  await buildIn(root, 2);
  cpSync(join(root, "dist/sitemap.xml"), join(other, "dist/sitemap.xml"));
  expect((await buildIn(other, 3)).findings).toMatchObject([
    { rule: "state-stale", message: expect.stringContaining(month(2)) },
  ]);
});

test("CI without a state says how to keep one", async () => {
  const { findings, notes } = await buildIn(folder(pages("Old")), 1, { GITHUB_ACTIONS: "true" });
  expect(findings).toEqual([]);
  expect(notes).toMatch(/GitHub Actions had no state.*actions\/cache/);
});

describe("a host's build cache", () => {
  const netlify = (kept, branch = "main") => ({ NETLIFY_BUILD_BASE: kept, BRANCH: branch });
  const cloudflare = (kept, branch = "main") => ({ CF_PAGES: "1", HOME: kept, CF_PAGES_BRANCH: branch });

  test.each([
    ["Netlify", netlify],
    ["Cloudflare", cloudflare],
    ["Vercel", () => ({ VERCEL: "1", CI: "1" })],
  ])("gives three deploys of one commit on %s one lastmod", async (_, envOf) => {
    const [root, kept] = [await repository(), folder()];
    const deploys = [];
    for (const number of [2, 3, 4]) {
      const checkout = checkOut(root);
      const [saved, modules] = [join(kept, "node_modules"), join(checkout, "node_modules")];
      if (existsSync(saved)) cpSync(saved, modules, { recursive: true });
      const { lastmod, findings } = await buildIn(checkout, number, envOf(kept));
      if (existsSync(modules)) cpSync(modules, saved, { recursive: true });
      deploys.push([lastmod, ...findings.map(({ rule }) => rule)]);
    }
    expect(deploys).toEqual([[month(2), "state-stale"], [month(2)], [month(2)]]);
  });

  test.each([
    ["Netlify", netlify],
    ["Cloudflare", cloudflare],
  ])("on %s is not changed for production by a preview", async (_, envOf) => {
    const [root, kept] = [await repository(), folder()];
    await buildIn(checkOut(root), 2, envOf(kept));
    const preview = checkOut(root);
    writeFiles(preview, pages("A draft"));
    await buildIn(preview, 3, envOf(kept, "pull/7/head"));
    expect((await buildIn(checkOut(root), 4, envOf(kept))).lastmod).toBe(month(2));
  });

  test("is where submit looks, and is not used when --state is given", async () => {
    const [cwd, env] = [await repository(), netlify(folder())];
    await buildIn(cwd, 2, env);
    rmSync(join(cwd, ".sitemapsmith"), { recursive: true });
    const { stdout } = await cli(["submit", "--indexnow", "--dry-run", "--out", "dist"], { cwd, env });
    expect(stdout).toContain(`${SITE}/a.html`);
    await buildIn(cwd, 3, env, ["--state", "own.state"]);
    expect(existsSync(join(cwd, "own.state"))).toBe(true);
  });
});
