import type { Log } from "../findings/log.js";
import type { RuleId } from "../findings/rules.js";
import { dateTime, isTooEarly } from "../protocol/date.js";
import { MAX_LOC_LENGTH } from "../protocol/limits.js";
import { isOwnFile } from "../protocol/own-mark.js";
import { faultlessUrlsOn } from "../protocol/suspect-url.js";
import type { Detail } from "../read/fault.js";
import type { FileBatch, InputFile } from "../read/file.js";
import type { Row } from "../read/row.js";
import { TextWindow } from "../read/window.js";
import { PlainRecords, plainRecordsPattern } from "../read/xml/plain-records.js";
import type { RuleContext } from "./context.js";
import type { CheckedFile } from "./result.js";
import { RowCheck } from "./row-check.js";
import { ListedUrls } from "./rules/listed.js";
import { type RobotsLookup, Scope } from "./rules/scope.js";
import { type Months, Totals } from "./rules/totals.js";

/** What the files of one run share. */
export interface Shared {
  log: Log;
  now: number;
  listed: ListedUrls;
  months: Months;
  robotsFor: RobotsLookup;
  /** Whether someone else reads the batches too, and so needs a row for each entry. */
  needsRows?: boolean;
}

/** What is known of a file once it has been checked. */
export interface FileOutcome extends Pick<FileCheck, "file" | "isWhole" | "isOwn"> {
  checked: CheckedFile;
}

/** Runs every rule over the batches of one file. */
export class FileCheck implements RuleContext {
  window = new TextWindow();
  readonly now: number;
  readonly repairs = false;
  readonly file: InputFile;
  /** False once entries may be missing. */
  isWhole = true;
  /** Whether a build of ours wrote it. */
  isOwn = false;
  readonly #log: Log;
  readonly #listed: ListedUrls;
  readonly #months: Months | undefined;
  readonly #rowCheck: RowCheck;
  readonly #scope: Scope;
  readonly #needsRows: boolean;
  readonly #totals = new Totals();

  constructor(file: InputFile, { log, now, listed, months, robotsFor, needsRows = false }: Shared) {
    const isIndex = file.format === "index";
    this.file = file;
    this.now = now;
    this.#log = log;
    this.#needsRows = needsRows;
    this.#listed = isIndex ? new ListedUrls() : listed;
    this.#listed.startFile(file.name);
    this.#months = isIndex ? undefined : months;
    this.#rowCheck = new RowCheck(this, file.format);
    this.#scope = new Scope(file, this, robotsFor);
  }

  report(rule: RuleId, row: Row, at: number, detail: Detail): void {
    if (!this.#log.keeps(rule)) {
      this.#log.count(rule, detail.tolerated ? "warning" : undefined);
      return;
    }
    const place = { file: this.file.name, url: row.loc.slice(0, 4096), ...this.window.spot(at) };
    // A fault at the row's location is about that location, unless it names another field.
    const facts = at === row.at && detail.field === undefined ? { field: "loc", value: row.loc } : {};
    this.#log.add({ rule, ...facts, ...detail, ...place });
  }

  async take({ rows, faults, window }: FileBatch): Promise<void> {
    this.window = window;
    if (window.base === 0) this.isOwn = isOwnFile(window.text);
    for (const fault of faults) {
      this.isWhole &&= !fault.loses;
      this.#log.add(fault);
    }
    for (const row of rows) {
      this.#checkRow(row);
      if (row.followers) this.#checkPlain(new PlainRecords(window, row.followers));
    }
    await this.#scope.settle();
    const origin = this.#rowCheck.firstOrigin;
    if (!this.#needsRows && origin !== "") this.file.plain ??= plainRecordsPattern(faultlessUrlsOn(origin));
  }

  get urls(): number {
    return this.#totals.rows;
  }

  #checkRow(row: Row): void {
    const found = this.#rowCheck;
    const totals = this.#totals;
    found.run(row);
    totals.count(row, this);
    totals.lastmods.add(found.lastmod, row, this);
    totals.priorities.add(found.priority, row, this);
    this.#months?.add(Number.isNaN(found.lastmod) ? undefined : row.lastmod);
    const { url, key, translations } = found;
    if (url === undefined || key === undefined) return;
    this.#scope.check(row, url, found.origin);
    const id = this.#listed.add(key, found.origin, row, this);
    if (translations && this.#log.isOn("hreflang-return")) {
      this.#listed.claim(id, key, translations, this.window.lineOf(row.at), this.window.columnOf(row.at));
    }
  }

  /** A record of which there is nothing to say is only counted. Any other becomes a row after all. */
  #checkPlain(record: PlainRecords): void {
    const { window, now } = this;
    const { text } = window;
    const origin = this.#rowCheck.firstOrigin;
    const passes = this.#scope.testFor(origin);
    while (record.next()) {
      const { locStart, locEnd, lastmodStart } = record;
      const time = lastmodStart === 0 ? Number.NaN : dateTime(text, lastmodStart, record.lastmodEnd);
      const priority = Number(record.priority ?? Number.NaN);
      const isQuiet =
        locEnd - locStart <= MAX_LOC_LENGTH &&
        (lastmodStart === 0 || (time <= now && !isTooEarly(time))) &&
        this.#totals.isRoutine(time, priority) &&
        (passes === undefined || passes(text.slice(locStart, locEnd))) &&
        this.#listed.addIfNew(text, locStart, locEnd, origin, window.lineOf(record.at));
      if (isQuiet) {
        this.#totals.addRoutine(time, priority);
        this.#months?.add(lastmodStart === 0 ? undefined : text, lastmodStart);
      } else this.#checkRow(record.toRow());
    }
  }

  async finish(): Promise<FileOutcome> {
    return { file: this.file, isWhole: this.isWhole, isOwn: this.isOwn, checked: await this.#judgeWhole() };
  }

  async #judgeWhole(): Promise<CheckedFile> {
    const { name, format, bytes, delivery } = this.file;
    for (const fault of this.#totals.faults(this.file, this.isWhole, this.isOwn))
      this.#log.add({ ...fault, file: name });
    const block = await this.#scope.ownBlock();
    if (block)
      this.#log.add({ rule: "loc-blocked", file: name, ...block, hint: "Crawlers cannot read the sitemap. Allow it." });
    return { file: name, format, urls: this.#totals.rows, bytes, ...(delivery && { fetch: delivery.fetch }) };
  }
}
