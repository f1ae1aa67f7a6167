import { SitemapError } from "../../protocol/error.js";
import { didYouMean, printable, quote } from "../../protocol/wording.js";
import type { Rows, SourceContext } from "../source.js";
import { imagesIn, isAddress, isEmpty, isImage } from "../table/cells.js";
import { withColumnDates } from "../table/dates.js";
import { chosenColumns, FIELDS, type Field, foldName, meaningOf } from "../table/names.js";

type JsonRecord = Record<string, unknown>;

/** The keys of `EntryInput` that a table would also take for a field. The build reads them as they are. */
const ENTRY_KEYS = new Set<string>([...FIELDS, "url", "img", "links"]);
/** Keys may be data, such as ids, and so without end. */
const MAX_KNOWN_KEYS = 10_000;

interface Alias {
  field: Field;
  rank: number;
}

function isRecord(value: unknown): value is JsonRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Gives JSON objects the keys of an entry, from the names that tables have for their columns. */
class KeyReader {
  /** For the summary. */
  readonly used = new Set<string>();
  readonly #aliases = new Map<string, Alias | null>();
  readonly #chosen: Map<Field, string>;

  constructor(chosen: Map<Field, string>) {
    this.#chosen = chosen;
  }

  get keys(): string[] {
    return [...this.#aliases.keys()];
  }

  read(record: JsonRecord): void {
    let plain = this.#chosen.size === 0;
    for (const key in record) if (this.#aliasOf(key) !== null) plain = false;
    if (!plain) this.#rename(record);
    if (record.loc === undefined && record.url === undefined && !this.#chosen.has("loc")) this.#findUrl(record);
    if (typeof record.images === "string") record.images = imagesIn(record.images);
  }

  #aliasOf(key: string): Alias | null {
    const known = this.#aliases.get(key);
    if (known !== undefined) return known;
    const chosen = [...this.#chosen].find(([, name]) => name !== "" && foldName(name) === foldName(key))?.[0];
    const meaning = ENTRY_KEYS.has(key) ? undefined : meaningOf(key);
    const field = chosen ?? FIELDS.find((it) => it === meaning?.role && !this.#chosen.has(it));
    const alias = field ? { field, rank: meaning?.rank ?? 0 } : null;
    if (this.#aliases.size < MAX_KNOWN_KEYS) this.#aliases.set(key, alias);
    return alias;
  }

  #rename(record: JsonRecord): void {
    const found = Object.entries(record)
      .flatMap(([key, value]) => {
        const alias = this.#aliasOf(key);
        return alias && !isEmpty(value) ? [{ key, value, field: alias.field, rank: alias.rank }] : [];
      })
      .sort((a, b) => a.rank - b.rank);
    for (const field of this.#chosen.keys()) record[field] = undefined;
    if (this.#chosen.has("loc")) record.url = undefined;
    for (const { key, value, field } of found) {
      if (field === "images") {
        record.images = [...imagesIn(record.images ?? []), ...imagesIn(value)];
      } else if (!isEmpty(record[field]) || typeof value === "object") {
        continue;
      } else if (field === "loc" && !this.#chosen.has("loc") && (record.url || hasBetterUrl(value, record))) {
        continue;
      } else {
        record[field] = value;
      }
      this.used.add(`${quote(key, 40)} as ${field}`);
    }
  }

  #findUrl(record: JsonRecord): void {
    const [key, rival] = Object.keys(record).filter((it) => isPageAddress(record[it]));
    if (key === undefined || rival !== undefined) return;
    record.loc = record[key];
    if (this.used.size < FIELDS.length * 2) this.used.add(`${quote(key, 40)} as loc`);
  }
}

function isPageAddress(value: unknown): boolean {
  return isAddress(value) && !isImage(value);
}

/** "page" may be a title and "address" a street, with the URL under another key. */
function hasBetterUrl(value: unknown, record: JsonRecord): boolean {
  return !isAddress(value) && Object.values(record).some(isPageAddress);
}

/** The list inside an API's reply, such as `{ "total": 2, "items": [...] }`. */
function listInside(record: JsonRecord): unknown[] | undefined {
  if (typeof (record.loc ?? record.url) === "string") return undefined;
  const holdsUrl = (item: unknown): boolean =>
    isPageAddress(item) || (isRecord(item) && Object.values(item).some(isPageAddress));
  const lists = Object.values(record).flatMap((value) => {
    const list = isRecord(value) ? listInside(value) : value;
    return Array.isArray(list) && list.some(holdsUrl) ? [list] : [];
  });
  return lists.length === 1 ? lists[0] : undefined;
}

async function* withEntryKeys(
  batches: AsyncIterable<Rows>,
  name: string,
  context: SourceContext,
): AsyncGenerator<Rows> {
  const chosen = chosenColumns(context.options.column);
  const reader = new KeyReader(chosen);
  let first = true;
  for await (const found of batches) {
    const [only] = found.rows;
    const inner = first && found.rows.length === 1 && isRecord(only) ? listInside(only) : undefined;
    const batch = inner ? { rows: inner } : found;
    first &&= found.rows.length === 0;
    for (const row of batch.rows) if (isRecord(row)) reader.read(row);
    yield batch;
  }
  const { keys } = reader;
  for (const wanted of chosen.values()) {
    if (wanted === "" || keys.length === 0 || keys.some((key) => foldName(key) === foldName(wanted))) continue;
    throw new SitemapError("usage", `No object in ${name} has the key ${quote(wanted)}.`, {
      hint: printable(didYouMean(wanted, keys) ?? "--column takes a key at the top level of each object."),
    });
  }
  if (reader.used.size > 0) context.note(`Keys of ${name}: ${[...reader.used].join(", ")}.`);
}

/** JSON values as rows for the build. */
export function asEntries(values: AsyncIterable<Rows>, name: string, context: SourceContext): AsyncIterable<Rows> {
  return withColumnDates(withEntryKeys(values, name, context), name, context);
}
