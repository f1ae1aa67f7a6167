import { joined } from "../../base/pieces.js";
import { formatNumber, printable } from "../../base/wording.js";
import { compare, type Differences, type FieldChanges } from "../../check/diff.js";
import { Log } from "../../findings/log.js";
import { DIFF } from "../../options/read.js";
import { toJson } from "../../report/json.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";
import type { Terminal } from "../terminal.js";

export const command: Command<typeof DIFF> = {
  arguments: [
    { spec: "<old>", help: "a sitemap or list file, a folder, - for stdin, a sitemap's URL or a site's" },
    { spec: "<new>", help: "the same" },
  ],
  schema: DIFF,
  examples: ["diff https://example.com dist", "diff old.xml new.xml --json --exit-code"],
  async run([oldTarget = "", newTarget = ""], options, terminal): Promise<ExitCode> {
    const repairs = new Log();
    const { notes, ...result } = await compare(oldTarget, newTarget, {
      ...forLibrary(DIFF, options, terminal),
      onFinding: repairs.relay,
    });
    terminal.findings(repairs.findings, repairs.counts);
    const { added, removed, changed, unchanged } = result;
    for (const note of notes) terminal.say(printable(note));
    const asJson = options.json || options.format === "json";
    for (const text of joined(asJson ? toJson(result) : linesOf(result, terminal))) await terminal.writeData(text);
    if (!asJson) {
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

function* linesOf({ added, removed, changed }: Omit<Differences, "notes">, terminal: Terminal): Generator<string> {
  const [plus, minus, tilde] = [
    terminal.paint("green", "+"),
    terminal.paint("red", "-"),
    terminal.paint("yellow", "~"),
  ];
  for (const loc of added) yield `${plus} ${printable(loc)}\n`;
  for (const loc of removed) yield `${minus} ${printable(loc)}\n`;
  for (const { loc, fields } of changed) yield `${tilde} ${printable(`${loc} (${describeChanges(fields)})`)}\n`;
}

function describeChanges(fields: FieldChanges): string {
  return Object.entries(fields)
    .map(([name, change]) => {
      const isList = typeof (change.old ?? change.new) === "object";
      return isList ? name : `${name}: ${change.old ?? "none"} -> ${change.new ?? "none"}`;
    })
    .join(", ");
}
