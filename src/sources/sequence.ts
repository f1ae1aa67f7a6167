import { describeCause, SitemapError } from "../base/error.js";
import { countOf, quote } from "../base/wording.js";
import type { EntrySource } from "../protocol/entry.js";
import type { ListSource, Rows } from "./source.js";

const BATCH_SIZE = 1000;

/** Entries from a program: an array, a sync or async iterable, or a function that gives one. */
export function sequenceSource(source: EntrySource, name: string): ListSource {
  return { name, batches: batchesOf(source, name) };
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
    const items: unknown = await (typeof source === "function" ? source() : source);
    if (hasMethod<AsyncIterable<unknown>>(items, Symbol.asyncIterator)) {
      for await (const item of items) if (push(item)) yield take();
    } else if (hasMethod<Iterable<unknown>>(items, Symbol.iterator)) {
      for (const item of items) if (push(item)) yield take();
    } else {
      throw new SitemapError("usage", `${name} is ${quote(items)}, not a list of entries.`, {
        hint: "Give an array, an iterable, or a function that returns one.",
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
