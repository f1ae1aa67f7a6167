import { SitemapError } from "../base/error.js";
import type { BuildResult } from "../generate/result.js";
import { explanation, lossLines, type Paint, plain, summary } from "../generate/summary.js";
import type { BUILD } from "../options/build.js";
import type { SettingsOf } from "../options/schema.js";
import type { Terminal } from "./terminal.js";

type Outcome = BuildResult | SitemapError;

export const hasErrors = ({ findings }: BuildResult): boolean => findings.some(({ severity }) => severity === "error");

/** What `--json` prints for a build. */
export function asJson(outcome: Outcome): object {
  if (!(outcome instanceof SitemapError)) return outcome;
  const { code, message, hint, findings, leftOut } = outcome;
  return { error: { code, message, hint }, findings, leftOut };
}

/** Prints what a build came to. The message of a failure is left to the caller. */
export async function printBuild(
  outcome: Outcome,
  options: SettingsOf<typeof BUILD>,
  terminal: Terminal,
): Promise<void> {
  if (options.json) return terminal.json(asJson(outcome));
  if (options.markdown) return printMarkdown(outcome, terminal);
  // With the sitemap itself on stdout, words about it go to stderr.
  const isPiped = options.out === "-";
  const paint: Paint = isPiped ? plain : (style, text) => terminal.paint(style, text);
  const lines = explanation(outcome.leftOut ?? [], paint);
  if (!(outcome instanceof SitemapError)) {
    if (outcome.content !== undefined && !options.dryRun) await terminal.writeData(outcome.content);
    terminal.findings(outcome.findings, outcome.counts, options.explain ? Number.POSITIVE_INFINITY : undefined);
    const lost = options.explain ? lossLines(outcome, paint) : [];
    for (const line of lost.concat(summary(outcome, options.dryRun, paint))) lines.push(line);
  }
  if (lines.length === 0) return;
  if (isPiped) terminal.say(lines.join("\n"));
  else await terminal.write(`${lines.join("\n")}\n`);
}

async function printMarkdown(outcome: Outcome, terminal: Terminal): Promise<void> {
  const { renderBuild, renderRefusal } = await import("../report/markdown/build.js");
  const pieces =
    outcome instanceof SitemapError
      ? renderRefusal(terminal.secrets.hideIn({ ...outcome, message: outcome.message }))
      : renderBuild(terminal.secrets.hideIn(outcome), hasErrors(outcome));
  await terminal.writeData([...pieces].join(""));
}
