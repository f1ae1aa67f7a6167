import { existsSync, readFileSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { globSync } from "tinyglobby";
import { lineEndOf } from "../base/text.js";
import { STATE_FOLDER } from "../state/state-location.js";
import { foldersUp } from "./package-manager.js";
import { firstText, shortPath } from "./project-files.js";
import { type Change, change } from "./set-up.js";

const WORKFLOWS = ".github/workflows/*.{yml,yaml}";
/** A list item with all the lines that are indented below it. */
const STEP = /^( +)- (?:name|run|uses|id|if|env|shell|working-directory):.*\r?\n?(?:\1 .*\r?\n?)*/gm;

function repositoryRoot(): string {
  return foldersUp().find((folder) => existsSync(join(folder, ".git"))) ?? ".";
}

/** The deploy's own files that run the framework's command themselves, and so would make no sitemap. */
export function directBuilds(command: RegExp): string[] {
  const globs = [WORKFLOWS, ".gitlab-ci.yml", "netlify.toml", "vercel.json", "Dockerfile"];
  const runs = (line: string): boolean =>
    /^[\s"-]*(?:(?:run|command|buildCommand)"?\s*[:=]|RUN |[^:=]*$)/.test(line) && command.test(line);
  return globSync(globs, { cwd: repositoryRoot(), absolute: true })
    .map(shortPath)
    .sort()
    .filter((file) => {
      const text = firstText([file]) ?? "";
      return !text.includes("sitemapsmith build") && text.split("\n").some(runs);
    });
}

/** For each GitHub workflow that builds the site: a step that brings back the state of the last run. */
export function workflowChanges(builds: RegExp): Change[] {
  const root = repositoryRoot();
  const state = posix.join(relative(root, ".").replaceAll(sep, "/"), STATE_FOLDER);
  const step = [
    "- uses: actions/cache@v4",
    "  with:",
    `    path: ${state}`,
    `    key: sitemapsmith-\${{ github.workflow }}-\${{ github.run_id }}`,
    `    restore-keys: sitemapsmith-\${{ github.workflow }}-`,
  ];
  const files = globSync(WORKFLOWS, { cwd: root, absolute: true }).sort();
  return files.flatMap((file) => {
    const text = readFileSync(file, "utf8");
    const isBuild = ([lines]: RegExpExecArray): boolean => builds.test(lines.replace(/^[ -]*(?:name:|#).*/gm, ""));
    const found = [...text.matchAll(STEP)].find(isBuild);
    if (!found || text.includes(STATE_FOLDER)) return [];
    const lines = step.map((line) => found[1] + line + lineEndOf(text)).join("");
    return change(shortPath(file), step, () => text.slice(0, found.index) + lines + text.slice(found.index)) ?? [];
  });
}
