import { access, constants, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { redactUrl } from "../base/address.js";
import { cannot, SitemapError } from "../base/error.js";
import { packageVersion } from "../base/version.js";
import { countOf, formatNumber, printable, quote } from "../base/wording.js";
import type { CheckResult } from "../check/result.js";
import type { ReportOptions } from "../options/check.js";
import { FORMATS, formatOfFile, type ReportFormat } from "../report/formats.js";
import { joined } from "../report/pieces.js";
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
  // An audit can take an hour, which a mistyped path must not waste.
  if (file !== undefined) await prepare(file);

  const result = terminal.secrets.hideIn(await run(options.maxFindings ?? format.maxFindings));
  const { errors, warnings } = result.summary;
  const { maxWarnings = Number.POSITIVE_INFINITY } = options;
  const failed = errors > 0 || warnings > maxWarnings;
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

  if (file === undefined) for (const text of pieces) await terminal.writeData(text);
  else await save(file, pieces, result);
  if (file !== undefined || !format.speaksForItself) {
    for (const note of notesOf(result)) terminal.say(`note: ${printable(note)}`);
  }
  if (file !== undefined) terminal.say(`${describeRun(result)} The report is in ${printable(file)}`);
  if (warnings > maxWarnings) {
    terminal.alert("error", `${countOf(warnings, "warning")}, and --max-warnings allows ${formatNumber(maxWarnings)}.`);
  }
  return failed ? 1 : 0;
}

async function prepare(file: string): Promise<void> {
  try {
    const existing = await stat(file).catch(() => undefined);
    if (existing?.isDirectory()) throw new Error("it is a folder");
    await mkdir(dirname(file), { recursive: true });
    await access(existing ? file : dirname(file), constants.W_OK);
  } catch (cause) {
    throw unwritable(file, cause);
  }
}

async function save(file: string, pieces: Iterable<string>, { files }: CheckResult): Promise<void> {
  if (files.some((checked) => resolve(checked.file) === resolve(file))) {
    throw new SitemapError("usage", `--report ${quote(file)} is one of the sitemaps, and was left as it is.`, {
      hint: "Give the report a file of its own.",
    });
  }
  await writeFile(file, pieces).catch((cause: unknown) => {
    throw unwritable(file, cause);
  });
}

function unwritable(file: string, cause: unknown): SitemapError {
  return cannot("unwritable", `write the report to ${quote(file)}`, cause, "Name another file with --report.");
}
