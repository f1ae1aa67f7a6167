import { randomBytes } from "node:crypto";
import { now } from "../../base/clock.js";
import { hashNumber } from "../../base/hash.js";
import { Log, toFinding } from "../../findings/log.js";
import type { StoreOptions } from "../../options/live.js";
import type { Site } from "../../protocol/site.js";
import { type LinkedEntry, linkEntries } from "../../sitemap/index.js";
import { Batch } from "./batch.js";
import type { Session } from "./database.js";
import {
  deleteEntries,
  type EntryRow,
  entriesAt,
  lastId,
  markRemoved,
  newsExpiry,
  putEntries,
  type Revision,
  type StoredEntry,
} from "./entry-table.js";
import { FileTable, readFiles } from "./file-table.js";
import { keepOriginals, reviseOriginals } from "./originals.js";
import { enqueue } from "./outbox.js";
import type { WriteResult } from "./result.js";
import { readStoreRow } from "./schema.js";
import { layoutOf, requireFunctions, type Settings, saveSettings, storedSettings } from "./settings.js";
import { OUTSIDE_FOLDERS, Ties } from "./ties.js";

/** A row before and after. Either may be missing. */
interface Change {
  before?: EntryRow;
  after?: EntryRow;
}

interface Start {
  session: Session;
  site: Site;
  options: StoreOptions;
  settings: Settings;
  files: FileTable;
  lastId: number;
  announces: boolean;
}

/** Bounds the size of one statement. */
const ROWS_AT_ONCE = 20_000;

/** One write transaction. It keeps the entries, their links, the files and the outbox in step. */
export class Edit {
  readonly result: WriteResult = { added: 0, changed: 0, removed: 0, unchanged: 0, findings: [] };
  readonly session: Session;
  readonly files: FileTable;
  /** Whether changes go to the outbox. */
  announces: boolean;
  readonly #site: Site;
  readonly #options: StoreOptions;
  readonly #settings: Settings;
  readonly #ties: Ties;
  /** Random, since a counter would repeat itself after a backup is restored, and so would the ETags. */
  readonly #version = randomBytes(8).toString("hex");
  #lastId: number;

  /** Runs `work` inside a write of the database, with the settings that the store has at that moment. */
  static async run(
    session: Session,
    site: Site,
    options: StoreOptions,
    work: (edit: Edit) => Promise<void>,
  ): Promise<WriteResult> {
    const store = await readStoreRow(session);
    const settings = storedSettings(store);
    requireFunctions(settings, options);
    const layout = layoutOf(site, options, settings);
    const files = new FileTable(await readFiles(session, layout), layout);
    const edit = new Edit({
      session,
      site,
      options,
      settings,
      files,
      lastId: await lastId(session),
      announces: store.keeps_outbox === 1,
    });
    await work(edit);
    await edit.#settleUnprefixed();
    if (await files.save(session, edit.#version)) {
      const nextExpiry = "select min(expires) from sitemapsmith_entries where expires is not null";
      await session.query(`update sitemapsmith_store set version = ?, next_expiry = (${nextExpiry})`, edit.#version);
    }
    return edit.result;
  }

  private constructor(start: Start) {
    this.session = start.session;
    this.files = start.files;
    this.announces = start.announces;
    this.#site = start.site;
    this.#options = start.options;
    this.#settings = start.settings;
    this.#ties = new Ties(start.session, start.site, start.settings);
    this.#lastId = start.lastId;
  }

  /** Applies revisions, which are given by path. */
  async revise(revisions: ReadonlyMap<string, Revision>): Promise<void> {
    for (const part of inParts([...revisions])) {
      const given = new Map(part);
      if (this.#settings.transform === undefined) await this.#reviseListed(given);
      else {
        const batch = new Batch(this.#site, this.#options, { strict: true });
        await this.#reviseListed(await reviseOriginals(this.session, this.#site, batch, given));
      }
    }
  }

  /** Gives every entry, as it was given, to the transform. */
  async transformAll(isFirstTransform: boolean): Promise<void> {
    if (isFirstTransform) await keepOriginals(this.session);
    const rows = await this.session.query<{ path: string }>("select path from sitemapsmith_originals order by id");
    await this.revise(new Map(rows.map(({ path }) => [path, (stored) => stored])));
  }

  /** Lays out again the entries that meet an SQL condition, after the settings changed or their news grew old. */
  renew(condition: string, ...values: number[]): Promise<void> {
    return this.#renewInOrder(`${condition} order by id`, values);
  }

  /** Moves the newest entries out of a file that is too full. */
  evictFrom(file: number): Promise<void> {
    return this.#renewInOrder("file = ? order by id desc", [file]);
  }

  async #renewInOrder(selection: string, values: number[]): Promise<void> {
    const found = await this.session.query<{ path: string }>(
      `select path from sitemapsmith_entries where ${selection}`,
      ...values,
    );
    for (const paths of inParts(found.map(({ path }) => path))) {
      const stored = await this.#rowsAt(paths);
      await this.#apply(
        paths.map((path) => ({
          before: stored.get(path),
          after: this.#rowFor(path, stored.get(path), stored.get(path)),
        })),
        true,
      );
    }
  }

  async #rowsAt(paths: string[]): Promise<Map<string, EntryRow>> {
    return new Map((await entriesAt(this.session, paths)).map((row) => [row.path, row]));
  }

  async #reviseListed(revisions: Map<string, Revision>): Promise<void> {
    const stored = await this.#rowsAt([...revisions.keys()]);
    const changes: Change[] = [];
    const changedUrls: string[] = [];
    for (const [path, revise] of revisions) {
      const before = stored.get(path);
      const after = this.#rowFor(path, before, revise(before));
      const outcome = outcomeOf(before, after);
      this.result[outcome]++;
      if (outcome !== "unchanged") changedUrls.push((after ?? before)?.entry.loc ?? "");
      if (outcome !== "unchanged" || !isSame(before?.page, after?.page)) changes.push({ before, after });
    }
    await this.#apply(changes, false);
    await markRemoved(
      this.session,
      changes.flatMap(({ before, after }) => (before && !after ? before.path : [])),
    );
    if (this.announces) await enqueue(this.session, changedUrls, this.#version);
  }

  #rowFor(path: string, before: EntryRow | undefined, stored: StoredEntry | undefined): EntryRow | undefined {
    if (!stored) return undefined;
    const expiry = newsExpiry(stored.entry);
    const entry = expiry !== null && expiry < now() ? { ...stored.entry, news: undefined } : stored.entry;
    const { id = ++this.#lastId, file = 0, bytes = 0, cluster = null } = before ?? {};
    return { id, path, file, bytes, cluster, entry, page: stored.page };
  }

  async #apply(given: Change[], placeAll: boolean): Promise<void> {
    const { session, files } = this;
    const relatives = await this.#ties.relativesOf(
      given.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    );
    const changes = [...given, ...relatives.map((before) => ({ before, after: { ...before } }))];
    const gone = given.flatMap(({ before, after }) => (before && !after ? before : []));
    for (const row of gone) files.release(row);

    const staying = changes.flatMap(({ before, after }) => (after ? { before, after } : []));
    const linked = this.#link(
      staying.map(({ after }) => after),
      staying.length - relatives.length,
    );
    const replaced = [...gone];
    const rendered: [EntryRow, string][] = [];
    for (const [index, { before, after }] of staying.entries()) {
      const { links, group, xml } = linked[index] as LinkedEntry;
      after.cluster = links === "" ? null : hashNumber(links);
      const isRelative = index >= staying.length - relatives.length;
      if (isRelative && after.cluster === before?.cluster) continue;
      const text = xml();
      const looksSame = after.cluster === before?.cluster && isSame(before.entry, after.entry);
      if (placeAll || !looksSame) files.place(after, group, Buffer.byteLength(text));
      if (before) replaced.push(before);
      rendered.push([after, text]);
    }
    await deleteEntries(session, gone);
    await putEntries(session, rendered);
    await this.#ties.replace(
      replaced,
      rendered.map(([row]) => row),
    );
  }

  /** Reports only what concerns the first `own` rows, which the write named. */
  #link(rows: EntryRow[], own: number): LinkedEntry[] {
    const { xDefault, languages, unprefixed, splitBy: stored } = this.#settings;
    const { splitBy: given, rules } = this.#options;
    const splitBy =
      stored === "language" || stored === "folder" ? stored : stored && typeof given === "function" ? given : undefined;
    const log = new Log({ rules });
    const linked = linkEntries(
      this.#site,
      rows.map(({ entry }) => entry),
      { xDefault, languages, splitBy, unprefixed: { code: unprefixed } },
      log,
    );
    const urls = new Set(log.findings.length > 0 ? rows.slice(0, own).map(({ entry }) => entry.loc) : []);
    for (const finding of log.findings.filter(({ url }) => urls.has(url ?? ""))) {
      const waits = finding.rule === "hreflang-return";
      this.result.findings.push(
        waits ? { ...finding, hint: "The link appears once the translation is stored too." } : finding,
      );
    }
    return linked;
  }

  /** The language without a prefix is the one whose folder has no page, which any write can change. */
  async #settleUnprefixed(): Promise<void> {
    const [former, current] = [this.#settings.unprefixed, await this.#ties.unprefixed()];
    if (current === former) return;
    this.#settings.unprefixed = current;
    await saveSettings(this.session, this.#settings);
    await this.renew("id in (select entry from sitemapsmith_ties where tie = ?)", OUTSIDE_FOLDERS);
    if (current !== undefined || !(await this.#ties.has(OUTSIDE_FOLDERS))) return;
    const message = `There is now a URL in the folder for "${former}", so URLs outside the language folders are no longer paired.`;
    const hint = `If that language has no prefix, write: languages: { "${former}": "", ... }`;
    this.result.findings.push(toFinding({ rule: "hreflang-self", value: former, message, hint }, "warning"));
  }
}

function outcomeOf(before?: EntryRow, after?: EntryRow): "added" | "changed" | "removed" | "unchanged" {
  if (before && after) return isSame(before.entry, after.entry) ? "unchanged" : "changed";
  if (after) return "added";
  return before ? "removed" : "unchanged";
}

/** Field by field, as stored: their order and those that are undefined make no difference. */
function isSame(a: object = {}, b: object = {}): boolean {
  const text = (fields: object): string => {
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    return JSON.stringify(given.sort(([first], [second]) => (first < second ? -1 : 1)));
  };
  return a === b || text(a) === text(b);
}

function* inParts<T>(items: T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += ROWS_AT_ONCE) yield items.slice(at, at + ROWS_AT_ONCE);
}
