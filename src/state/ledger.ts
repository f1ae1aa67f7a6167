import { Column } from "../base/column.js";
import type { Content } from "../base/content.js";
import type { Chunks } from "../base/decode.js";
import { hashNumber } from "../base/hash.js";
import { IdList } from "../base/id-list.js";
import type { ByteStore, Spool } from "../base/spool.js";
import { countOf } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import type { Entry } from "../protocol/entry.js";
import { Comparison } from "../publish/comparison.js";
import { RecordCursor } from "../publish/record-cursor.js";
import { type Collection, dateRank, type FormerFile, type Plan } from "../sitemap/index.js";
import {
  fileLine,
  headerLines,
  type RowDetails,
  STATE_END,
  type StateFile,
  type StateHeader,
  StateParser,
  type StateRecord,
  type UrlRecord,
  urlLine,
} from "./state-format.js";
import { StateLines } from "./state-lines.js";

/** The last build's state. */
export interface FormerState {
  file: StateFile;
  header: StateHeader;
  /** Whether its fingerprints were taken as this build takes them. */
  comparable: boolean;
  /** Whether a page that it lacks must be new. */
  sawEveryPage: boolean;
  /** False for a state on the live site, where no submission can be acknowledged. */
  carriesPending: boolean;
}

/** Removals wait for `submit` up to this many, or as many as one build has removed. The oldest go first. */
const MAX_PENDING_REMOVALS = 100_000;
const byteOf = (mark: string): number => mark.charCodeAt(0);
const [SETTLED, ADDED, CHANGED] = [byteOf("="), byteOf("+"), byteOf("~")];

/** The state that this build will leave: a line for each entry, and what is pending. */
export class Ledger {
  readonly comparison = new Comparison();
  readonly formerFiles: (FormerFile & { path: string })[] = [];
  readonly lines: StateLines;
  readonly #entries: Collection;
  readonly #lines: Spool;
  /** By entry: the mark that its page's content gives it, or 0 if it has no fingerprint. */
  readonly #contents = new Column(Uint8Array);
  /** By entry: its mark's byte, or 0 if the last build did not know it. */
  readonly #marks = new Column(Uint8Array);
  #unknownMark = SETTLED;
  /** Removals that earlier builds left pending, and this build's. */
  readonly #oldRemovals: string[] = [];
  readonly #newRemovals: string[] = [];
  readonly #upcoming: RecordCursor;

  constructor(entries: Collection, store: ByteStore) {
    this.#entries = entries;
    this.lines = new StateLines(store);
    this.#lines = this.lines.spool;
    this.#upcoming = new RecordCursor(this.#lines, "=".length);
  }

  /** Call it for each entry that the collection took, in order. */
  record(entry: Entry, page: RowDetails | undefined, edited = false): void {
    if (page?.fingerprint) this.#contents.set(this.#lines.count, edited ? CHANGED : SETTLED);
    this.lines.add(entry, page);
  }

  /** Streams the last state past this build's entries. Without this call, nothing is pending. */
  async compare(former: FormerState, log: Log): Promise<void> {
    this.#unknownMark = ADDED;
    const takeSame = (id: number, mark: number): boolean => {
      const isListed = mark === SETTLED || mark === ADDED || mark === CHANGED;
      if (!parser.inFile || !isListed || this.#marks.get(id) !== 0) return false;
      parser.skip();
      this.#keep(id, former.carriesPending ? mark : SETTLED);
      return true;
    };
    const chunks = (): Chunks => this.#upcoming.unmatched(former.file.chunks(), takeSame);
    const parser = new StateParser({ name: former.file.name, chunks }, former.header);
    for await (const lines of parser.lines()) for (const line of lines) this.#take(parser.parse(line), former);
    const [waiting, fresh] = [this.#oldRemovals.length, this.#newRemovals.length];
    const forgotten = waiting + fresh - Math.max(MAX_PENDING_REMOVALS, waiting, fresh);
    if (forgotten <= 0) return;
    this.#oldRemovals.splice(0, forgotten);
    log.note(`The ${countOf(forgotten, "oldest removal")} had never been submitted, and will not be.`);
  }

  #take(record: StateRecord | undefined, { carriesPending }: FormerState): void {
    if (record?.mark === "file") this.formerFiles.push({ ...record, ids: new IdList() });
    if (!record || record.mark === "file") return;
    const id = this.#entries.idOf(record.loc);
    const mark = carriesPending ? record.mark : "=";
    if (record.mark === "-") {
      if (mark === "-" && id < 0) this.#oldRemovals.push(record.loc);
      else if (mark === "-" && this.#marks.get(id) === 0) this.#marks.set(id, CHANGED);
    } else if (id < 0) {
      this.comparison.lose(record.loc);
      // An addition that was never submitted cancels out.
      if (mark !== "+") this.#newRemovals.push(record.loc);
    } else if (this.#marks.get(id) === 0) {
      const changed = this.#differs(id, record);
      this.#keep(id, changed && mark === "=" ? CHANGED : byteOf(mark), changed);
      this.#upcoming.next = id + 1;
    }
  }

  #keep(id: number, mark: number, changed = false): void {
    this.formerFiles[this.formerFiles.length - 1]?.ids.push(id);
    this.comparison.keep(id, changed);
    this.#marks.set(id, mark);
  }

  #differs(id: number, { lastmod, details }: UrlRecord): boolean {
    if (this.#entries.lastmods.rankOf(id) !== dateRank(lastmod)) return true;
    const content = this.#contents.get(id);
    if (content === 0 && details?.page === undefined) {
      return this.lines.media.get(id) !== (details?.media === undefined ? 0 : hashNumber(details.media));
    }
    return content === CHANGED;
  }

  #markOf(id: number): number {
    return this.#marks.get(id) || this.#unknownMark;
  }

  /** The URLs that `submit` has yet to send. */
  pending(): number {
    let count = this.#oldRemovals.length + this.#newRemovals.length;
    for (let id = 0; id < this.#lines.count; id++) if (this.#markOf(id) !== SETTLED) count++;
    return count;
  }

  content(header: StateHeader, plan: Plan): Content {
    return () => this.#chunks(header, plan);
  }

  *#chunks(header: StateHeader, { files }: Plan): Generator<Uint8Array> {
    yield Buffer.from(headerLines(header));
    for (const file of files) {
      const ids = file.ids.values;
      yield Buffer.from(fileLine(file));
      for (const { bytes, from, to } of this.#lines.read(ids)) {
        // A mark is the first byte of its line, and was not known when the line was spooled.
        for (let index = from, at = 0; index < to; index++) {
          const id = ids[index] ?? 0;
          bytes[at] = this.#markOf(id);
          at += this.#lines.bytesOf(id);
        }
        yield bytes;
      }
    }
    const removals = this.#oldRemovals.concat(this.#newRemovals);
    for (let start = 0; start < removals.length; start += 10_000) {
      const lines = removals.slice(start, start + 10_000).map((loc) => urlLine("-", loc));
      yield Buffer.from(lines.join(""));
    }
    yield Buffer.from(STATE_END);
  }
}
