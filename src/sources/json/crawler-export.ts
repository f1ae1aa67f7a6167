import { isRecord } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import type { Rows, SourceContext } from "../source.js";
import { hasValue } from "../table/cells.js";
import { crawlerRefusal, holdsStatus } from "../table/crawler-export.js";
import { type Check, meaningOf } from "../table/names.js";

/** A crawler's record may hold a page's whole text, so one batch can be too few to tell. */
const SAMPLE_SIZE = 200;

const unfiltered = (batch: Rows): Rows => batch;

/**
 * Leaves out the objects that a crawler's export marks as no page to index, as a table's rows are.
 * `onOrdinary` is told when the list proves to be no such export.
 */
export async function* withoutRefused(
  batches: AsyncIterable<Rows>,
  file: string,
  context: SourceContext,
  onOrdinary: () => void,
): AsyncGenerator<Rows> {
  const sample: Rows[] = [];
  let size = 0;
  let filter: ((batch: Rows) => Rows) | undefined;
  for await (const batch of batches) {
    sample.push(batch);
    size += batch.rows.length;
    if (size < SAMPLE_SIZE) continue;
    filter ??= filterFor(sample, file, context);
    if (filter === unfiltered) onOrdinary();
    yield* sample.splice(0).map(filter);
  }
  yield* sample.map(filter ?? filterFor(sample, file, context));
}

function filterFor(sample: Rows[], file: string, context: SourceContext): (batch: Rows) => Rows {
  const records = sample.flatMap(({ rows }) => rows.slice(0, SAMPLE_SIZE)).filter(isRecord);
  const names = [...new Set(records.flatMap(Object.keys))];
  const named = (check: Check): string | undefined => names.find((name) => meaningOf(name)?.role === check);
  const valuesOf = (name: string): unknown[] => records.map((record) => record[name]).filter(hasValue);
  const status = named("status") ?? names.find((name) => holdsStatus(name, valuesOf(name)));
  const keys = { status, indexability: named("indexability"), type: named("type") };
  if (keys.status === undefined && keys.indexability === undefined) return unfiltered;
  context.note(`${file} is read as a crawler's export, by its key ${quote(keys.status ?? keys.indexability)}.`);
  return ({ rows, lines }) => {
    const isKept = rows.map((row, at) => {
      if (!isRecord(row)) return true;
      const refusal = crawlerRefusal((check) => row[keys[check] ?? ""]);
      if (refusal) context.skip(...refusal, { file, line: lines?.[at], url: String(row.loc ?? row.url) });
      return !refusal;
    });
    return { rows: rows.filter((_, at) => isKept[at]), lines: lines?.filter((_, at) => isKept[at]) };
  };
}
