import { FindingLog } from "../../base/finding.js";
import { formatNumber, printable } from "../../base/wording.js";
import { type DiffOptions, type DiffResult, diff, type FieldChanges } from "../../check/diff.js";
import type { Command, ExitCode } from "../command.js";
import { JSON_FLAG, REQUEST_FLAGS, SITE_FLAG } from "../common-flags.js";
import type { Terminal } from "../terminal.js";

const LINES_PER_WRITE = 1000;

interface Options extends DiffOptions {
  format?: "text" | "json";
  json?: boolean;
  exitCode?: boolean;
}

export const command: Command<Options> = {
  arguments: [
    { spec: "<old>", help: "a file, a folder, - for stdin, a sitemap's URL or a site's" },
    { spec: "<new>", help: "the same" },
  ],
  flags: {
    Comparing: [
      { spec: "--format <name>", choices: ["text", "json"], help: "default: text" },
      JSON_FLAG,
      { spec: "--exit-code", help: "exit with 1 if there is a difference" },
      SITE_FLAG,
    ],
    Requests: REQUEST_FLAGS,
  },
  examples: ["diff https://example.com dist", "diff old.xml new.xml --json --exit-code"],
  async run([oldTarget = "", newTarget = ""], options, terminal): Promise<ExitCode> {
    const repairs = new FindingLog();
    const result = await diff(oldTarget, newTarget, {
      ...options,
      signal: terminal.signal,
      onProgress: terminal.progress,
      onFinding: (finding) => repairs.add(finding),
    });
    terminal.findings(repairs.findings, repairs.counts);
    const { added, removed, changed, unchanged } = result;
    if (options.json || options.format === "json") {
      await terminal.json(result);
    } else {
      await printLines(result, terminal);
      const counts = { added: added.length, removed: removed.length, changed: changed.length, unchanged };
      terminal.say(
        `${Object.entries(counts)
          .map(([name, count]) => `${formatNumber(count)} ${name}`)
          .join(", ")}.`,
      );
    }
    return options.exitCode && added.length + removed.length + changed.length > 0 ? 1 : 0;
  },
};

async function printLines({ added, removed, changed }: DiffResult, terminal: Terminal): Promise<void> {
  const groups = [
    ["+", "green", added],
    ["-", "red", removed],
    ["~", "yellow", changed.map(({ loc, fields }) => `${loc} (${describeChanges(fields)})`)],
  ] as const;
  for (const [sign, colour, lines] of groups) {
    for (let at = 0; at < lines.length; at += LINES_PER_WRITE) {
      const mark = terminal.paint(colour, sign);
      await terminal.write(
        lines
          .slice(at, at + LINES_PER_WRITE)
          .map((line) => `${mark} ${printable(line)}\n`)
          .join(""),
      );
    }
  }
}

function describeChanges(fields: FieldChanges): string {
  return Object.entries(fields)
    .map(([name, change]) => {
      const isList = typeof (change.old ?? change.new) === "object";
      return isList ? name : `${name}: ${change.old ?? "none"} -> ${change.new ?? "none"}`;
    })
    .join(", ");
}
