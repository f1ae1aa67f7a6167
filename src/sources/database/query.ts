import { databaseCause } from "../../base/database-url.js";
import { SitemapError } from "../../base/error.js";
import { countOf } from "../../base/wording.js";
import type { ListSource, SourceContext } from "../source.js";
import type { Cell } from "../table/cells.js";
import { type Grid, readTable } from "../table/table.js";

export const BATCH_SIZE = 1000;

export interface ResultBatch {
  header: string[];
  rows: Cell[][];
}

/** Runs a query without the right to write, and closes its connection however it ends. */
export type QueryRunner = (address: string, sql: string, signal?: AbortSignal) => AsyncIterable<ResultBatch>;

/** The result of the `query` option, read as a table. `name` is the address without its secrets. */
export function querySource(run: QueryRunner, address: string, name: string, context: SourceContext): ListSource {
  const { query, signal } = context.options;
  if (!query?.trim()) {
    throw new SitemapError("usage", `${name} is a database, so it needs a query.`, {
      hint: "Add one, as in --query 'select url, updated_at from pages order by id'",
    });
  }
  async function* grids(sql: string): AsyncGenerator<Grid> {
    let count = 0;
    try {
      for await (const { header, rows } of run(address, sql, signal)) {
        const before = count;
        count += rows.length;
        yield { header, rows: rows.map((row) => row.map(plainCell)), lines: rows.map((_, at) => before + at + 1) };
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw error instanceof SitemapError ? error : queryError(databaseCause(error, address), name, count);
    }
    if (count === 0) context.warn({ rule: "empty", message: "The query gave no rows.", file: name });
  }
  return { name, batches: readTable(grids(query), { name, context }) };
}

function queryError(cause: string, name: string, count: number): SitemapError {
  const progress = count > 0 ? ` after ${countOf(count, "row")}` : "";
  const lost = /connection|shutdown|killed/i.test(cause);
  return new SitemapError(lost ? "network" : "unreadable", `The query on ${name} failed${progress}: ${cause}.`, {
    hint: lost ? "Run the build again once the database is back." : "--query takes one statement that only reads.",
  });
}

function plainCell(cell: Cell): Cell {
  if (typeof cell === "string") return cell.trim();
  if (typeof cell === "bigint") return String(cell);
  return cell instanceof Uint8Array ? Buffer.from(cell).toString() : cell;
}
