import { tryJson } from "../../base/json.js";
import { JSON_REMARK, parseJson } from "../../base/lenient-json.js";
import { quote } from "../../base/wording.js";
import type { Block } from "../lines.js";
import type { KnownKeys, Reading } from "../shared-blocks.js";
import { type ListFile, loseRow, type Rows, type SourceContext } from "../source.js";
import { JsonEntries } from "./records.js";

/** A value that no file can foresee. */
const SEPARATOR = 100_000_000 + Math.floor(Math.random() * 900_000_000);

/** JSON Lines: one URL or object on each line. */
export function readJsonLines({ name, blocks }: ListFile, context: SourceContext): AsyncIterable<Rows> {
  const entries = new JsonEntries(name, context);
  function reading(): Reading | undefined {
    const keys = entries.lessons();
    return keys && { kind: "jsonl", keys };
  }
  async function* values(): AsyncGenerator<Rows> {
    for await (const block of blocks.read(reading)) yield parseLines(block, name, context);
  }
  return entries.of(values());
}

/** A later block of such a list, for a thread. Undefined if the list's own reader must see it. */
export function readJsonBlock(block: Block, file: string, keys: KnownKeys, context: SourceContext): Rows | undefined {
  return new JsonEntries(file, context, keys).ofLater(parseLines(block, file, context));
}

function parseLines(block: Block, file: string, context: SourceContext): Rows {
  return parseAtOnce(block) ?? parseEachLine(block, file, context);
}

/** One call takes half the time of many. Every second value is the separator only if each line is one whole value. */
function parseAtOnce({ text, firstLine }: Block): Rows | undefined {
  const joint = `\n,${SEPARATOR},`;
  const joined = text.replaceAll("\n", joint);
  const count = (joined.length - text.length) / (joint.length - 1) + 1;
  const values = tryJson(`[${joined}${joint}0]`);
  if (!Array.isArray(values) || values.length !== count * 2 + 1) return undefined;
  const rows: unknown[] = [];
  const lines: number[] = [];
  for (let at = 0; at < count; at++) {
    if (values[at * 2 + 1] !== SEPARATOR) return undefined;
    rows.push(values[at * 2]);
    lines.push(firstLine + at);
  }
  return { rows, lines };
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
