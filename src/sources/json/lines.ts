import { JSON_REMARK, parseJson } from "../../base/lenient-json.js";
import { quote } from "../../base/wording.js";
import { type Block, blocksOf, type Text } from "../lines.js";
import { loseRow, type Rows, type SourceContext } from "../source.js";
import { asEntries } from "./records.js";

/** JSON Lines: one URL or object on each line. */
export function readJsonLines(input: Text, name: string, context: SourceContext): AsyncIterable<Rows> {
  async function* values(): AsyncGenerator<Rows> {
    for await (const block of blocksOf(input, name)) yield parseEachLine(block, name, context);
  }
  return asEntries(values(), name, context);
}

function parseEachLine({ text, firstLine }: Block, file: string, context: SourceContext): Rows {
  const rows: unknown[] = [];
  const lines: number[] = [];
  for (const [at, found] of text.split("\n").entries()) {
    const json = found.trim();
    if (json === "" || JSON_REMARK.test(json)) continue;
    const line = firstLine + at;
    const row = parseJson(json);
    if (row === undefined) {
      const hint = "Each line must be one whole JSON object or string, with double quotes.";
      loseRow(context, { rule: "json-syntax", message: `${quote(json)} is not valid JSON.`, hint, file, line });
    } else {
      rows.push(row);
      lines.push(line);
    }
  }
  return { rows, lines };
}
