import type { IdleGlobs } from "../../base/path-filter.js";
import { WorkAhead } from "../../base/work-ahead.js";
import type { Log } from "../../findings/log.js";
import { type Call, replay } from "../../findings/tape.js";
import type { BuildOptions } from "../../options/build.js";
import type { Robots } from "../../protocol/robots.js";
import type { SpellingOptions } from "../../protocol/site.js";
import type { Collection, Intake, PackedPart } from "../../sitemap/index.js";
import type { BlockHelp, BlockTask } from "../../sources/shared-blocks.js";
import type { PackedStateLines, StateLines } from "../../state/state-lines.js";

/** What a thread needs to take in rows as this one does. */
export interface ListSettings {
  options: BuildOptions;
  base: string;
  spelling: SpellingOptions;
  /** The addresses of the sites that are built together. */
  bases: string[];
  siteIsGuess: boolean;
  robotsText: string | undefined;
  hasState: boolean;
}

/** A block of a list, made ready by a thread. */
export interface BlockResult {
  part: PackedPart;
  state: PackedStateLines | undefined;
  calls: Call[];
  lineCount: number;
  /** By entry: its line within the block, and how many of the calls came before it. */
  lines: Uint32Array;
  callsBefore: Uint32Array;
  /** The first address that each glob matched. */
  globbed: string[];
}

/** Where the work of threads goes. */
export interface PartSinks {
  entries: Collection;
  state: StateLines | undefined;
}

interface Gathering extends PartSinks {
  intake: Intake;
  idleGlobs: IdleGlobs;
  log: Log;
  robots: Robots | undefined;
  siteIsGuess: boolean;
  onBatch(size: number): Promise<void>;
}

const MIN_BYTES = 8 * 1024 * 1024;
/** Enough to keep a thread busy while this one reads a few blocks itself. */
const BLOCKS_AT_ONCE = 6;
const REACH = 48;

/** Has threads read, check and render blocks of a list, and takes their entries in as if it had done that itself. */
export class ListHelp implements BlockHelp {
  readonly #gathering: Gathering;
  readonly ahead: WorkAhead<BlockTask, BlockResult>;

  constructor(options: BuildOptions, gathering: Gathering) {
    const { entries, state, robots, siteIsGuess } = gathering;
    const settings: ListSettings = {
      // JSON leaves the callbacks out.
      options: JSON.parse(JSON.stringify({ ...options, sources: undefined, crawl: undefined, signal: undefined })),
      base: entries.site.base,
      spelling: entries.site.options,
      bases: entries.family?.sites.map(({ base }) => base) ?? [],
      siteIsGuess,
      robotsText: robots?.text,
      hasState: state !== undefined,
    };
    const module = "generate/gather/list-thread.js";
    this.#gathering = gathering;
    this.ahead = new WorkAhead({ module, settings, minBytes: MIN_BYTES, tasksAtOnce: BLOCKS_AT_ONCE }, REACH);
  }

  async take(task: BlockTask, firstLine: number): Promise<number> {
    const result = await this.ahead.take(task);
    if (!result) return 0;
    this.#absorb(result, task.file, firstLine);
    await this.#gathering.onBatch(result.lines.length);
    return result.lineCount;
  }

  #absorb({ part, state, calls, lines, callsBefore, globbed }: BlockResult, file: string, firstLine: number): void {
    const { entries, intake, idleGlobs, log } = this.#gathering;
    let said = 0;
    const sayUpTo = (end = 0): void => {
      for (; said < end; said++) replay(calls[said] as Call, log, firstLine);
    };
    const added = entries.absorb(part, {
      before: (index) => sayUpTo(callsBefore[index]),
      onDuplicate: (index, loc) => intake.skipDuplicate(loc, { file, line: firstLine + (lines[index] ?? 0) }),
    });
    sayUpTo(calls.length);
    if (state) this.#gathering.state?.absorb(state, added);
    for (const address of globbed) idleGlobs.see(address);
  }
}
