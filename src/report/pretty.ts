import { styleText } from "node:util";
import type { Indexing } from "../audit/indexing/result.js";
import { describePlace, type Finding } from "../base/finding.js";
import { formatNumber, printable } from "../base/wording.js";
import { arrivalLines } from "./arrivals.js";
import { goneLines } from "./baseline.js";
import { cropExcerpt, wrap } from "./columns.js";
import { groupByRule, messageUnder, type RuleGroup, repeatsUrl, sharedHint } from "./groups.js";
import { describeLogs, describeStake, funnelTable, logLines } from "./indexing-text.js";
import { describeRun, describeSite, notesOf, type Report } from "./report.js";
import { worstSections } from "./worst-sections.js";

type Style = "dim" | "red" | "yellow" | "green" | "cyan";

/** Further findings of a rule look like its first ones, and take one line each. */
const FRAMES_PER_RULE = 3;
const MAX_FRAME_WIDTH = 110;
const SHOWN_ARRIVALS = 5;
const MIN_WIDTH = 30;
const SEVERITY_STYLES = { error: "red", warning: "yellow" } as const;

export function* render({ command, result, screen }: Report): Generator<string> {
  const out = new Printout(screen);
  for (const group of groupByRule(result)) yield* out.group(group);
  showArrivals(out, result, command === "check");
  for (const line of goneLines(result)) out.paragraph(line, { label: "gone:", style: "green" });
  for (const note of notesOf(result)) out.paragraph(note, { label: "note:", style: "cyan" });
  const site = describeSite(result);
  if (site) out.paragraph(site, { label: "site:", style: "cyan" });
  for (const [label, text] of worstSections(result)) out.paragraph(text, { label, style: "dim", indent: 2 });
  if (result.indexing) out.indexing(result.indexing);
  const { errors, warnings } = result.summary;
  const [label, style]: [string, Style] = errors > 0 ? ["✖", "red"] : warnings > 0 ? ["!", "yellow"] : ["✔", "green"];
  out.paragraph(describeRun(result), { label, style });
  yield out.take();
}

function showArrivals(out: Printout, { files, summary }: Report["result"], advises: boolean): void {
  const lines = arrivalLines(files);
  const more = lines.splice(SHOWN_ARRIVALS).length;
  if (more > 0) lines.push(`… and ${formatNumber(more)} more, which --format json has`);
  for (const line of lines) out.paragraph(line, { label: "fetched:", style: "dim" });
  const isSound = lines.length > 0 && summary.errors + summary.warnings === 0;
  if (!advises || !isSound || files.some((file) => file.fetchAsGooglebot)) return;
  const advice = `If Search Console says "Couldn't fetch" all the same, add --as-googlebot.`;
  out.paragraph(advice, { label: "hint:", style: "cyan", indent: 2 });
}

class Printout {
  readonly #lines: string[] = [];
  /** Off a terminal nothing is wrapped, so that each finding is one line for grep and for editors. */
  readonly #width: number;
  readonly #colour: boolean;

  constructor(screen: Report["screen"]) {
    this.#width = Math.max(screen?.width ?? Number.POSITIVE_INFINITY, MIN_WIDTH);
    this.#colour = screen?.colour ?? false;
  }

  *group({ rule, title, severity, count, stake, findings }: RuleGroup): Generator<string> {
    const style = SEVERITY_STYLES[severity];
    const atStake = describeStake(stake);
    this.paragraph(`${title} (${formatNumber(count)}${atStake && `; at stake: ${atStake}`})`, {
      label: `${severity} ${rule}:`,
      style,
    });
    const more = count - findings.length;
    const hint = sharedHint(findings);
    for (const [index, finding] of findings.entries()) {
      const place = finding.file === undefined && repeatsUrl(finding) ? "" : describePlace(finding);
      const drew = describeStake(finding);
      this.paragraph(messageUnder(severity, finding) + (drew && ` (${drew})`), {
        label: place && `${place}:`,
        style: "dim",
        indent: 2,
      });
      if (index < FRAMES_PER_RULE) this.#frame(finding, style);
      if (!hint && finding.hint !== findings[index + 1]?.hint) this.#hint(finding.hint, 4);
      yield this.take();
    }
    if (more > 0) this.#lines.push(`  … and ${formatNumber(more)} more`);
    this.#hint(hint, 2);
    this.#lines.push("");
  }

  indexing({ logs, funnel }: Indexing): void {
    if (logs) this.paragraph(describeLogs(logs), { label: "logs:", style: "cyan" });
    for (const [label, text] of logs ? logLines(logs) : []) this.paragraph(text, { label, style: "dim", indent: 2 });
    const urls = funnel.sampled ? "URLs of the sample" : "listed URLs";
    this.paragraph(`How many ${urls} each bot fetched, and Google indexed.`, { label: "funnel:", style: "cyan" });
    for (const line of funnelTable(funnel)) this.#lines.push(`  ${line}`);
    const reasons = funnel.reasons.map(({ reason, urls }) => `${reason} (${formatNumber(urls)})`).join("; ");
    if (reasons) this.paragraph(reasons, { label: "not indexed:", style: "cyan" });
  }

  /** A styled label and its text, wrapped with a hanging indent. */
  paragraph(text: string, { label, style, indent = 0 }: { label: string; style: Style; indent?: number }): void {
    const shownLabel = printable(label);
    const lines = wrap(`${shownLabel} ${printable(text)}`.trim(), this.#width - indent - 2);
    let labelLeft = shownLabel.length;
    for (const [index, line] of lines.entries()) {
      const margin = " ".repeat(index === 0 ? indent : indent + 2);
      this.#lines.push(margin + this.#paint(style, line.slice(0, labelLeft)) + line.slice(labelLeft));
      labelLeft = Math.max(0, labelLeft - line.length - 1);
    }
  }

  /** The lines since the last call. */
  take(): string {
    // GitHub Actions obeys `::command` at the start of a log line, and `##[command]` anywhere in it.
    const disarm = (line: string): string => line.replace(/^(\s*)::/, "$1\\u003a:").replaceAll("##[", "#\\u0023[");
    return `${this.#lines.splice(0).map(disarm).join("\n")}\n`;
  }

  #hint(hint: string | undefined, indent: number): void {
    if (hint) this.paragraph(hint, { label: "hint:", style: "cyan", indent });
  }

  #frame({ excerpt, line }: Finding, style: Style): void {
    if (!excerpt || excerpt.text.trim() === "") return;
    const gutter = `    ${line ?? ""} | `;
    const width = Math.min(this.#width, MAX_FRAME_WIDTH) - gutter.length;
    const { code, offset } = cropExcerpt(excerpt.text, excerpt.column, width);
    this.#lines.push(
      this.#paint("dim", gutter) + code,
      this.#paint("dim", "| ".padStart(gutter.length)) + " ".repeat(offset) + this.#paint(style, "^"),
    );
  }

  #paint(style: Style, text: string): string {
    return this.#colour && text !== "" ? styleText(style, text, { validateStream: false }) : text;
  }
}
