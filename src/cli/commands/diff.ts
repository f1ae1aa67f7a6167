import { formatNumber, printable } from "../../base/wording.js";
import { type DiffResult, diff, type FieldChanges } from "../../check/diff.js";
import { Log } from "../../findings/log.js";
import { DIFF } from "../../options/read.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";
import type { Terminal } from "../terminal.js";

const LINES_PER_WRITE = 1000;

export const command: Command<typeof DIFF> = {
  arguments: [
    { spec: "<old>", help: "a file, a folder, - for stdin, a sitemap's URL or a site's" },
    { spec: "<new>", help: "the same" },
  ],
  schema: DIFF,
  examples: ["diff https://example.com dist", "diff old.xml new.xml --json --exit-code"],
  async run([oldTarget = "", newTarget = ""], options, terminal): Promise<ExitCode> {
    const repairs = new Log();
    const result = await diff(oldTarget, newTarget, {
      ...forLibrary(DIFF, options, terminal),
      onFinding: repairs.relay,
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
