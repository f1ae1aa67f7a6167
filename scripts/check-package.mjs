// Installs the package as users do, from a tarball and from a git URL, and tries each way in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const MAX_INSTALL_BYTES = 20_000_000;
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const subpaths = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => manifest.name + path.slice(1));
const work = mkdtempSync(join(tmpdir(), "sitemapsmith-package-"));
const tool = (name) => resolve("node_modules/.bin", name);

function run(cwd, program, ...args) {
  try {
    return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${program} ${args.join(" ")} failed:\n${error.stdout}${error.stderr}`);
  }
}

function tryInstall(name, spec) {
  const project = join(work, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, "npm", "install", "--no-audit", "--no-fund", spec);
  const installed = readdirSync(join(project, "node_modules"), { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile(),
  );
  const bytes = installed.reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
  assert.ok(bytes < MAX_INSTALL_BYTES, `The install takes ${bytes} bytes.`);
  const lock = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
  assert.deepEqual(
    Object.keys(lock.packages).filter((path) => lock.packages[path].hasInstallScript),
    [],
  );

  const cli = join(project, "node_modules/.bin/sitemapsmith");
  const config = { site: "https://example.com", out: "out", build: { sources: [resolve("examples/site")] } };
  writeFileSync(join(project, "sitemapsmith.config.ts"), `export default ${JSON.stringify(config)};`);
  assert.match(run(project, cli, "build"), /Listed 6 URLs/);
  assert.match(run(project, cli, "check", "out", "--format", "html"), /<\/html>/);

  const imports = subpaths.map((path, index) => `export * as part${index} from "${path}";\n`).join("");
  writeFileSync(join(project, "all.js"), imports);
  run(project, process.execPath, "all.js");
  writeFileSync(join(project, "all.ts"), imports);
  const types = ["--types", "node", "--typeRoots", resolve("node_modules/@types")];
  run(project, tool("tsc"), "--noEmit", "--strict", "--module", "nodenext", "--lib", "es2023", ...types, "all.ts");
  console.log(
    `From ${name}: the CLI and ${subpaths.length} subpaths work, with types, in ${(bytes / 1e6).toFixed(1)} MB.`,
  );
}

try {
  const tarball = join(work, run(".", "npm", "pack", "--silent", "--pack-destination", work).trim().split("\n").at(-1));
  const packed = run(".", "tar", "-tzf", tarball).trim().split("\n");
  assert.deepEqual(
    packed.filter((path) => !/^package\/(dist\/|package\.json$|README\.md$|CHANGELOG\.md$|LICENSE$)/.test(path)),
    [],
  );
  console.log(run(".", tool("publint"), "--strict", tarball));
  console.log(
    run(".", tool("attw"), tarball, "--profile", "esm-only", "--no-definitely-typed", "--format", "ascii", "--quiet"),
  );
  tryInstall("tarball", tarball);
  tryInstall("git", `git+${pathToFileURL(resolve("."))}#${run(".", "git", "rev-parse", "HEAD").trim()}`);
} finally {
  rmSync(work, { recursive: true, force: true });
}
