import { SitemapError } from "../base/error.js";
import { isFields, tryJson } from "../base/json.js";
import { escapeUnit, quote } from "../base/wording.js";
import type { Page } from "../page/page.js";
import { isValidDate } from "../protocol/date.js";
import type { Alternate } from "../protocol/entry.js";
import { isInside } from "../publish/output.js";
import { areLosses, type RememberedLoss } from "./losses.js";

// The format is described in docs/formats.md. What one release stores, every later one must open.
const STATE_VERSION = 2;
const MAGIC = "sitemapsmith-state";
const MAX_LINE_LENGTH = 64 * 1024 * 1024;
export const STATE_END = "end\n";

export interface StateHeader {
  site: string;
  /** The entry point's address. */
  sitemap: string;
  /** How fingerprints were taken. Those taken in another way cannot be compared. */
  fingerprint: number;
  content?: string;
  /** What was left out of the fingerprints as the site's template. */
  template?: string;
  /** A hash of the options that choose pages. When they change, a page that turns up may be old. */
  selection?: string;
  /** No crawl has reached every page yet, so a page that is not here may be old. */
  partial?: boolean;
  /** A build in CI has written it, which shows that CI saves it. */
  ci?: boolean;
  lost?: RememberedLoss[];
}

/** What is remembered of a page to date it. */
export type PageMemory = PageContent & PageDates;

export interface PageContent {
  fingerprint?: string;
  /** Hashes of its figures and other small parts, which may change without an edit. */
  trimmings?: string;
  /** A sample of its paragraphs, by which it is known if it moves and is edited. */
  passages?: string;
}

export interface PageDates {
  /** When its content last changed, if known. */
  date?: string;
  /** The date that it declared at the last build. */
  declared?: string;
}

export interface RowDetails extends PageMemory {
  /** Present for pages: where it was found, or `true` if that is its loc. */
  page?: string | true;
  /** Present for fetched pages: what their entry is made of while they cannot be reached. */
  facts?: Partial<Page>;
  /** Since when the page has given an outage's answer. */
  held?: string;
  /** For a fetched page: the translations that only the site's own sitemap gave it. */
  seeded?: Alternate[];
  /** A hash of a list entry's images and videos. */
  media?: string;
}

/** Submitted or unchanged; then added, changed and removed since the last submission. */
export type Mark = "=" | "+" | "~" | "-";

export interface UrlRecord {
  mark: Mark;
  loc: string;
  lastmod: string | undefined;
  details: RowDetails | undefined;
}

/** The URL records that follow are in this file. */
export interface FileRecord {
  mark: "file";
  path: string;
  group: string;
  number: number;
}

export type StateRecord = UrlRecord | FileRecord;

export interface StateFile {
  name: string;
  /** Each is valid only until the next is taken. */
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** The file is pure ASCII, so that no editor or checkout can damage it by changing its encoding. */
function asciiJson(value: object): string {
  return JSON.stringify(value).replace(/[^ -~]/g, escapeUnit);
}

export function headerLines(header: StateHeader): string {
  return `${MAGIC} ${STATE_VERSION}\n${asciiJson(header)}\n`;
}

export function urlLine(mark: Mark, loc: string, lastmod?: string, details?: RowDetails): string {
  if (details) return `${mark} ${loc} ${lastmod ?? "-"} ${asciiJson(details)}\n`;
  return lastmod === undefined ? `${mark} ${loc}\n` : `${mark} ${loc} ${lastmod}\n`;
}

export function fileLine({ path, group, number }: Omit<FileRecord, "mark">): string {
  return `file ${asciiJson({ path, group, number })}\n`;
}

export function unusableState(
  name: string,
  cause: string,
  remedy = "Restore it from version control or the cache",
): SitemapError {
  return new SitemapError("state", `The state ${name} ${cause}.`, {
    hint: `${remedy}, or start afresh with --init-state, which forgets the dates and pending changes that it held.`,
  });
}

async function* linesOf(file: StateFile): AsyncGenerator<string[]> {
  let rest = "";
  for await (const chunk of file.chunks()) {
    const text = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString("latin1");
    // A checkout on Windows may have changed the line ends.
    const lines = text.includes("\n")
      ? (rest + text).split(text.includes("\r") || rest.endsWith("\r") ? /\r?\n/ : "\n")
      : [rest + text];
    rest = lines.pop() ?? "";
    if (rest.length > MAX_LINE_LENGTH) throw unusableState(file.name, "is damaged: it has a line of over 64 MB");
    yield lines;
  }
  if (rest !== "") yield [rest];
}

export async function readStateHeader(file: StateFile): Promise<StateHeader> {
  const lines: string[] = [];
  for await (const batch of linesOf(file)) if (lines.push(...batch.slice(0, 2)) >= 2) break;
  const version = new RegExp(`^(?:\xef\xbb\xbf)?${MAGIC} (\\d+)$`).exec(lines[0] ?? "")?.[1];
  if (version === undefined)
    throw unusableState(file.name, `is not a state file: it starts with ${quote(lines[0] ?? "", 40)}`);
  if (Number(version) > STATE_VERSION) {
    throw unusableState(
      file.name,
      `has format ${version}, and this release reads up to ${STATE_VERSION}`,
      "Upgrade sitemapsmith",
    );
  }
  const header = tryJson(lines[1] ?? "");
  if (isFields(header) && typeof header.site === "string" && typeof header.sitemap === "string") {
    const { site, sitemap, fingerprint, content, template, selection, partial, ci, lost } = header;
    const isWhole =
      (content === undefined || typeof content === "string") && (lost === undefined || areLosses(lost, site));
    if (typeof fingerprint === "number" && isWhole) {
      return {
        site,
        sitemap,
        fingerprint,
        content,
        template: typeof template === "string" ? template : undefined,
        selection: typeof selection === "string" ? selection : undefined,
        partial: partial === true || undefined,
        ci: ci === true || undefined,
        lost,
      };
    }
  }
  throw unusableState(file.name, "is damaged on line 2");
}

/** The records after the header, in batches. */
export async function* readStateRecords(file: StateFile, header: StateHeader): AsyncGenerator<StateRecord[]> {
  const parser = new StateParser(file, header);
  for await (const lines of parser.lines())
    yield lines.map((line) => parser.parse(line)).filter((record) => record !== undefined);
}

/** Pass each of its lines to `parse` or `skip`. It throws at the first damaged line, and if the file is cut short. */
export class StateParser {
  /** Whether a URL line may come next. */
  inFile = false;
  readonly #file: StateFile;
  readonly #site: string;
  #number = 0;
  #ended = false;

  constructor(file: StateFile, { site }: StateHeader) {
    this.#file = file;
    this.#site = site;
  }

  async *lines(): AsyncGenerator<string[]> {
    yield* linesOf(this.#file);
    if (!this.#ended) throw unusableState(this.#file.name, `is cut short after line ${this.#number}`);
  }

  skip(): void {
    this.#number++;
  }

  /** Undefined for the header, the last line and empty ones. */
  parse(line: string): StateRecord | undefined {
    if (++this.#number <= 2 || line === "") return undefined;
    if (line === "end" && !this.#ended) {
      [this.#ended, this.inFile] = [true, false];
      return undefined;
    }
    const record = line.charCodeAt(1) === 32 ? parseUrlLine(line, this.#site) : parseFileLine(line);
    this.inFile ||= record?.mark === "file" && !this.#ended;
    if (record && this.inFile) return record;
    throw unusableState(this.#file.name, `is damaged on line ${this.#number}: ${quote(line, 60)}`);
  }
}

function parseFileLine(line: string): FileRecord | undefined {
  const file = line.startsWith("file ") ? tryJson(line.slice(5)) : undefined;
  if (!isFields(file)) return undefined;
  const { path, group, number } = file;
  const valid = typeof path === "string" && isInside(path) && typeof group === "string" && typeof number === "number";
  return valid && Number.isSafeInteger(number) && number > 0 ? { mark: "file", path, group, number } : undefined;
}

function parseUrlLine(line: string, site: string): UrlRecord | undefined {
  const mark = line[0];
  if (mark !== "=" && mark !== "+" && mark !== "~" && mark !== "-") return undefined;
  const locEnd = line.indexOf(" ", 2);
  const loc = locEnd < 0 ? line.slice(2) : line.slice(2, locEnd);
  if (loc.lastIndexOf(site, 0) !== 0) return undefined;
  if (locEnd < 0) return { mark, loc, lastmod: undefined, details: undefined };
  const dateEnd = line.indexOf(" ", locEnd + 1);
  const date = dateEnd < 0 ? line.slice(locEnd + 1) : line.slice(locEnd + 1, dateEnd);
  const lastmod = date === "-" ? undefined : date;
  if (lastmod !== undefined && !isValidDate(lastmod)) return undefined;
  if (dateEnd < 0) return { mark, loc, lastmod, details: undefined };
  const details = tryJson(line.slice(dateEnd + 1));
  return isDetails(details) ? { mark, loc, lastmod, details } : undefined;
}

function isDetails(value: unknown): value is RowDetails {
  if (!isFields(value)) return false;
  const { fingerprint, trimmings, media, date, declared, page, facts } = value;
  const isText = (text: unknown): boolean => text === undefined || typeof text === "string";
  const isDate = (text: unknown): boolean => text === undefined || (typeof text === "string" && isValidDate(text));
  const areFacts = facts === undefined || (isFields(facts) && Array.isArray(facts.alternates ?? []));
  return (
    isText(fingerprint) &&
    isText(trimmings) &&
    isText(value.passages) &&
    isText(media) &&
    isDate(date) &&
    isDate(declared) &&
    isDate(value.held) &&
    (page === true || isText(page)) &&
    areFacts &&
    Array.isArray(value.seeded ?? [])
  );
}
