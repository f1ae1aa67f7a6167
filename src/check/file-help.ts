import { statSync } from "node:fs";
import { WorkAhead } from "../base/work-ahead.js";
import type { RuleLevels } from "../findings/rules.js";
import { type Call, replay } from "../findings/tape.js";
import type { CheckOptions } from "../options/check.js";
import type { InputFile } from "../read/file.js";
import type { WalkHelp } from "../read/walk.js";
import type { FileOutcome, Shared } from "./file-check.js";
import type { PackedListing } from "./rules/listed.js";
import type { PackedMonths } from "./rules/totals.js";

/** What a thread needs to check a file as this one does. */
export interface FileSettings {
  target: string;
  site: string | undefined;
  encoding: string | undefined;
  now: number;
  rules: RuleLevels | undefined;
  maxFindings: number;
}

export interface FileResult {
  outcome: FileOutcome;
  /** Those whose robots.txt it asked for. */
  origins: string[];
  calls: Call[];
  listed: PackedListing;
  months: PackedMonths;
}

interface Checking extends Shared {
  /** The origins of whose robots.txt the run has already said what there is to say. */
  lookedUp: ReadonlySet<string>;
  onChecked(outcome: FileOutcome): void;
}

const MIN_BYTES = 16 * 1024 * 1024;
const REACH = 16;
/** Roughly. */
const GZIP_RATIO = 5;

/** Has threads check the sitemaps of a local index, and takes their findings in as if it had done that itself. */
export class FileHelp implements WalkHelp {
  readonly #run: Checking;
  readonly #ahead: WorkAhead<InputFile, FileResult>;

  constructor(target: string, { site, encoding, rules }: CheckOptions, run: Checking) {
    const { now, log } = run;
    const settings: FileSettings = { target, site: site?.toString(), encoding, now, rules, maxFindings: log.mostKept };
    this.#run = run;
    this.#ahead = new WorkAhead(
      { module: "check/file-thread.js", settings, minBytes: MIN_BYTES, tasksAtOnce: 1 },
      REACH,
    );
  }

  expect(files: readonly InputFile[]): void {
    const bytes = this.#ahead.hasThreads ? 0 : files.reduce((sum, file) => sum + sizeOf(file), 0);
    // The sitemaps of a nested index are read before the rest of its parent's.
    if (files.length > 0) this.#ahead.offer(files, bytes, true);
  }

  async take(file: InputFile): Promise<boolean> {
    const { log, listed, months, lookedUp, onChecked } = this.#run;
    const result = await this.#ahead.take(
      file,
      (it) => it.origins.every((origin) => lookedUp.has(origin)) && listed.absorb(file.name, it.listed),
    );
    if (!result) return false;
    for (const call of result.calls) replay(call, log);
    months.absorb(result.months);
    onChecked({ ...result.outcome, file: Object.assign(file, result.outcome.file, { parent: file.parent }) });
    return true;
  }

  close(): void {
    this.#ahead.close();
  }
}

function sizeOf({ path = "" }: InputFile): number {
  try {
    return statSync(path).size * (path.endsWith(".gz") ? GZIP_RATIO : 1);
  } catch {
    // Reading it will say why.
    return 0;
  }
}
