import { describeCause, SitemapError } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { countOf, quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import type { EntrySource } from "../protocol/entry.js";
import type { ListSource, Rows } from "./source.js";

const BATCH_SIZE = 1000;
const LASTMOD = /^(?:lastmod|lastmodISO|lastModified)$/;
const DATE_OF_CHANGE = /^(?:last|date)?_?(?:updated|modified)(?:_?(?:at|on|date))?$/i;

/** Entries from a program: an array, a sync or async iterable, a query or its result, or a function that gives one. */
export function sequenceSource(source: EntrySource, name: string, warn?: (fault: Fault) => void): ListSource {
  const batches = batchesOf(source, name);
  return { name, batches: warn ? warningOfUnusedDate(batches, name, warn) : batches };
}

/** A row that is selected whole has the table's own name for its date, and would lose it in silence. */
async function* warningOfUnusedDate(
  batches: AsyncIterable<Rows>,
  file: string,
  warn: (fault: Fault) => void,
): AsyncGenerator<Rows> {
  let isFirst = true;
  for await (const batch of batches) {
    const [row] = batch.rows;
    const keys = isFirst && isRecord(row) ? Object.keys(row) : [];
    const field = keys.find((key) => DATE_OF_CHANGE.test(key));
    if (field !== undefined && !keys.some((key) => LASTMOD.test(key))) {
      const message = `The key ${quote(field)} is not used, so the entries have no lastmod.`;
      warn({ rule: "column-unused", field, message, hint: 'Select it as "lastmod", or leave it out.', file });
    }
    isFirst = false;
    yield batch;
  }
}

/** The rows of a driver's result, which is `{ rows, fields }` from pg and `[rows, fields]` from mysql2. */
function rowsOf(result: unknown): unknown {
  const isPair = Array.isArray(result) && result.length === 2 && result[1]?.[0]?.columnType !== undefined;
  const { rows, fields } = isPair
    ? { rows: result[0], fields: result[1] }
    : isRecord(result) && !(Symbol.iterator in result)
      ? result
      : {};
  if (!Array.isArray(rows)) return result;
  if (!Array.isArray(rows[0]) || !Array.isArray(fields)) return rows;
  return rows.map((cells) => Object.fromEntries(fields.map(({ name }, at) => [name, cells[at]])));
}

/** Only its keys are shown, since a connection's values hold its password. */
function describe(value: unknown): string {
  return isRecord(value) ? `an object with the keys ${quote(Object.keys(value).join(", "), 60)}` : quote(value);
}

async function* batchesOf(source: EntrySource, name: string): AsyncGenerator<Rows> {
  let rows: unknown[] = [];
  let delivered = 0;
  const push = (item: unknown): boolean => {
    if (Array.isArray(item)) for (const row of item) rows.push(row);
    else rows.push(item);
    return rows.length >= BATCH_SIZE;
  };
  const take = (): Rows => {
    const batch = { rows };
    delivered += rows.length;
    rows = [];
    return batch;
  };
  try {
    const items = rowsOf(await (typeof source === "function" ? source() : source));
    if (hasMethod<AsyncIterable<unknown>>(items, Symbol.asyncIterator)) {
      for await (const item of items) if (push(item)) yield take();
    } else if (hasMethod<Iterable<unknown>>(items, Symbol.iterator)) {
      for (const item of items) if (push(item)) yield take();
    } else {
      throw new SitemapError("usage", `${name} is ${describe(items)}, not a list of entries.`, {
        hint: 'Give an array, an iterable, a query or a function that returns one, as in () => db.select().from(pages) or () => pool.query("select url from pages")',
      });
    }
  } catch (cause) {
    if (cause instanceof SitemapError) throw cause;
    const progress = countOf(delivered + rows.length, "entry", "entries");
    throw new SitemapError("unreadable", `${name} failed after ${progress}: ${describeCause(cause)}`, { cause });
  }
  if (rows.length > 0) yield take();
}

function hasMethod<T>(value: unknown, method: symbol): value is T {
  return typeof value === "object" && value !== null && method in value;
}
