import { resolve } from "node:path";
import { redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { openOutput } from "../base/output-file.js";
import { joined } from "../base/pieces.js";
import { packageVersion } from "../base/version.js";
import { countOf, formatNumber, printable } from "../base/wording.js";
import type { CheckResult } from "../check/result.js";
import { UnreadError } from "../check/unread.js";
import type { ReportOptions } from "../options/check.js";
import { FORMATS, formatOfFile, type ReportFormat } from "../report/formats.js";
import { describeRun, notesOf, type Report } from "../report/report.js";
import type { ExitCode } from "./command.js";
import type { Terminal } from "./terminal.js";

/** Runs a check or an audit, prints or writes its report, and gives the exit code. */
export async function reportOn(
  { command, targets }: Pick<Report, "command" | "targets">,
  options: ReportOptions,
  terminal: Terminal,
  run: (maxFindings: number | undefined) => Promise<CheckResult>,
): Promise<ExitCode> {
  const file = options.report === "-" ? undefined : options.report;
  const format: ReportFormat = options.format ? FORMATS[options.format] : (formatOfFile(file ?? "") ?? FORMATS.pretty);
  if (options.maxFindings === 0) throw new SitemapError("usage", "--max-findings must be 1 or more.");
  if (file && options.baseline && resolve(file) === resolve(options.baseline)) {
    throw new SitemapError("usage", "--report and --baseline name one file.", { hint: "Give each its own." });
  }
  const save = file === undefined ? undefined : await openOutput(file, { flag: "--report", what: "the report" });

  const outcome = await run(options.maxFindings ?? format.maxFindings).catch((error: unknown) => {
    if (error instanceof UnreadError) return error;
    throw error;
  });
  const isUnread = outcome instanceof UnreadError;
  const result = terminal.secrets.hideIn(isUnread ? outcome.result : outcome);
  const { errors, warnings } = result.summary;
  const { maxWarnings = result.baseline ? 0 : Number.POSITIVE_INFINITY } = options;
  const failed = isUnread || errors > 0 || warnings > maxWarnings;
  const version = packageVersion();
  const onScreen = file === undefined && process.stdout.isTTY;
  const screen = onScreen ? { width: process.stdout.columns || 80, colour: terminal.colour } : undefined;
  const { render } = await format.load();
  const pieces = joined(
    await render({
      command,
      targets: terminal.secrets.hideIn(targets.map(redactUrl)),
      result,
      version,
      failed,
      screen,
    }),
  );

  if (save) await save(pieces, result.files);
  else for (const text of pieces) await terminal.writeData(text);
  const wasShown = file === undefined && format.speaksForItself;
  if (!wasShown) {
    for (const note of notesOf(result)) terminal.say(`note: ${printable(note)}`);
  }
  if (file !== undefined) terminal.say(`${describeRun(result)} The report is in ${printable(file)}`);
  // The report has the findings, and the terminal need not show them twice.
  if (isUnread) throw new SitemapError(outcome.code, outcome.message, wasShown ? {} : { hint: outcome.hint });
  if (warnings > maxWarnings) {
    const bound =
      options.maxWarnings === undefined
        ? "--baseline allows none"
        : `--max-warnings allows ${formatNumber(maxWarnings)}`;
    const hint = result.baseline && "Mend what is new, or accept it with --update-baseline.";
    terminal.alert("error", `${countOf(warnings, result.baseline ? "new warning" : "warning")}, and ${bound}.`, hint);
  }
  return failed ? 1 : 0;
}
