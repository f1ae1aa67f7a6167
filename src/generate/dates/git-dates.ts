import { spawn } from "node:child_process";
import { once } from "node:events";
import { spellDate } from "../../protocol/loose-date.js";

export interface GitDates {
  /** Each file's last commit. */
  dates: Map<string, string>;
  /** The history is cut off, so some files' last commits are not known. */
  shallow: boolean;
  /** False if git is missing, or the folder is not in a repository. */
  available: boolean;
}

const COMMIT = "\x01";

/** Asks one git process about files in a folder, named relative to it with slashes. It stops when all are found. */
export async function gitDates(folder: string, files: Iterable<string>, signal?: AbortSignal): Promise<GitDates> {
  const wanted = new Set(files);
  const result: GitDates = { dates: new Map(), shallow: false, available: false };
  const log = ["log", "--format=%x01%cI %D", "--decorate=short", "--name-status", "--no-renames", "--relative", "-z"];
  const settings = ["log.showSignature=false", "log.showRoot=true", "log.follow=false"].flatMap((setting) => [
    "-c",
    setting,
  ]);
  const git = spawn("git", [...settings, ...log, "--", "."], {
    cwd: folder,
    // A partial clone would otherwise download its history.
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1" },
    stdio: ["ignore", "pipe", "ignore"],
    signal,
  });
  const exited = once(git, "close").then(
    ([code]) => code === 0,
    () => false,
  );

  let rest = "";
  let commit = "";
  let status: string | undefined;
  for await (const text of git.stdout.setEncoding("utf8")) {
    const fields = (rest + text).split("\0");
    rest = fields.pop() ?? "";
    for (const field of fields) {
      if (status === undefined) {
        if (field.trimStart().startsWith(COMMIT)) commit = field.trimStart().slice(1);
        else if (field.trim() !== "") status = field.trim();
        continue;
      }
      if (wanted.delete(field) && status !== "D") {
        // The oldest commit of a shallow clone seems to add every file.
        const grafted = /^\S+ (?:.*, )?grafted(?:,|$)/.test(commit);
        const date = grafted ? undefined : spellDate(commit.split(" ")[0]?.replace("+00:00", "Z"));
        if (date !== undefined) result.dates.set(field, date);
        result.shallow ||= grafted;
      }
      status = undefined;
    }
    if (wanted.size === 0) break;
  }
  if (wanted.size === 0) git.kill();
  result.available = (await exited) || wanted.size === 0;
  signal?.throwIfAborted();
  return result;
}
