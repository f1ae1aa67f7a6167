import { createReadStream, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { cannot } from "../../base/error.js";
import { groupBy } from "../../base/groups.js";
import { extended } from "../../base/json.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import { doubtsAmong } from "../../protocol/believable-date.js";
import { formatTime } from "../../protocol/date.js";
import type { Outlines } from "../../site/outlines.js";
import type { Template } from "../../site/template.js";
import { type History, nextDate } from "../../state/next-date.js";
import type { Past } from "../../state/past.js";
import type { PageContent } from "../../state/state-format.js";
import type { GatheredVisit } from "../gather/gathered-pages.js";
import { Edits, templateOf } from "./compare-pages.js";
import { DeclaredDates } from "./declared-dates.js";
import { followMoves } from "./moved-pages.js";

/** Below this many pages, all of them may well have changed together. */
const MANY_PAGES = 10;
const NEARLY_ALL = 0.8;

/** Gives each listed page its memory for the next build, and its lastmod if one is known. Gives the site's template. */
export async function datePages(
  visits: GatheredVisit[],
  outlines: Outlines,
  past: Past,
  { lastmod: mode = "auto", signal }: BuildOptions,
  log: Log,
): Promise<Template> {
  const template = templateOf(visits, outlines, past.template);
  const declared = new DeclaredDates(visits);
  const edits = new Edits(past.template, outlines);
  const histories = new Map<GatheredVisit, History>();
  for (const visit of visits) {
    const content = await contentOf(visit, template, outlines);
    const history = past.historyOf(visit.verdict.loc ?? "", content.fingerprint);
    visit.memory = content;
    histories.set(visit, (visit.remembered || visit.onlySeeded) && history === "new" ? "unknown" : history);
  }
  const movedAsTheyWere = followMoves(histories, past, outlines);
  for (const [visit, history] of histories) {
    const content = visit.memory;
    if (!content || typeof history === "string" || !history.comparable || movedAsTheyWere.has(visit)) continue;
    if (visit.remembered) content.trimmings = history.memory.trimmings;
    else edits.add(visit, content, history.memory, declared.hasMoved(visit, history.memory));
  }
  const edited = edits.result(log);
  for (const [visit, history] of histories) {
    visit.edited = edited.has(visit);
    const believed = declared.of(visit);
    // The sample may hold text of the template, which must not change the state.
    const sampled = typeof history === "object" && (history.comparable || visit.remembered) && !visit.edited;
    const passages = (sampled ? history.memory.passages : undefined) ?? visit.page?.passages;
    visit.memory = extended(visit.memory ?? {}, { passages, ...nextDate(believed, history, visit.edited) });
    // A stamp is remembered too, so that it is not taken up later when fewer pages share it.
    if (believed === undefined) visit.memory.declared = visit.page?.modified;
  }
  const unknown = visits.filter((visit) => histories.get(visit) === "unknown");
  if (mode === "auto") {
    declared.warn(unknown, log);
    warnOfMassChange(edited.size, edits.compared, log);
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
  return template;
}

async function contentOf({ page, file }: GatheredVisit, template: Template, outlines: Outlines): Promise<PageContent> {
  if (page?.outline !== undefined) return template.contentOf(page, outlines);
  return { fingerprint: page || file === undefined ? page?.fingerprint : await fileFingerprint(file) };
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

function warnOfMassChange(changed: number, compared: number, log: Log): void {
  if (compared < MANY_PAGES || changed < compared * NEARLY_ALL) return;
  log.warn({
    rule: "lastmod-uniform",
    message: `${formatNumber(changed)} of ${countOf(compared, "page")} changed at once, and got a new lastmod.`,
    hint: 'If the cause is no edit but a part of the template, name the real content: --content "#post"',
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
    const paths = inFolder.map(({ file = "" }) => relative(folder, file).replaceAll(sep, "/"));
    const { gitDates } = await import("./git-dates.js");
    const { dates, shallow, available } = await gitDates(folder, paths, signal);
    for (const [index, visit] of inFolder.entries()) {
      const date = dates.get(paths[index] ?? "");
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
