import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { Comparison } from "../../publish/comparison.js";
import type { Sources } from "../gather/open-sources.js";
import type { Gathered, Losses } from "./losses.js";

/** A build's look-out for lost URLs. Most builds lose none, and load no more than this. */
export class LossWatch {
  readonly #sources: Sources;
  readonly #options: BuildOptions;
  readonly #log: Log;
  readonly #moves = new Map<string, string>();

  constructor(sources: Sources, options: BuildOptions, log: Log) {
    [this.#sources, this.#options, this.#log] = [sources, options, log];
  }

  /** A file of redirects that cannot be used is refused before the work starts. */
  async open(): Promise<void> {
    const { redirects } = this.#options;
    if (redirects === undefined) return;
    const { RedirectFile } = await import("../../moves/redirect-file.js");
    await RedirectFile.open(redirects, { site: this.#sources.site });
  }

  noteMove(formerUrls: readonly string[], loc: string): void {
    for (const url of formerUrls) this.#moves.set(url, loc);
  }

  async find(comparison: Comparison | undefined, gathered: Gathered): Promise<Losses> {
    const [sources, options, log] = [this.#sources, this.#options, this.#log];
    const isWanted = log.isOn("url-lost") || options.redirects !== undefined;
    if (!comparison || !isWanted || (comparison.removed === 0 && !gathered.former?.header.lost)) return { lost: [] };
    const { findLosses } = await import("./losses.js");
    return findLosses({ ...gathered, sources, options, log, moves: this.#moves, removed: comparison.removedUrls() });
  }
}
