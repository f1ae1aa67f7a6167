import type { CustomTypesConfig, FieldDef } from "pg";
import { importOptional } from "../../base/error.js";
import { connectPostgres, loadPostgres } from "../drivers/postgres.js";
import { BATCH_SIZE, type ResultBatch } from "./query.js";

const PURPOSE = "A PostgreSQL source";

export async function* queryPostgres(url: string, sql: string, signal?: AbortSignal): AsyncGenerator<ResultBatch> {
  const { types } = await loadPostgres(PURPOSE);
  const { default: Cursor } = await importOptional("pg pg-cursor", PURPOSE, () => import("pg-cursor"));
  // The driver would read these two in the machine's zone.
  const zoneless: number[] = [types.builtins.DATE, types.builtins.TIMESTAMP];
  const parsers: CustomTypesConfig = {
    getTypeParser: (type: number) => (zoneless.includes(type) ? String : types.getTypeParser(type)),
  };
  const client = await connectPostgres(url, PURPOSE);
  const close = (): Promise<void> => client.end();
  signal?.addEventListener("abort", close);
  try {
    signal?.throwIfAborted();
    await client.query("BEGIN READ ONLY; SET LOCAL DateStyle = ISO");
    const cursor = client.query(new Cursor(sql, undefined, { rowMode: "array", types: parsers }));
    const read = (): Promise<{ rows: unknown[][]; fields: FieldDef[] }> =>
      new Promise((resolve, reject) => {
        cursor.read(BATCH_SIZE, (error, rows, result) =>
          error ? reject(error) : resolve({ rows, fields: result?.fields ?? [] }),
        );
      });
    for (let batch = await read(); batch.rows.length > 0; batch = await read()) {
      yield { header: batch.fields.map((field) => field.name), rows: batch.rows };
    }
  } finally {
    signal?.removeEventListener("abort", close);
    await close();
  }
}
