import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Project } from "./detect.js";
import { firstText } from "./project-files.js";

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "package-lock.json": "npm" };

/** The current folder and those around it, since a workspace has its lockfile and packages at its root. */
export function foldersUp(folder = resolve(".")): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

export function packageManagerOf({ manifest }: Project): { name: string; runsPostScripts: boolean } {
  const [locked] = foldersUp().flatMap((folder) =>
    Object.entries(LOCKFILES).flatMap(([file, name]) => (existsSync(join(folder, file)) ? name : [])),
  );
  const caller = process.env.npm_config_user_agent?.split("/")[0];
  const name = manifest?.packageManager?.split("@")[0] ?? locked ?? caller ?? "npm";
  const ignoresScripts = [...foldersUp(), homedir()].some((folder) =>
    /^\s*ignore-scripts\s*=\s*true/m.test(firstText([join(folder, ".npmrc")]) ?? ""),
  );
  return { name, runsPostScripts: name === "npm" && !ignoresScripts };
}
