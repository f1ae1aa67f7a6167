import { SitemapError } from "../../base/error.js";
import { describePlace } from "../../base/finding.js";
import { quote } from "../../base/wording.js";
import { DAY_MS } from "../../protocol/date.js";
import { type DateOrder, dateOrderOf, spellDate } from "../../protocol/loose-date.js";
import type { Rows, SourceContext } from "../source.js";

/** Excel's number for 1 January 1970. */
const EXCEL_EPOCH = 25_569;
/** 1982 to 2091. */
const EXCEL_SERIAL = /^[3-6]\d{4}(?:[.,]\d+)?$/;
const DASH = 45;

/** A spreadsheet's moment, which has no zone, as text. Its fraction of a day is not exact, so it is rounded. */
export function wallClock(time: number): string {
  return new Date(Math.round(time / 1000) * 1000).toISOString().slice(0, 19).replace("T00:00:00", "");
}

interface Dated {
  lastmod?: unknown;
}

/** Whether the row has a date whose meaning may depend on its column. This runs for every row, so ISO dates leave first. */
function hasLocalDate(row: unknown): row is Dated {
  const date = typeof row === "object" && row !== null ? (row as Dated).lastmod : undefined;
  return typeof date === "string" ? date.charCodeAt(4) !== DASH || date.charCodeAt(2) < 48 : typeof date === "number";
}

/** What the dates of one column have shown about the order of day and month. */
export class OrderEvidence {
  /** The first value of each kind, as it is named in messages. */
  readonly first: Partial<Record<DateOrder | "either", string>> = {};

  see({ rows, lines }: Rows, file: string): void {
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      if (!hasLocalDate(row) || typeof row.lastmod !== "string") continue;
      const order = dateOrderOf(row.lastmod);
      if (order) this.first[order] ??= `${quote(row.lastmod)} (${describePlace({ file, line: lines?.[at] })})`;
    }
    const { dmy, mdy, either } = this.first;
    if (dmy && mdy && either) throw askForOrder(`${dmy} has the day first and ${mdy} the month, so ${either}`);
  }

  get isEmpty(): boolean {
    return Object.keys(this.first).length === 0;
  }

  get order(): DateOrder | undefined {
    const { dmy, mdy } = this.first;
    if (dmy && mdy) return undefined;
    return dmy ? "dmy" : mdy ? "mdy" : undefined;
  }
}

function askForOrder(date: string): SitemapError {
  return new SitemapError("ambiguous", `${date} could have its day or its month first.`, {
    hint: "Add --date-order dmy if the day comes first, or --date-order mdy if the month does.",
  });
}

export function respell(batch: Rows, dateOrder: DateOrder | undefined, timezone: string | undefined): Rows {
  for (const row of batch.rows) {
    if (!hasLocalDate(row)) continue;
    const text = String(row.lastmod);
    if (EXCEL_SERIAL.test(text)) row.lastmod = wallClock((Number(text.replace(",", ".")) - EXCEL_EPOCH) * DAY_MS);
    else if (dateOrder) row.lastmod = spellDate(row.lastmod, { dateOrder, timezone }) ?? row.lastmod;
  }
  return batch;
}

/** Packs a batch to about a tenth of its size, since the row that shows the order may be the millionth. */
async function setAside(batch: Rows): Promise<() => Rows> {
  const [v8, zlib] = await Promise.all([import("node:v8"), import("node:zlib")]);
  const packed = Uint8Array.from(zlib.deflateRawSync(v8.serialize(batch), { level: 1 }));
  return () => v8.deserialize(zlib.inflateRawSync(packed));
}

/** Reads Excel's serial numbers, and settles the order of day and month for all rows from any row that shows it. */
export async function* withColumnDates(
  batches: AsyncIterable<Rows>,
  name: string,
  context: SourceContext,
  evidence = new OrderEvidence(),
): AsyncGenerator<Rows> {
  const { dateOrder, timezone } = context.options;
  const waiting: (() => Rows)[] = [];
  for await (const batch of batches) {
    if (!dateOrder) evidence.see(batch, name);
    const { order } = evidence;
    if (evidence.first.either && !order) {
      waiting.push(await setAside(batch));
      continue;
    }
    for (const unpack of waiting.splice(0)) yield respell(unpack(), order, timezone);
    yield respell(batch, order, timezone);
  }
  const { order, first } = evidence;
  if (first.either && !order) throw askForOrder(`No date in ${name} shows the order, so ${first.either}`);
  if (order) context.note(`Dates are read with the ${order === "dmy" ? "day" : "month"} first, as in ${first[order]}.`);
}
