import { discard } from "../../base/discard.js";
import type { IdleGlobs } from "../../base/path-filter.js";
import { WorkAhead } from "../../base/work-ahead.js";
import type { Log } from "../../findings/log.js";
import { type Call, replay } from "../../findings/tape.js";
import type { BuildOptions } from "../../options/build.js";
import type { Robots } from "../../protocol/robots.js";
import type { Collection, Intake } from "../../sitemap/index.js";
import type { BlockHelp, BlockTask } from "../../sources/shared-blocks.js";
import type { StateLines } from "../../state/state-lines.js";
import { BlockReader, type BlockResult, type ListSettings } from "./block-reader.js";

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
const BLOCKS_AT_ONCE = 3;
const REACH = 12;

/** Has threads read, check and render blocks of a list, and takes their entries in as if it had done that itself. */
export class ListHelp implements BlockHelp {
  readonly #gathering: Gathering;
  readonly #settings: ListSettings;
  #reader: BlockReader | undefined;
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
    this.#settings = settings;
    this.ahead = new WorkAhead({ module, settings, minBytes: MIN_BYTES, tasksAtOnce: BLOCKS_AT_ONCE }, REACH);
  }

  async take(task: BlockTask, firstLine: number): Promise<number> {
    const result = (await this.ahead.take(task)) ?? this.#readHere(task);
    if (!result) return 0;
    this.#absorb(result, task.file, firstLine);
    for (const bytes of [task.bytes, result.part.records.spool.bytes, result.state?.spool.bytes]) discard(bytes);
    await this.#gathering.onBatch(result.part.hashes.length / 2);
    return result.lineCount;
  }

  #readHere(task: BlockTask): BlockResult | undefined {
    this.#reader ??= new BlockReader(this.#settings);
    try {
      return this.#reader.read(task, true);
    } catch {
      // As when a thread gives up: the list's own reader meets the cause in its turn.
      return undefined;
    }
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
