export type SqlValue = string | number | null;

/** Runs SQL that SQLite and PostgreSQL both understand, with `?` for each value. Failures are `SitemapError`s. */
export interface Session {
  readonly dialect: "sqlite" | "postgres";
  query<Row = never>(sql: string, ...values: SqlValue[]): Promise<Row[]>;
}

export interface Database extends Session {
  /** For messages. Never holds a password. */
  readonly name: string;
  /** A transaction that reads many rows. */
  read<T>(work: (session: Session) => Promise<T>): Promise<T>;
  /** A transaction that runs alone among the writers of every process, and is durable once it resolves. */
  write<T>(work: (session: Session) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/**
 * A table named `given` that is read from one value, a JSON array of rows. So a whole batch is one statement.
 * `columns` is as in `path text, id integer`.
 */
export function givenRows({ dialect }: Session, columns: string): string {
  const fields = columns.split(",").map((column, index) => {
    const [name, type] = column.trim().split(" ");
    return `cast(value ->> ${index} as ${type}) as ${name}`;
  });
  const elements = dialect === "sqlite" ? "json_each(?)" : "jsonb_array_elements(cast(? as jsonb))";
  return `(select ${fields.join(", ")} from ${elements}) as given`;
}

/** Runs a statement that uses `givenRows`, unless there are no rows. */
export async function queryGiven<Row = never>(session: Session, sql: string, rows: SqlValue[][]): Promise<Row[]> {
  return rows.length === 0 ? [] : session.query<Row>(sql, JSON.stringify(rows));
}

/** Inserts rows. One whose first column, the key, is there already replaces the other columns. */
export async function putRows(session: Session, table: string, columns: string, rows: SqlValue[][]): Promise<void> {
  const names = columns.split(",").map((column) => column.trim().split(" ")[0]);
  const [key, ...others] = names;
  const updates = others.map((name) => `${name} = excluded.${name}`).join(", ");
  // Without a WHERE, SQLite would take ON CONFLICT for part of a join.
  const sql = `insert into ${table} (${names.join(", ")}) select * from ${givenRows(session, columns)} where true
    on conflict (${key}) do ${updates === "" ? "nothing" : `update set ${updates}`}`;
  await queryGiven(session, sql, rows);
}

/** Runs tasks one after another, in the order given. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}
