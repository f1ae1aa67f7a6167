import type { SitemapError } from "../../base/error.js";
import type { Finding } from "../../base/finding.js";
import { groupBy } from "../../base/groups.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { BuildResult } from "../../generate/result.js";
import { type Block, code, document, folded, prose } from "./document.js";
import { findingBlocks, noteBlocks } from "./findings.js";

const KINDS = { added: "Added", changed: "Changed", removed: "Removed" } as const;

/** What a build did to the sitemap, for a job's summary. */
export function renderBuild(result: BuildResult, failed: boolean): Generator<string> {
  const { urls, sitemap, firstBuild, changes, changedUrls, notes } = result;
  const lost = result.lost
    .filter(({ reason }) => reason !== "unchecked")
    .map(({ url, reason, movedTo }) => `${code(url)}: ${movedTo === undefined ? reason : `moved to ${code(movedTo)}`}`);
  const kinds = Object.keys(KINDS) as (keyof typeof KINDS)[];
  const counts = kinds.map((kind) => `${formatNumber(changes[kind])} ${kind}`).join(", ");
  const lists = kinds
    .filter((kind) => !firstBuild && changes[kind] > 0)
    .flatMap((kind): Block[] =>
      folded(`${KINDS[kind]}: ${countOf(changes[kind], "URL")}`, {
        items: changedUrls[kind].map(code),
        total: changes[kind],
      }),
    );
  return document([
    `## ${failed ? "❌" : "✅"} Sitemap built${failed ? " with errors" : ""}`,
    `**${countOf(urls, "URL")}** in ${code(sitemap)}.`,
    firstBuild ? "This is the first build, with nothing to compare." : `Since the last build: **${counts}**.`,
    ...(lost.length > 0 ? folded(`Lost: ${countOf(lost.length, "URL")}`, { items: lost, total: lost.length }) : []),
    ...lists,
    ...findingBlocks(result),
    ...noteBlocks(notes),
  ]);
}

export function renderRefusal({
  message,
  hint,
  findings,
}: Pick<SitemapError, "message" | "hint" | "findings">): Generator<string> {
  const byRule = [...groupBy(findings, ({ rule }: Finding) => rule)];
  return document([
    "## ❌ Sitemap not built",
    ...message.split("\n").map(prose),
    hint && `**What to do:** ${prose(hint)}`,
    ...findingBlocks({ findings, counts: Object.fromEntries(byRule.map(([rule, { length }]) => [rule, length])) }),
  ]);
}
