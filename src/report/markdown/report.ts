import { formatNumber } from "../../base/wording.js";
import { arrivalLines } from "../arrivals.js";
import { goneLines } from "../baseline.js";
import { describeRun, describeSite, notesOf, type Report } from "../report.js";
import { type Block, code, document, folded, prose } from "./document.js";
import { findingBlocks, noteBlocks } from "./findings.js";

/** GitHub's Markdown, for a job's summary or a comment. */
export function render({ command, targets, result, failed }: Report): Generator<string> {
  const gone = result.baseline?.gone ?? 0;
  const goneBlocks: Block[] =
    gone > 0 ? folded(`Gone since the baseline: ${formatNumber(gone)}`, { items: goneLines(result).map(prose) }) : [];
  const arrivals = arrivalLines(result.files);
  return document([
    `## ${failed ? "❌" : "✅"} Sitemap ${command} ${failed ? "failed" : "passed"}`,
    `**${describeRun(result)}** ${describeSite(result) ?? ""}`.trim(),
    { items: targets.map((target) => `Target: ${code(target)}`) },
    ...findingBlocks(result),
    ...goneBlocks,
    ...(arrivals.length > 0 ? folded("How each file arrived", { items: arrivals.map(prose) }) : []),
    ...noteBlocks(notesOf(result)),
  ]);
}
