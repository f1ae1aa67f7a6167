import { quote } from "../../protocol/wording.js";
import type { Chunks } from "../../read/bytes.js";
import { type Block, blocksOf } from "../lines.js";
import type { Rows, SourceContext } from "../source.js";
import { asEntries } from "./records.js";

/** JSON Lines: one URL or object on each line. */
export function readJsonLines(chunks: Chunks, name: string, context: SourceContext): AsyncIterable<Rows> {
  async function* values(): AsyncGenerator<Rows> {
    for await (const block of blocksOf(chunks, name)) yield parseAtOnce(block) ?? parseEachLine(block, name, context);
  }
  return asEntries(values(), name, context);
}

/** One call for a whole block is much faster than one for each line. Line ends stay, as no JSON string may hold one. */
function parseAtOnce({ text, firstLine, lineCount }: Block): Rows | undefined {
  try {
    const rows: unknown[] = JSON.parse(`[${text.replaceAll("\n", ",\n")}]`);
    return rows.length === lineCount ? { rows, lines: rows.map((_, at) => firstLine + at) } : undefined;
  } catch {
    return undefined;
  }
}

function parseEachLine({ text, firstLine }: Block, file: string, context: SourceContext): Rows {
  const rows: unknown[] = [];
  const lines: number[] = [];
  for (const [at, found] of text.split("\n").entries()) {
    const json = found.trim();
    if (json === "") continue;
    try {
      rows.push(JSON.parse(json.endsWith(",") ? json.slice(0, -1) : json));
      lines.push(firstLine + at);
    } catch {
      context.lose({
        rule: "json-syntax",
        message: `${quote(json)} is not valid JSON.`,
        hint: "Each line must be one whole JSON object or string, with double quotes.",
        file,
        line: firstLine + at,
      });
    }
  }
  return { rows, lines };
}
