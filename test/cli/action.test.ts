import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { page, SITE } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { folder, textOf, writeFiles } from "../support/folder.js";

const action = parse(textOf("action.yml"));
const scripted = action.runs.steps.filter((step) => step.run);

/** Runs the action's own steps as GitHub's runner does. Those that call GitHub's cache are left out. */
function runAction(workspace, given) {
  const expand = (text) =>
    text.replace(/\$\{\{ inputs\.([\w-]+) \}\}/g, (_, name) => given[name] ?? action.inputs[name].default);
  const summary = join(folder({ "summary.md": "" }), "summary.md");
  const runner = {
    PATH: process.env.PATH,
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: resolve("."),
    GITHUB_STEP_SUMMARY: summary,
  };
  const [{ status, stderr }] = scripted.map((step) =>
    spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step.run)], {
      cwd: resolve(workspace, expand(step["working-directory"])),
      env: { ...runner, ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])) },
      encoding: "utf8",
    }),
  );
  return { status, stderr, summary: textOf(summary) };
}

/** A repository with sitemapsmith installed, and a built site with one orphan. */
function repository(dist = "dist") {
  const root = folder({
    [`${dist}/index.html`]: page("Home", { links: ["/pricing.html", "/team.html"] }),
    [`${dist}/pricing.html`]: page("Pricing"),
    [`${dist}/team.html`]: page("Team"),
    [`${dist}/known.html`]: page("Known"),
  });
  mkdirSync(join(root, "node_modules"));
  symlinkSync(resolve("."), join(root, "node_modules/sitemapsmith"), "junction");
  return root;
}

describe.skipIf(process.platform === "win32")("the GitHub Action", () => {
  test("passes the default branch, and shows and fails what a pull request breaks", async () => {
    const root = repository("web/dist");
    const inputs = { "working-directory": "web", source: "dist", site: SITE };
    expect(runAction(root, inputs)).toMatchObject({ status: 0, summary: expect.stringContaining("/known.html") });
    await cli(["audit", "dist", "--site", SITE, "--baseline", "known.json", "--update-baseline"], {
      cwd: join(root, "web"),
    });

    rmSync(join(root, "web/dist/team.html"));
    writeFiles(root, { "web/dist/new.html": page("New"), "web/dist/pricing.html": page("Dearer") });
    const { status, summary } = runAction(root, { ...inputs, baseline: "known.json" });
    expect(status).toBe(1);
    expect(summary).toMatch(
      /Added: 1 URL.*\n\n.*new\.html[\s\S]*Changed: 1 URL.*\n\n.*pricing\.html[\s\S]*Removed: 1 URL.*\n\n.*team\.html/,
    );
    expect(summary).toMatch(/audit failed[\s\S]*page-orphan.*\n\n.*new\.html[\s\S]*1 known finding/);
    expect(summary).not.toContain("known.html");
  });

  test("names a renamed page as lost on every run, and fails for it when asked to", () => {
    const root = repository();
    const inputs = { source: "dist", site: SITE };
    runAction(root, inputs);
    renameSync(join(root, "dist/known.html"), join(root, "dist/renamed.html"));
    const summary = expect.stringMatching(/Lost: 1 URL.*\n\n.*known\.html.*moved to.*renamed\.html/);
    expect(runAction(root, inputs)).toMatchObject({ status: 0, summary });
    expect(runAction(root, { ...inputs, "fail-on-lost": "true" })).toMatchObject({ status: 1, summary });
  });

  test("builds and audits the one of a config's sites that it is given, and asks for one otherwise", () => {
    const root = repository();
    const sites = [
      { site: SITE, sources: ["dist"] },
      { site: "https://example.de", sources: ["de"], out: "maps" },
      { site: "https://example.fr", sources: ["fr.txt"] },
    ];
    writeFiles(root, {
      "sitemapsmith.config.json": JSON.stringify({ sites }),
      "de/index.html": page("Heim"),
      "fr.txt": "/",
    });
    const audited = (urls) => ({ status: 0, summary: expect.stringMatching(`audit passed[^#]* with ${urls}`) });
    const refused = (words) => ({ status: 2, stderr: expect.stringContaining(words) });
    expect(runAction(root, { site: SITE })).toMatchObject(audited("4 URLs"));
    expect(runAction(root, { site: "https://example.de" })).toMatchObject(audited("1 URL"));
    expect(runAction(root, { site: "https://example.fr" })).toMatchObject(refused("no one folder of its own"));
    expect(runAction(root, {})).toMatchObject(refused("The config has 3 sites, and an audit is of one."));
  });

  test("takes no input for a command or a flag", () => {
    const source = `--x $(touch hit) \`touch hit\` "; touch hit; ' *`;
    const root = repository(source);
    const { status, summary, stderr } = runAction(root, { source, site: SITE, baseline: "b.json --update-baseline" });
    expect([status, summary]).toEqual([2, expect.stringMatching(/4 URLs[\s\S]*audit could not run/)]);
    expect(stderr).toContain('Cannot read the baseline "b.json --update-baseline"');
    expect(existsSync(join(root, "hit"))).toBe(false);
    expect(scripted.filter(({ run }) => run.includes("${{"))).toEqual([]);
  });

  test("refuses a switch that is neither true nor false", () => {
    expect(runAction(repository(), { build: "no" })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("build"),
    });
  });
});
