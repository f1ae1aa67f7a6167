import { existsSync, readFileSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { globSync } from "tinyglobby";
import { STATE_FOLDER } from "../state/state-location.js";
import { foldersUp } from "./package-manager.js";
import { shortPath } from "./project-files.js";
import { type Change, change } from "./set-up.js";

/** A list item with all the lines that are indented below it. */
const STEP = /^( +)- (?:name|run|uses|id|if|env|shell|working-directory):.*\r?\n?(?:\1 .*\r?\n?)*/gm;

/** For each GitHub workflow that builds the site: a step that brings back the state of the last run. */
export function workflowChanges(builds: RegExp): Change[] {
  const root = foldersUp().find((folder) => existsSync(join(folder, ".git"))) ?? ".";
  const state = posix.join(relative(root, ".").replaceAll(sep, "/"), STATE_FOLDER);
  const step = [
    "- uses: actions/cache@v4",
    "  with:",
    `    path: ${state}`,
    `    key: sitemapsmith-\${{ github.workflow }}-\${{ github.run_id }}`,
    `    restore-keys: sitemapsmith-\${{ github.workflow }}-`,
  ];
  const files = globSync(".github/workflows/*.{yml,yaml}", { cwd: root, absolute: true }).sort();
  return files.flatMap((file) => {
    const text = readFileSync(file, "utf8");
    const isBuild = ([lines]: RegExpExecArray): boolean => builds.test(lines.replace(/^[ -]*(?:name:|#).*/gm, ""));
    const found = [...text.matchAll(STEP)].find(isBuild);
    if (!found || text.includes(STATE_FOLDER)) return [];
    const lines = step.map((line) => found[1] + line + (/\r?\n/.exec(text)?.[0] ?? "\n")).join("");
    return change(shortPath(file), step, () => text.slice(0, found.index) + lines + text.slice(found.index)) ?? [];
  });
}
