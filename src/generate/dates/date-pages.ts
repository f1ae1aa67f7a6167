import { createReadStream, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { now } from "../../base/clock.js";
import { cannot } from "../../base/error.js";
import { groupBy } from "../../base/groups.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import { doubtsAmong } from "../../protocol/believable-date.js";
import { dateTime, formatTime, HOUR_MS } from "../../protocol/date.js";
import { hasChanged, nextDate } from "../../state/next-date.js";
import type { Past } from "../../state/past.js";
import type { GatheredVisit } from "../gather/gathered-pages.js";

/** Below this many pages, all of them may well have changed together. */
const MANY_PAGES = 10;
const NEARLY_ALL = 0.8;

/** Gives each listed page its memory for the next build, and its lastmod if one is known. */
export async function datePages(
  visits: GatheredVisit[],
  past: Past,
  { lastmod: mode = "auto", signal }: BuildOptions,
  log: Log,
): Promise<void> {
  const unknown: GatheredVisit[] = [];
  let [compared, changed] = [0, 0];
  for (const visit of visits) {
    const { page, file, verdict } = visit;
    const facts = page ?? { fingerprint: file === undefined ? undefined : await fileFingerprint(file) };
    const history = past.historyOf(verdict.loc ?? "", facts.fingerprint);
    visit.memory = nextDate(
      facts,
      (visit.remembered || visit.onlySeeded) && typeof history === "string" ? "unknown" : history,
    );
    if (history === "unknown") unknown.push(visit);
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
  const toAsk = { git: visits, auto: undated, mtime: [], none: [] }[mode];
  const commits = await commitDates(toAsk, mode === "git", log, signal);
  const doubtAbout = doubtsAmong([...commits.values()], Date.now());
  for (const visit of visits) {
    const { memory = {}, file, seed } = visit;
    const commit = commits.get(visit);
    // Where built pages are committed, a deploy rewrites them all, and the generator's own date is the truer one.
    const known = commit === undefined || (mode === "auto" && doubtAbout(commit)) ? (seed?.lastmod ?? commit) : commit;
    memory.date ??= known;
    if (mode === "auto") visit.lastmod = memory.date;
    else if (mode === "git") visit.lastmod = known;
    else if (mode === "mtime" && file !== undefined) visit.lastmod = modificationDate(file);
  }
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
    throw cannot("unreadable", `read ${file}`, cause);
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
function distrustBuildStamps(visits: GatheredVisit[], log: Log): void {
  const time = now();
  const stamped = visits.filter(({ memory }) => memory?.date !== undefined && isBuildTime(memory.date, time));
  if (stamped.length < MANY_PAGES || stamped.length < visits.length * NEARLY_ALL) return;
  for (const { memory = {} } of stamped) memory.date = undefined;
  log.warn({
    rule: "lastmod-uniform",
    message: `${countOf(stamped.length, "page")} say that they were modified just now. That looks like the time of the build, so it was not used.`,
    hint: "Make dateModified and article:modified_time the date of the last real edit.",
  });
}

async function commitDates(
  visits: GatheredVisit[],
  asked: boolean,
  log: Log,
  signal?: AbortSignal,
): Promise<Map<GatheredVisit, string>> {
  const found = new Map<GatheredVisit, string>();
  for (const [folder, inFolder] of groupBy(visits, (visit) => visit.folder)) {
    if (folder === undefined) continue;
    const pathOf = ({ file = "" }: GatheredVisit): string => relative(folder, file).replaceAll(sep, "/");
    const { gitDates } = await import("./git-dates.js");
    const { dates, shallow, available } = await gitDates(folder, inFolder.map(pathOf), signal);
    for (const visit of inFolder) {
      const date = dates.get(pathOf(visit));
      if (date !== undefined) found.set(visit, date);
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
