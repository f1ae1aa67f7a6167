import { formatNumber } from "../../base/wording.js";
import type { CheckResult } from "../../check/result.js";
import { goneLines } from "../baseline.js";
import type { Names } from "./about.js";
import { card, legend } from "./labels.js";
import { withLinks } from "./links.js";
import { type Html, html } from "./markup.js";

export function baselineCard(result: CheckResult, names: Names): Html | undefined {
  const { baseline, summary } = result;
  if (!baseline) return undefined;
  const figures = legend([
    {
      label: "New",
      tone: "error",
      count: summary.errors + summary.warnings,
      meaning: "Only these count in this report",
      href: "#findings",
    },
    {
      label: "Known",
      tone: "neutral",
      count: baseline.known,
      meaning: "Accepted earlier, and still there",
      href: "#known",
    },
    { label: "Gone", tone: "good", count: baseline.gone, meaning: "Accepted earlier, and no longer found" },
  ]);
  const gone = goneLines(result).map((line) => html`<li>${withLinks(line, names)}</li>`);
  return card(
    "baseline",
    "Against the baseline",
    html`${figures}${gone.length > 0 && html`<details><summary>What is gone (${formatNumber(baseline.gone)})</summary><ul class="notes">${gone}</ul></details>`}`,
  );
}
