import { isRemote } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { countOf, formatNumber, quote } from "../base/wording.js";
import { ADDED_ROW } from "../protocol/own-mark.js";
import type { OpenedBytes } from "./bytes.js";
import type { ReadFault } from "./fault.js";
import { type FileBatch, type InputFile, newFile, readFile } from "./file.js";
import { LocalTarget } from "./local.js";
import { ReplyError } from "./reply-error.js";
import { deadEnd, type Lead, type Mention, type Target, type TargetOptions } from "./target.js";

const MAX_INDEX_DEPTH = 5;
const MAX_FILES = 100_000;

/** A fault here lies between files: in robots.txt, or in a row of an index. `ended` comes after a file's last batch. */
type WalkEvent = FileBatch | ReadFault | { ended: InputFile };

export interface WalkOptions {
  /** Whether to read the sitemaps that an index lists. Default: true. */
  follow?: boolean | undefined;
  /** For bytes with no mark or label that are not UTF-8. */
  encoding?: string | undefined;
  signal?: AbortSignal | undefined;
  /** Runs before each local file is opened. */
  prepare?: ((path: string) => Promise<void>) | undefined;
}

/** Reads some of the sitemaps of an index in the walker's place. The walker gives no events for those. */
export interface WalkHelp {
  expect(files: readonly InputFile[]): void;
  /** Called for each of them in its turn. False leaves it to the walker. */
  take(file: InputFile): Promise<boolean>;
}

/** `close` it when done. `opened` gives the bytes of a local file that the caller has begun to read, such as stdin. */
export async function openTarget(target: string, options: TargetOptions, opened?: OpenedBytes): Promise<Target> {
  if (!isRemote(target)) return new LocalTarget(target, options.site?.toString(), opened);
  const { RemoteTarget } = await import("./remote.js");
  return new RemoteTarget(target, options);
}

/** Reads the sitemaps of targets and follows their indexes, in document order. It reads each file once. */
export class Walker {
  readonly #options: WalkOptions;
  readonly #seen = new Map<string, InputFile>();
  #opened = 0;
  #help: WalkHelp | undefined;

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  async *walk(target: Target, leads?: (Lead | ReadFault)[], help?: WalkHelp): AsyncGenerator<WalkEvent> {
    this.#help = help;
    yield* this.#visitAll(target, leads ?? (await target.start()), undefined, 1);
  }

  async *#visitAll(
    target: Target,
    leads: (Lead | ReadFault)[],
    parent: InputFile | undefined,
    depth: number,
  ): AsyncGenerator<WalkEvent> {
    const opening = new Map<string, ReturnType<Lead["open"]>>();
    const offered =
      parent && this.#help ? leads.map((lead) => ("rule" in lead ? undefined : fileOf(lead, parent))) : [];
    this.#help?.expect(offered.filter((file) => file !== undefined));
    for (const [index, lead] of leads.entries()) {
      this.#options.signal?.throwIfAborted();
      if ("rule" in lead) {
        yield lead;
        continue;
      }
      const known = this.#seen.get(lead.key);
      if (known) {
        if (parent && known.format === "index") yield nested(lead.mention, known, parent);
        continue;
      }
      if (++this.#opened > MAX_FILES) {
        const message = `No more than ${formatNumber(MAX_FILES)} sitemaps are read in one run.`;
        yield deadEnd(lead.mention, { message, hint: "Take the indexes one at a time.", loses: true });
        return;
      }
      const file = offered[index];
      if (file && (await this.#help?.take(file))) {
        this.#seen.set(lead.key, file);
        continue;
      }
      if (lead.path !== undefined) await this.#options.prepare?.(lead.path);
      for (const next of leads.slice(index, index + 1 + target.lookahead)) {
        if ("rule" in next || opening.has(next.key) || this.#seen.has(next.key)) continue;
        const opened = next.open();
        // Its failure is met in its turn.
        opened.catch(() => {});
        opening.set(next.key, opened);
      }
      const opened = opening.get(lead.key) ?? lead.open();
      opening.delete(lead.key);
      yield* this.#visit(target, lead, opened, parent, depth);
    }
  }

  async *#visit(
    target: Target,
    lead: Lead,
    opened: ReturnType<Lead["open"]>,
    parent: InputFile | undefined,
    depth: number,
  ): AsyncGenerator<WalkEvent> {
    const { name, mention } = lead;
    const file = fileOf(lead, parent);
    const rows: Mention[] = [];
    const added: Mention[] = [];
    this.#seen.set(lead.key, file);
    try {
      const { key = lead.key, address = lead.address, delivery, standIn, ...stored } = await opened;
      const known = this.#seen.get(key) ?? file;
      if (known !== file) {
        if (parent && known.format === "index") yield nested(mention, known, parent);
        return;
      }
      this.#seen.set(key, file);
      Object.assign(file, { address, delivery, standIn });
      for await (const batch of readFile(file, stored, this.#options.encoding)) {
        this.#options.signal?.throwIfAborted();
        if (file.format === "index") collect(batch, rows, target.hasAdded ? rows : added);
        yield batch;
      }
    } catch (error) {
      if (!mention || !(error instanceof SitemapError)) throw error;
      const reply = error instanceof ReplyError ? error : undefined;
      yield {
        ...(reply?.blockage ?? deadEnd(mention, { message: error.message, hint: error.hint, loses: true })),
        reply,
      };
      return;
    }
    if (added[0] && this.#options.follow !== false) {
      const count = countOf(added.length, "sitemap of another system", "sitemaps of other systems");
      file.unread = `${name} names ${count}, such as ${added[0].loc}, which only the live site can show.`;
    }
    yield { ended: file };
    if (file.format !== "index") return;
    if (parent) yield nested(mention, file, parent);
    if (this.#options.follow === false) {
      // A folder or robots.txt leads to them as well.
      for (const child of target.childrenOf(lead, rows)) if ("key" in child) this.#seen.set(child.key, file);
    } else if (depth < MAX_INDEX_DEPTH) {
      yield* this.#visitAll(target, target.childrenOf(lead, rows), file, depth + 1);
    } else {
      const message = `Indexes are nested ${MAX_INDEX_DEPTH} deep here, so the sitemaps of ${name} were not read.`;
      yield deadEnd(mention, { message, hint: "List every sitemap in one index.", loses: true });
    }
  }
}

function fileOf({ name, path, address, mention }: Lead, parent: InputFile | undefined): InputFile {
  return newFile({ name, path, parent, address, listedAs: mention?.loc ?? address });
}

/** It keeps one row beyond the limit on files, so that the limit is met and reported. */
function collect({ file, rows, window }: FileBatch, mentions: Mention[], added: Mention[]): void {
  for (const { loc, at } of rows.slice(0, Math.max(0, MAX_FILES + 1 - mentions.length))) {
    const isAdded = window.slice(at - ADDED_ROW.length, at) === ADDED_ROW;
    (isAdded ? added : mentions).push({ loc, place: { file: file.name, ...window.spot(at), url: loc } });
  }
}

function nested(mention: Mention | undefined, child: InputFile, parent: InputFile): ReadFault {
  const fault = { rule: "index-nested", ...mention?.place } as const;
  if (child === parent) return { ...fault, message: "The index lists itself.", hint: "Remove this row." };
  const hint = "List its sitemaps here instead, or give it a Sitemap line of its own in robots.txt.";
  return { ...fault, message: `${quote(mention?.loc)} is an index, and an index may list only sitemaps.`, hint };
}
