// The work of action.yml: it builds, audits, and writes both reports to the job's summary.
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const { env } = process;
const input = (name) => (env[`INPUT_${name}`] ?? "").trim();
const flag = (name) => (input(name) === "" ? [] : [`--${name.toLowerCase()}=${input(name)}`]);

function isOn(name) {
  if (["true", "false"].includes(input(name))) return input(name) === "true";
  console.error(`error: The input ${name.toLowerCase().replaceAll("_", "-")} must be "true" or "false".`);
  process.exit(2);
}

/** The project's own sitemapsmith, so that CI and its developers run one version. Else the action's, built here. */
function packageFolder() {
  try {
    return dirname(createRequire(resolve("package.json")).resolve("sitemapsmith/package.json"));
  } catch {
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const { status } = spawnSync("npm run --silent prestart", { cwd, shell: true, stdio: "inherit" });
    return status === 0 ? cwd : process.exit(2);
  }
}

const [builds, failsOnLost] = [isOn("BUILD"), isOn("FAIL_ON_LOST")];
const cli = join(packageFolder(), "dist/cli/main.js");

function run(command, flags) {
  const source = input("SOURCE") === "" ? [] : ["--", input("SOURCE")];
  const args = [cli, command, ...flags, ...flag("SITE"), ...flag("CONFIG"), ...source];
  const options = { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" };
  const { status, stdout } = spawnSync(process.execPath, args, options);
  const summary = stdout || `## ❌ Sitemap ${command} could not run\n\nThe log of this step says why.\n\n`;
  process.stdout.write(summary);
  appendFileSync(env.GITHUB_STEP_SUMMARY, summary);
  return status ?? 2;
}

const built = builds ? run("build", ["--markdown", ...(failsOnLost ? ["--rule=url-lost=error"] : [])]) : 0;
// A build that ran and failed still leaves a sitemap to audit, and a pull request should show all that it breaks.
const audited = built === 2 ? 2 : run("audit", ["--format=markdown", ...flag("BASELINE")]);
process.exitCode = Math.max(built, audited);
