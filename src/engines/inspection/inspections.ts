import { SitemapError } from "../../base/error.js";
import { HostPace } from "../../http/pace.js";
import { urlKey } from "../../protocol/url.js";
import { inspect, pacificDay } from "../google-pages.js";
import { type GoogleOptions, GoogleRefusal, type SearchConsole, withSearchConsole } from "../search-console.js";
import { type Answer, type Memory, markOf, withMemory } from "./memory.js";
import { type Candidate, isNew, planInspections } from "./plan.js";

/** For each property. */
export const DAILY_QUOTA = 2000;
/** Google allows 600 a minute. The rest is room for requests that arrive closer together than they left. */
const PER_SECOND = 9.5;
/** One inspection may take several seconds. */
const AT_ONCE = 16;
/** Even a killed process loses no more answers than this. */
const SAVE_EVERY = 100;
/** Google fails for a URL now and then. So many in a row mean that it is out of order. */
const MAX_FAILURES_IN_A_ROW = 10;

export interface InspectionOptions extends GoogleOptions {
  property: string;
  /** Where the answers are remembered. */
  path: string;
  /** The most inspections in this run. */
  limit: number;
}

export interface InspectionRun {
  /** All that are remembered, the new ones too, by `urlKey`. */
  answers: Map<string, Answer>;
  inspected: number;
  /** Due, and left for a later run. */
  remaining: number;
  /** What ended the run before its plan did. */
  stoppedBy?: "quota" | "limit" | "failures";
  /** A sentence for each URL that got no answer. */
  failures: string[];
}

/** Inspects the URLs that tell most, within the day's quota. Whatever ends it, the answers so far are kept. */
export function runInspections(pages: Candidate[], options: InspectionOptions): Promise<InspectionRun> {
  return withMemory(options.path, options, async (memory, save) => {
    const plan = planInspections(pages, memory, pacificDay());
    for (const page of pages.filter((page) => !isNew(page, memory))) memory.seen.add(markOf(page.url));
    const run: InspectionRun = { answers: memory.answers, inspected: 0, remaining: plan.length, failures: [] };
    // A file that cannot be written must show before any quota is spent.
    await save();
    if (plan.length === 0) return run;
    await withSearchConsole({ ...options, concurrency: AT_ONCE }, true, (api) =>
      inspectAll(api, plan, { memory, save, run }, options),
    );
    return run;
  });
}

/** Takes one from the day's quota, if there is any left. */
function spend({ quota }: Memory, property: string): boolean {
  const day = pacificDay();
  const spent = quota[property]?.day === day ? quota[property].spent : 0;
  if (spent < DAILY_QUOTA) quota[property] = { day, spent: spent + 1 };
  return spent < DAILY_QUOTA;
}

async function inspectAll(
  api: SearchConsole,
  plan: Candidate[],
  { memory, save, run }: { memory: Memory; save: () => Promise<void>; run: InspectionRun },
  { property, limit, onProgress, signal = new AbortController().signal }: InspectionOptions,
): Promise<void> {
  let failuresInARow = 0;
  let fatal: { error: unknown } | undefined;

  function noteFailure(url: string, why: string): void {
    run.failures.push(`${url}: ${why}`);
    if (++failuresInARow >= MAX_FAILURES_IN_A_ROW) run.stoppedBy = "failures";
  }

  async function ask({ url, lastmod }: Candidate): Promise<void> {
    const told = await inspect(api, property, url);
    if (!told) return noteFailure(url, "Google gave no verdict.");
    failuresInARow = 0;
    memory.answers.set(urlKey(url), { url, date: pacificDay(), lastmod, ...told });
    run.remaining--;
    run.inspected++;
    onProgress?.({ stage: "inspect", done: run.inspected });
    if (run.inspected % SAVE_EVERY === 0) await save();
  }

  const pace = new HostPace(AT_ONCE, PER_SECOND);
  const requests: Promise<void>[] = [];
  try {
    for (const page of plan) {
      await pace.enter(signal);
      if (fatal || run.stoppedBy) break;
      if (requests.length >= limit) run.stoppedBy = "limit";
      else if (!spend(memory, property)) run.stoppedBy = "quota";
      if (run.stoppedBy) break;
      const request = ask(page).catch((error: unknown) => {
        if (error instanceof GoogleRefusal && error.isOverQuota) run.stoppedBy = "quota";
        else if (concernsOneUrl(error)) noteFailure(page.url, error.message);
        else fatal ??= { error };
      });
      requests.push(request.finally(() => pace.leave()));
    }
  } catch (error) {
    fatal ??= { error };
  }
  // The quota of those in flight is spent already.
  await Promise.all(requests);
  signal.throwIfAborted();
  if (fatal) throw fatal.error;
}

function concernsOneUrl(error: unknown): error is SitemapError {
  return (
    error instanceof SitemapError &&
    (error.code === "network" || (error instanceof GoogleRefusal && error.status === 400))
  );
}
