import { createReadStream, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { now } from "../../base/clock.js";
import { describeCause, SitemapError } from "../../base/error.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import { dateTime, formatTime, HOUR_MS } from "../../protocol/date.js";
import { hasChanged, nextDate } from "../../state/next-date.js";
import type { Past } from "../../state/past.js";
import type { PageRecord } from "../gather/page-set.js";

/** Below this many pages, all of them may well have changed together. */
const MANY_PAGES = 10;
const NEARLY_ALL = 0.8;

/** Gives each listed page its memory for the next build, and gives back the lastmod of each that has one. */
export async function datePages(
  records: PageRecord[],
  past: Past,
  { lastmod: mode = "auto", signal }: BuildOptions,
  log: Log,
): Promise<Map<PageRecord, string | undefined>> {
  const unknown: PageRecord[] = [];
  let [compared, changed] = [0, 0];
  for (const record of records) {
    const { page, file, verdict } = record.visit;
    const facts = page ?? { fingerprint: file === undefined ? undefined : await fileFingerprint(file) };
    const history = past.historyOf(verdict.loc ?? "");
    record.memory = nextDate(facts, record.remembered && typeof history === "string" ? "unknown" : history);
    if (history === "unknown") unknown.push(record);
    compared += Number(typeof history !== "string" && history.comparable);
    changed += Number(hasChanged(facts, history));
  }
  if (mode === "auto") distrustBuildStamps(unknown, log);
  if (mode === "auto" && compared >= MANY_PAGES && changed >= compared * NEARLY_ALL) {
    log.warn({
      rule: "lastmod-uniform",
      message: `${formatNumber(changed)} of ${countOf(compared, "page")} changed at once, and got a new lastmod.`,
      hint: 'If the cause is a shared part, such as a sidebar or a build stamp, name the real content: --content "#post"',
    });
  }

  const undated = unknown.filter(({ memory }) => memory?.date === undefined);
  const commits = await commitDates(
    { git: records, auto: undated, mtime: [], none: [] }[mode],
    mode === "git",
    log,
    signal,
  );
  const dates = new Map<PageRecord, string | undefined>();
  for (const record of records) {
    const { memory = {}, visit } = record;
    const seed = record.seed?.lastmod;
    memory.date ??= commits.get(record) ?? seed;
    if (mode === "auto") dates.set(record, memory.date);
    else if (mode === "git") dates.set(record, commits.get(record) ?? seed);
    else if (mode === "mtime" && visit.file !== undefined) dates.set(record, modificationDate(visit.file));
  }
  return dates;
}

function modificationDate(file: string): string {
  return formatTime(Math.floor(statSync(file).mtimeMs / 1000) * 1000);
}

/** A document has no parts to tell apart, so all its bytes count. */
async function fileFingerprint(file: string): Promise<string> {
  const hash = (await import("node:crypto")).createHash("sha256");
  try {
    for await (const chunk of createReadStream(file)) hash.update(chunk);
  } catch (cause) {
    throw new SitemapError("unreadable", `Cannot read ${file}: ${describeCause(cause)}.`, { cause });
  }
  return hash.digest("hex").slice(0, 16);
}

/** Within the last hour, or for a date without a time, today: here or in UTC. */
function isBuildTime(date: string, time: number): boolean {
  if (date.includes("T")) return Math.abs(time - dateTime(date)) < HOUR_MS;
  const localTime = time - new Date(time).getTimezoneOffset() * 60_000;
  return [time, localTime].some((moment) => formatTime(moment).startsWith(date));
}

/** Some templates declare the time of the build as every page's date. */
function distrustBuildStamps(records: PageRecord[], log: Log): void {
  const time = now();
  const stamped = records.filter(({ memory }) => memory?.date !== undefined && isBuildTime(memory.date, time));
  if (stamped.length < MANY_PAGES || stamped.length < records.length * NEARLY_ALL) return;
  for (const { memory = {} } of stamped) memory.date = undefined;
  log.warn({
    rule: "lastmod-uniform",
    message: `${countOf(stamped.length, "page")} say that they were modified just now. That looks like the time of the build, so it was not used.`,
    hint: "Make dateModified and article:modified_time the date of the last real edit.",
  });
}

async function commitDates(
  records: PageRecord[],
  asked: boolean,
  log: Log,
  signal?: AbortSignal,
): Promise<Map<PageRecord, string>> {
  const found = new Map<PageRecord, string>();
  for (const folder of new Set(records.flatMap((record) => record.folder ?? []))) {
    const inFolder = records.filter((record) => record.folder === folder);
    const pathOf = ({ visit }: PageRecord): string => relative(folder, visit.file ?? "").replaceAll(sep, "/");
    const { gitDates } = await import("./git-dates.js");
    const { dates, shallow, available } = await gitDates(folder, inFolder.map(pathOf), signal);
    for (const record of inFolder) {
      const date = dates.get(pathOf(record));
      if (date !== undefined) found.set(record, date);
    }
    if (shallow) {
      log.warn({
        rule: "lastmod-unknown",
        file: folder,
        message:
          "This is a shallow clone, where files seem as new as the oldest fetched commit. That date was not used.",
        hint: 'Fetch the whole history ("git fetch --unshallow", or "fetch-depth: 0" in GitHub Actions), or keep the state.',
      });
    } else if (asked && dates.size === 0) {
      log.warn({
        rule: "lastmod-unknown",
        file: folder,
        message: available
          ? "git tracks none of these pages, so they have no date."
          : "git is missing, or this folder is not in a repository.",
        hint: "Leave --lastmod at auto, which dates a page when its content changes.",
      });
    }
  }
  return found;
}
