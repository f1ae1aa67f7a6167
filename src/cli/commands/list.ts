import { csvCell } from "../../base/csv.js";
import { printable } from "../../base/wording.js";
import { LIST } from "../../options/read.js";
import type { EntryBatch } from "../../sources/entry-reader.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";

const CSV_COLUMNS = ["loc", "lastmod", "changefreq", "priority"] as const;

/** Looks at a whole batch at once, since next to none has anything to escape. */
function safeLines(lines: string[]): string {
  const text = lines.join("\n");
  const isPlain = !/[^\n -~]/.test(text) && !lines.some((line) => line.includes("\n"));
  return `${isPlain ? text : lines.map(printable).join("\n")}\n`;
}

const FORMATS = {
  text: { header: "", print: ({ rows }: EntryBatch) => safeLines(rows.map((row) => row.loc)) },
  jsonl: { header: "", print: ({ entries }: EntryBatch) => safeLines(entries().map((entry) => JSON.stringify(entry))) },
  csv: {
    header: `${CSV_COLUMNS.join(",")}\n`,
    print: ({ rows }: EntryBatch) =>
      `${rows.map((row) => CSV_COLUMNS.map((column) => csvCell(row[column])).join(",")).join("\n")}\n`,
  },
};

export const command: Command<typeof LIST> = {
  arguments: [{ spec: "<target>", help: "a sitemap or list file, a folder, - for stdin, a sitemap's URL or a site's" }],
  schema: LIST,
  examples: ["list https://example.com", "list sitemap.xml.gz --format csv", "list dist/sitemap.xml --no-follow"],
  async run([target = ""], options, terminal): Promise<ExitCode> {
    const { EntryReader } = await import("../../sources/entry-reader.js");
    // On one screen, progress would be drawn between the lines.
    const onProgress = process.stdout.isTTY ? undefined : terminal.progress;
    const reader = new EntryReader(target, { ...forLibrary(LIST, options, terminal), onProgress });
    let { header, print } = FORMATS[options.format ?? "text"];
    for await (const batch of reader.entryBatches()) {
      await terminal.writeData(header + print(batch));
      header = "";
    }
    await terminal.writeData(header);
    const { log, losses } = reader;
    // Losses come first, so that many repairs under the same rule cannot crowd them out.
    terminal.findings([...losses, ...log.findings.filter(({ severity }) => severity === "warning")], log.counts);
    for (const note of reader.notes) terminal.say(printable(note));
    if (losses.length === 0) return 0;
    terminal.alert("error", "Entries may be missing from this list.");
    return 1;
  },
};
