import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { rolldown } from "rolldown";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

// tsc leaves the output of deleted sources behind, and it would be packed.
rmSync("dist", { recursive: true, force: true });
const { status } = spawnSync("tsc", { shell: true, stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);

// The library stays one file for each module. The CLI is bundled, since loading a hundred files took a third of a
// small build's time. It shares the library's error class, so that it knows the errors of a config that imports that.
// The packages that every build loads go into it too, as finding and loading them cost a sixth of that time.
const BUNDLED = ["commander", "entities", "p-map", "picomatch", "valibot"];
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => !BUNDLED.includes(name),
);
const packageOf = (id) => /^(?:@[^/]+\/)?[^/]+/.exec(id)?.[0];
const cli = await rolldown({
  input: "./dist/cli/main.js",
  platform: "node",
  preserveEntrySignatures: false,
  external: (id) => packages.includes(packageOf(id)) || id.endsWith("/base/error.js"),
  checks: { ineffectiveDynamicImport: false },
});
const FOLDER_BUILD =
  /[\\/](?:generate.build|git-dates|site.folder|base.version|commands.build|options.config-file|cli.terminal)\.js$/;
const { output } = await cli.generate({
  dir: "dist/cli",
  comments: false,
  // Names stay, for the stack traces of --debug.
  minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
  codeSplitting: { groups: [{ name: "core", test: FOLDER_BUILD }] },
});
// Only the bundle runs these. Their declarations stay, for the config's type.
for (const path of readdirSync("dist", { recursive: true })) {
  if (/^(?:cli|report)[\\/].*\.js$/.test(path)) rmSync(`dist/${path}`);
}
for (const { fileName, code } of output) writeFileSync(`dist/cli/${fileName}`, code);
chmodSync("dist/cli/main.js", 0o755);
const licences = BUNDLED.map((name) => {
  const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
  return `# ${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
});
writeFileSync("dist/cli/BUNDLED-LICENCES.md", licences.join("\n"));

// The HTML report carries these two files inside it.
buildSync({
  entryPoints: ["src/report/browser/page.ts", "src/report/browser/page.css"],
  outdir: "dist/browser",
  bundle: true,
  format: "iife",
  target: "es2022",
});
