import { isRemote } from "../base/address.js";
import { now } from "../base/clock.js";
import { SitemapError } from "../base/error.js";
import type { Finding, Place } from "../base/finding.js";
import { countOf } from "../base/wording.js";
import type { LastingFacts } from "../findings/identity.js";
import type { Log } from "../findings/log.js";
import { isSitemapRule } from "../findings/rules.js";
import type { CheckOptions } from "../options/check.js";
import type { Robots } from "../protocol/robots.js";
import type { ReadFault } from "../read/fault.js";
import type { FileBatch, InputFile } from "../read/file.js";
import { ReplyError } from "../read/reply-error.js";
import { type FoundEntry, foundEntry } from "../read/row.js";
import type { FoundRobots, Target, TargetOptions } from "../read/target.js";
import { openTarget, Walker } from "../read/walk.js";
import { judgeDeliveries } from "./deliveries.js";
import { FileCheck, type FileOutcome, type Shared } from "./file-check.js";
import { FileHelp } from "./file-help.js";
import type { CheckedFile, CheckResult, FixedFile } from "./result.js";
import { ListedUrls } from "./rules/listed.js";
import { unusableSitemapLines } from "./rules/robots-lines.js";
import { Months } from "./rules/totals.js";
import { UnreadError } from "./unread.js";

interface ReadHooks {
  onEntry?(entry: FoundEntry, place: Place): void;
  /** The folder or site whose robots.txt counts, if not the target's own. */
  robotsFrom?: string;
}

const ACROSS_FILES = ["loc-duplicate", "hreflang-return"];
const OF_ROBOTS = ["loc-blocked", "robots-sitemap-line"];

/** One run of the rules. Others may add findings to its log before they take the result. */
export class CheckRun {
  readonly log: Log;
  /** Whether entries may be missing, as from a truncated file or a sitemap that failed. */
  incomplete = false;
  /** The names of the files that a build of ours wrote. */
  readonly ownFiles = new Set<string>();
  /** The public address of each file that has one, by its name. */
  readonly addresses = new Map<string, string>();
  readonly #options: CheckOptions & TargetOptions;
  readonly #listed = new ListedUrls();
  readonly #months = new Months();
  readonly #files: CheckedFile[] = [];
  readonly #inputs: InputFile[] = [];
  readonly #fixed: FixedFile[] = [];
  readonly #robots = new Map<string, Robots>();
  /** By name, since one local file may be taken for several origins. */
  readonly #robotsChecked = new Set<string>();
  /** The rules for which something was lacking, such as the site's address. */
  readonly #unapplied = new Set<string>();
  #urls = 0;

  constructor(options: CheckOptions & TargetOptions, log: Log) {
    this.#options = options;
    this.log = log;
  }

  /** Call it once. */
  async read(targets: readonly string[], hooks: ReadHooks = {}): Promise<void> {
    const { fix, encoding, signal } = this.#options;
    const unfixable = fix ? targets.find((target) => target === "-" || isRemote(target)) : undefined;
    if (unfixable !== undefined) {
      throw new SitemapError("usage", `--fix repairs local files, not ${unfixable === "-" ? "stdin" : "a URL"}.`, {
        hint: "Save the sitemap as a file first.",
      });
    }
    const walker = new Walker({ encoding, signal, prepare: fix ? (path) => this.#fix(path) : undefined });
    for (const name of targets) {
      const target = await openTarget(name, this.#options);
      let governor = target;
      try {
        if (hooks.robotsFrom !== undefined) governor = await openTarget(hooks.robotsFrom, this.#options);
        const before = this.#files.length;
        const blocked = await this.#readTarget(walker, name, target, governor, hooks).catch((error) =>
          this.#takeBlock(error),
        );
        if (this.#options.asGooglebot) await this.#askAsGooglebot(name, target, this.#files.slice(before));
        if (blocked) throw new UnreadError(blocked, this.result());
      } finally {
        await Promise.all([target.close(), governor.close()]);
      }
    }
    judgeDeliveries(this.#inputs, this.log);
    for (const fault of this.#listed.missingReturns()) this.log.add(fault);
    this.log.baseline?.vouch((finding) => this.#hasExamined(finding));
  }

  #takeFault({ reply, ...fault }: ReadFault): void {
    this.incomplete ||= fault.loses === true;
    this.log.add(fault);
    if (reply) this.#files.push({ file: reply.file, format: "unknown", urls: 0, bytes: 0, fetch: reply.fetch });
  }

  #takeBlock(error: unknown): ReplyError {
    if (!(error instanceof ReplyError && error.blockage)) throw error;
    this.#takeFault({ ...error.blockage, reply: error });
    return error;
  }

  async #askAsGooglebot(name: string, target: Target, files: CheckedFile[]): Promise<void> {
    const { RemoteTarget } = await import("../read/remote.js");
    if (!(target instanceof RemoteTarget)) return this.log.note("--as-googlebot does nothing for a local sitemap.");
    await (await import("./googlebot.js")).compareAsGooglebot(name, target, files, this.#options, this.log);
  }

  #hasExamined({ rule, url, field, target }: LastingFacts): boolean {
    if (field === "User-Agent") return this.#options.asGooglebot === true && this.#files.some(({ fetch }) => fetch);
    // Only an audit finds two addresses of one page.
    const isOfPages = !isSitemapRule(rule) || (rule === "loc-duplicate" && target !== undefined);
    if (isOfPages || this.#unapplied.has(rule)) return false;
    return !this.incomplete || (url !== undefined && !ACROSS_FILES.includes(rule) && this.#listed.has(url));
  }

  /** The robots.txt that was read for an origin, if any. */
  robotsFor(origin: string): Robots | undefined {
    return this.#robots.get(origin);
  }

  result(): CheckResult {
    const { findings, counts, errors, warnings } = this.log;
    const order = new Map(this.#files.map(({ file }, index) => [file, index]));
    const rankOf = ({ file }: Finding): number => order.get(file ?? "") ?? order.size;
    const byPlace = (a: Finding, b: Finding): number =>
      rankOf(a) - rankOf(b) || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0);
    return {
      summary: { files: this.#inputs.length, urls: this.#urls, errors, warnings },
      findings: findings.toSorted(byPlace),
      counts,
      omitted: errors + warnings - findings.length,
      files: this.#files,
      lastmodByMonth: this.#months.toRecord(),
      notes: this.log.notes,
      ...(this.#options.fix && { fixed: this.#fixed }),
    };
  }

  async #readTarget(walker: Walker, name: string, target: Target, governor: Target, hooks: ReadHooks): Promise<void> {
    const lookedUp = new Set<string>();
    const robotsFor = (origin: string): Promise<FoundRobots | undefined> => {
      lookedUp.add(origin);
      return this.#lookUp(governor, origin);
    };
    const needsRows = hooks.onEntry !== undefined;
    const shared: Shared = {
      log: this.log,
      now: now(),
      listed: this.#listed,
      months: this.#months,
      robotsFor,
      needsRows,
    };
    const onChecked = (outcome: FileOutcome): void => {
      this.#count(outcome.checked.urls);
      this.#close(outcome);
    };
    const mayShare = !isRemote(name) && !this.#options.fix && !needsRows && governor === target;
    const help = mayShare ? new FileHelp(name, this.#options, { ...shared, lookedUp, onChecked }) : undefined;
    let check: FileCheck | undefined;
    try {
      for await (const event of walker.walk(target, undefined, help)) {
        if ("rule" in event) {
          this.#takeFault(event);
        } else if ("rows" in event) {
          if (check?.file !== event.file) check = new FileCheck(event.file, shared);
          const before = check.urls;
          await check.take(event);
          this.#pass(event, check.urls - before, hooks);
        } else if (check) this.#close(await check.finish());
      }
    } finally {
      help?.close();
    }
  }

  #close({ file, isWhole, isOwn, checked }: FileOutcome): void {
    this.incomplete ||= !isWhole;
    if (file.unread) this.log.note(file.unread);
    if (file.address) this.addresses.set(file.name, file.address);
    if (isOwn) this.ownFiles.add(file.name);
    this.#files.push(checked);
    this.#inputs.push(file);
    if (file.address === undefined && file.format !== "unknown" && this.log.isOn("loc-out-of-scope")) {
      this.#unapplied.add("loc-out-of-scope");
      this.log.note("Without --site, it is not known whether the URLs lie within the sitemap's host and folder.");
    }
  }

  #count(urls: number): void {
    this.#urls += urls;
    if (urls > 0) this.#options.onProgress?.({ stage: "check", done: this.#urls });
  }

  #pass({ file, rows, window }: FileBatch, urls: number, { onEntry }: ReadHooks): void {
    if (file.format === "index") return;
    this.#count(urls);
    for (const row of onEntry ? rows : []) {
      onEntry?.(foundEntry(row), { file: file.name, line: window.lineOf(row.at), column: window.columnOf(row.at) });
    }
  }

  async #lookUp(target: Target, origin: string): Promise<FoundRobots | undefined> {
    const found = await target.robotsFor(origin);
    if (found === undefined) return undefined;
    if (typeof found === "string" || "rule" in found) {
      for (const rule of OF_ROBOTS) this.#unapplied.add(rule);
      if (typeof found === "string") this.log.note(`${found} Its rules were not applied.`);
      else if (this.#isFirstSight(found.file)) this.log.add(found);
      return undefined;
    }
    if (this.#isFirstSight(found.name)) for (const fault of unusableSitemapLines(found, origin)) this.log.add(fault);
    this.#robots.set(origin, found.robots);
    return found;
  }

  #isFirstSight(robotsName = ""): boolean {
    return this.#robotsChecked.size < this.#robotsChecked.add(robotsName).size;
  }

  async #fix(file: string): Promise<void> {
    const { fixFile } = await import("./fix.js");
    const repairs = await fixFile(file, this.log, this.#options.encoding);
    if (typeof repairs === "string") this.log.note(`${file} was left as it is: ${repairs}.`);
    if (typeof repairs === "string" || repairs.size === 0) return;
    this.#fixed.push({ file, repairs: Object.fromEntries(repairs) });
    const total = [...repairs.values()].reduce((sum, count) => sum + count);
    this.log.note(`Made ${countOf(total, "repair")} to ${file}: ${[...repairs.keys()].join(", ")}.`);
  }
}
