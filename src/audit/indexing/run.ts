import type { AuditContext } from "../context.js";
import { funnelOf } from "./funnel.js";
import { openGoogle } from "./google/google.js";
import type { EngineInput, IndexingContext } from "./input.js";
import { openLogs } from "./logs/logs.js";
import type { Indexing } from "./result.js";
import { weighFindings } from "./stakes.js";
import { isIndexed, lastCrawled, Stories } from "./story.js";

/** Adds the engines' side to the findings and the pages' rows. It is an audit's last step. */
export type AddIndexing = (context: Omit<IndexingContext, "stories">) => Promise<Indexing>;

/** Opens the inputs that the options name, before the site is read. */
export async function openIndexing(opening: AuditContext): Promise<AddIndexing> {
  const opened: (EngineInput | undefined)[] = [await openLogs(opening.options), await openGoogle(opening)];
  const inputs = opened.filter((input) => input !== undefined);
  return async (audit) => {
    const stories = new Stories();
    const context = { ...audit, stories };
    const told: Partial<Indexing> = {};
    for (const input of inputs) Object.assign(told, await input.tell(context));
    for (const input of inputs) input.judge?.(context);
    for (const row of audit.pages) {
      const story = stories.find(row.url);
      if (!story) continue;
      const [crawled, indexed] = [lastCrawled(story), isIndexed(story)];
      if (crawled !== undefined) row.lastCrawled = crawled;
      if (indexed !== "unknown") row.indexed = indexed === "yes";
      row.story = story;
    }
    return {
      ...told,
      funnel: funnelOf(context, told.logs !== undefined),
      atStake: weighFindings(audit.run.log, stories),
    };
  };
}
