import { SitemapError } from "../../base/error.js";
import { isRecord } from "../../base/json.js";
import { didYouMean, printable, quote } from "../../base/wording.js";
import type { KnownKeys } from "../shared-blocks.js";
import type { Rows, SourceContext } from "../source.js";
import { CONTENT_TESTS, imagesIn, isAddress, isEmpty, isPageAddress } from "../table/cells.js";
import { OrderEvidence, respell, withColumnDates } from "../table/dates.js";
import { chosenColumns, FIELDS, type Field, foldName, isVagueName, meaningOf } from "../table/names.js";
import { withoutRefused } from "./crawler-export.js";

type JsonRecord = Record<string, unknown>;

/** The keys of `EntryInput` that a table would also take for a field. The build reads them as they are. */
const ENTRY_KEYS = new Set<string>([...FIELDS, "url", "img", "links"]);
/** Keys may be data, such as ids, and so without end. */
const MAX_KNOWN_KEYS = 10_000;

interface Alias {
  key: string;
  field: Field;
  rank: number;
  isVague: boolean;
  used: boolean;
}

/** Gives JSON objects the keys of an entry, from the names that tables have for their columns. */
class KeyReader {
  readonly #chosen: Map<Field, string>;
  readonly #keys = new Set<string>();
  /** The keys seen so far that stand for a field, best first. */
  readonly #aliases: Alias[] = [];
  /** The first key that was taken for the URL because of its value. */
  #guessed: string | undefined;

  /** `known` lets it go on where another has got to. */
  constructor(chosen: Map<Field, string>, known?: KnownKeys) {
    this.#chosen = chosen;
    for (const key of known?.seen ?? []) this.#learn(key);
    for (const alias of this.#aliases) alias.used = known?.used.includes(alias.key) ?? false;
    this.#guessed = known?.guessed;
  }

  get known(): KnownKeys {
    const used = this.#aliases.filter((alias) => alias.used).map(({ key }) => key);
    return { seen: this.keys, used, guessed: this.#guessed };
  }

  get keys(): string[] {
    return [...this.#keys];
  }

  /** For the summary. */
  get used(): string[] {
    const used = this.#aliases.filter((alias) => alias.used);
    if (this.#guessed !== undefined) return [`${quote(this.#guessed, 40)} as loc`, ...used.map(describeAlias)];
    return used.map(describeAlias);
  }

  read(record: JsonRecord): void {
    for (const key in record) if (!this.#keys.has(key)) this.#learn(key);
    if (typeof record.images === "string") record.images = imagesIn(record.images);
    if (this.#aliases.length > 0 || this.#chosen.size > 0) this.#rename(record);
    if (record.loc === undefined && record.url === undefined && !this.#chosen.has("loc")) this.#findUrl(record);
  }

  #learn(key: string): void {
    if (this.#keys.size >= MAX_KNOWN_KEYS) return;
    this.#keys.add(key);
    const chosen = [...this.#chosen].find(([, name]) => name !== "" && foldName(name) === foldName(key))?.[0];
    const meaning = ENTRY_KEYS.has(key) ? undefined : meaningOf(key);
    const field = chosen ?? FIELDS.find((it) => it === meaning?.role && !this.#chosen.has(it));
    if (!field) return;
    this.#aliases.push({ key, field, rank: meaning?.rank ?? 0, isVague: !chosen && isVagueName(key), used: false });
    this.#aliases.sort((a, b) => a.rank - b.rank);
  }

  #rename(record: JsonRecord): void {
    const values = this.#aliases.map(({ key }) => record[key]);
    for (const field of this.#chosen.keys()) record[field] = undefined;
    if (this.#chosen.has("loc")) record.url = undefined;
    for (const [at, alias] of this.#aliases.entries()) {
      const value = alias.field === "lastmod" ? plainDate(values[at]) : values[at];
      if (isEmpty(value) || !this.#fits(alias, value, record)) continue;
      alias.used = true;
      record[alias.field] = alias.field === "images" ? [...imagesIn(record.images ?? []), ...imagesIn(value)] : value;
    }
  }

  #fits({ field, rank, isVague }: Alias, value: unknown, record: JsonRecord): boolean {
    if (field === "images") return true;
    // A date that cannot be read goes on, so that the build reports it.
    if (!isEmpty(record[field]) || (typeof value === "object" && field !== "lastmod")) return false;
    if (field !== "loc" || this.#chosen.has("loc")) return !isVague || CONTENT_TESTS.lastmod(value);
    if (!isEmpty(record.url) || typeof value !== "string") return false;
    if (isAddress(value)) return true;
    // A draft has a slug, and an empty link.
    const better = this.#aliases.filter((it) => it.field === "loc" && it.rank < rank).map((it) => it.key);
    if (["loc", "url", ...better].some((key) => record[key] === null || record[key] === "")) return false;
    // "page" may be a title and "address" a street, with the URL under another key.
    return !Object.values(record).some(isPageAddress);
  }

  #findUrl(record: JsonRecord): void {
    const [key, rival] = Object.keys(record).filter((it) => isPageAddress(record[it]));
    if (key === undefined || rival !== undefined) return;
    record.loc = record[key];
    this.#guessed ??= key;
  }
}

/** MongoDB exports a date as `{ "$date": "..." }`. */
function plainDate(value: unknown): unknown {
  return isRecord(value) && "$date" in value ? value.$date : value;
}

function describeAlias({ key, field }: Alias): string {
  return `${quote(key, 40)} as ${field}`;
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
  reader: KeyReader,
): AsyncGenerator<Rows> {
  const chosen = chosenColumns(context.options.column);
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
  if (reader.used.length > 0) context.note(`Keys of ${name}: ${reader.used.join(", ")}.`);
}

/** Makes rows for the build of the JSON values of one list. */
export class JsonEntries {
  readonly #name: string;
  readonly #context: SourceContext;
  readonly #keys: KeyReader;
  readonly #dates = new OrderEvidence();
  #isOrdinary = false;

  constructor(name: string, context: SourceContext, lessons?: KnownKeys) {
    this.#name = name;
    this.#context = context;
    this.#keys = new KeyReader(chosenColumns(context.options.column), lessons);
  }

  of(values: AsyncIterable<Rows>): AsyncIterable<Rows> {
    const [name, context] = [this.#name, this.#context];
    const kept = withoutRefused(withEntryKeys(values, name, context, this.#keys), name, context, () => {
      this.#isOrdinary = true;
    });
    return withColumnDates(kept, name, context, this.#dates);
  }

  /** What another reader needs for later values. Undefined while it would need more, or rows are held back. */
  lessons(): KnownKeys | undefined {
    return this.#isOrdinary && this.#dates.isEmpty ? this.#keys.known : undefined;
  }

  /** For a reader that was given the lessons. Undefined if these values have more to teach. */
  ofLater(batch: Rows): Rows | undefined {
    const before = JSON.stringify(this.#keys.known);
    for (const row of batch.rows) if (isRecord(row)) this.#keys.read(row);
    if (!this.#context.options.dateOrder) this.#dates.see(batch, this.#name);
    const isAsBefore = this.#dates.isEmpty && JSON.stringify(this.#keys.known) === before;
    return isAsBefore ? respell(batch, undefined, undefined) : undefined;
  }
}
