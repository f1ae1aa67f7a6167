import { decodePath } from "../../../base/address.js";
import { SitemapError } from "../../../base/error.js";
import { groupBy } from "../../../base/groups.js";
import { compact } from "../../../base/json.js";
import { countOf, formatNumber } from "../../../base/wording.js";
import { googleCredentials } from "../../../engines/google-auth.js";
import { daysBetween, pacificDay, searchTraffic } from "../../../engines/google-pages.js";
import { DAILY_QUOTA, type InspectionRun, runInspections } from "../../../engines/inspection/inspections.js";
import { type Answer, defaultMemoryPath, readMemory } from "../../../engines/inspection/memory.js";
import type { Candidate } from "../../../engines/inspection/plan.js";
import { closeness, GoogleRefusal, spellProperty, withSearchConsole } from "../../../engines/search-console.js";
import { urlKey } from "../../../protocol/url.js";
import type { AuditContext } from "../../context.js";
import { isFaulty } from "../../pages/row.js";
import { comparedRows, type IndexingContext } from "../input.js";
import type { ApiSummary } from "../result.js";
import { tellStatus, tellTraffic, withAge } from "./tell.js";

const SECTIONS_SHOWN = 5;

/** Asks for the traffic now, so that a refusal wastes no crawl. The function that it gives does the inspections. */
export async function openApi({
  site,
  options,
  run,
}: AuditContext): Promise<(context: IndexingContext) => Promise<ApiSummary>> {
  const { note } = run.log;
  const { crawl, signal, onProgress, googleEndpoint: endpoint, maxInspections: limit = DAILY_QUOTA } = options;
  const path = options.googleState ?? defaultMemoryPath(site.base);
  const remembered = await readMemory(path);
  let property = options.property === undefined ? undefined : spellProperty(options.property);
  if (property !== undefined && closeness(property, site.base) === 0 && !property.startsWith(site.base)) {
    throw new SitemapError("usage", `The property ${property} does not cover ${site.base}`, {
      hint: "Correct --property, or give the site's public address with --site.",
    });
  }
  // Not the site's headers, which may hold its secrets.
  const requests = { timeout: crawl?.timeout, userAgent: crawl?.userAgent, signal, onProgress };
  const settings = { ...requests, credentials: await googleCredentials(), endpoint };
  const traffic = await withSearchConsole({ ...settings, property }, true, async (api) => {
    property = await api.propertyFor(site.base);
    return searchTraffic(api, property);
  }).catch((error: unknown) => {
    if (!(error instanceof GoogleRefusal && error.isOverQuota)) throw error;
    note(`${error.message} This audit has only the answers that were remembered. Run it again in 15 minutes.`);
  });

  return async (context) => {
    const { stories } = context;
    if (traffic)
      tellTraffic(stories, traffic.pages, { source: "search-analytics", from: traffic.from, to: traffic.to });
    const pages = candidatesOf(context, property);
    const inspections =
      traffic && property !== undefined
        ? await runInspections(pages, { ...settings, property, path, limit })
        : undefined;
    const { answers } = inspections ?? remembered;
    for (const { url, lastmod, ...status } of answers.values()) {
      tellStatus(stories.open(url), { ...status, source: "inspection" });
    }

    const others = pages.filter(({ shown }) => !shown);
    const known = others.flatMap(({ url, section }) => {
      const answer = answers.get(urlKey(url));
      return answer ? [{ ...answer, section }] : [];
    });
    const shown = pages.length - others.length;
    if (traffic) {
      const share = `${formatNumber(shown)} of ${countOf(pages.length, "listed URL")}`;
      note(
        `From ${traffic.from} to ${traffic.to}, Google showed ${share} in its results (${property}). Those count as indexed.`,
      );
    }
    for (const sentence of describeAnswers(known, others.length)) note(sentence);
    for (const sentence of inspections ? describeRun(inspections, path) : []) note(sentence);
    const { inspected = 0, remaining, stoppedBy, failures = [] } = inspections ?? { stoppedBy: "quota" };
    const counts = { shown, answered: known.length, unanswered: others.length - known.length };
    return compact({ property, state: path, ...counts, inspected, failed: failures.length, remaining, stoppedBy });
  };
}

/** The compared URLs that lie in the property. Google refuses any other. */
function candidatesOf(context: IndexingContext, property: string | undefined): Candidate[] {
  const { stories, run } = context;
  const listed = comparedRows(context);
  const covered = listed.filter(({ url }) => property === undefined || closeness(property, url) > 0);
  const outside = listed.length - covered.length;
  if (outside > 0) run.log.note(`Google was not asked about ${countOf(outside, "listed URL")} outside ${property}`);
  return covered.map((row) => {
    const traffic = stories.find(row.url)?.traffic;
    const shown = traffic?.source === "search-analytics" && traffic.impressions > 0;
    return { url: row.url, section: row.section, lastmod: row.lastmod, shown, faulty: isFaulty(row) };
  });
}

type Answered = Answer & Pick<Candidate, "section">;

function describeAnswers(known: Answered[], others: number): string[] {
  if (others === 0) return [];
  const asked = `URL Inspection has answered for ${formatNumber(known.length)} of the ${countOf(others, "other URL")}`;
  if (known.length === 0) return [`${asked}.`];
  const sentences = [`${asked}, and calls ${formatNumber(countIndexed(known))} indexed.`];
  if (known.length < others) sentences.push(describeSample(known));
  const today = pacificDay();
  const [oldest, ...rest] = known.flatMap(({ date }) => (daysBetween(date, today) > 0 ? [date] : [])).sort();
  if (oldest !== undefined) {
    const some = countOf(rest.length + 1, "answer is", "answers are");
    sentences.push(`${some} remembered from earlier days. The oldest is of ${withAge(oldest)}.`);
  }
  return sentences;
}

const countIndexed = (answers: Answer[]): number => answers.filter(({ indexed }) => indexed).length;

function describeSample(known: Answered[]): string {
  const sections = [...groupBy(known, ({ section }) => section)]
    .map(([section, answers]) => ({ section, indexed: countIndexed(answers), asked: answers.length }))
    .sort((a, b) => a.indexed / a.asked - b.indexed / b.asked || b.asked - a.asked);
  const worst = sections
    .slice(0, SECTIONS_SHOWN)
    .map(
      ({ section, indexed, asked }) => `${formatNumber(indexed)} of ${formatNumber(asked)} in ${decodePath(section)}`,
    );
  const shares = sections.length > 1 ? ` The lowest shares are ${worst.join(", ")}.` : "";
  return `That rests on a sample, of pages with no impressions, in which new and changed ones come first.${shares}`;
}

function describeRun({ inspected, remaining, stoppedBy, failures }: InspectionRun, path: string): string[] {
  const sentences =
    inspected > 0 ? [`This run inspected ${countOf(inspected, "URL")}. The answers are kept in ${path}`] : [];
  const left = countOf(remaining, "URL is", "URLs are");
  if (failures.length > 0) {
    sentences.push(
      `${countOf(failures.length, "inspection")} failed, and will be tried again. The first: ${failures[0]}`,
    );
  }
  const next = {
    quota: `The quota of ${formatNumber(DAILY_QUOTA)} inspections a day is used up, and ${left} still due. Run the same command after midnight Pacific time to go on, or in a few minutes if another tool was inspecting too.`,
    limit: `--max-inspections ended the inspections, and ${left} still due.`,
    failures: `Google kept failing, so the inspections ended early, and ${left} still due. Run the same command later to go on.`,
  };
  return stoppedBy ? [...sentences, next[stoppedBy]] : sentences;
}
