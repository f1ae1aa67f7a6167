import { bytesOf } from "../base/content.js";
import { MemoryStore } from "../base/spool.js";
import { type Fault, Log } from "../findings/log.js";
import type { HandlerOptions } from "../options/live.js";
import { Collection } from "./collection.js";
import { planFiles } from "./files/plan.js";
import { fileContent, indexContent } from "./files/render.js";
import { Intake } from "./intake/intake.js";
import { siteAt } from "./site-address.js";

/** A whole sitemap without files, state or Node: rows in, bytes out. */
export class MemoryBuild {
  readonly log: Log;
  readonly entries: Collection;
  readonly #intake: Intake;
  #rows = 0;

  constructor(options: Partial<HandlerOptions>, warnings: readonly Fault[], strict = false) {
    this.log = new Log({ rules: options.rules, strict }, warnings);
    this.entries = new Collection(siteAt(options.site, options), options, new MemoryStore(), this.log);
    this.#intake = new Intake(this.entries, options, this.log);
    this.#intake.place.file = "entries";
  }

  /** Gives a promise only when there is a transform to wait for. */
  add(row: unknown): Promise<void> | undefined {
    this.#intake.place.line = ++this.#rows;
    const entry = this.#intake.normalise(row);
    return entry && this.#intake.admits(entry.loc) ? this.#intake.list(entry) : undefined;
  }

  /** Ends the input. Throws if there is no URL, since an empty sitemap is not valid. */
  complete(): void {
    if (this.entries.size === 0) throw this.log.refusal("empty", "There is no URL to list.");
    this.entries.close();
    this.entries.complete();
  }

  /** After `complete`: each file by its path, the entry point last. */
  files(): Map<string, Uint8Array<ArrayBuffer>> {
    const plan = planFiles(this.entries);
    const files = new Map(plan.files.map((file) => [file.path, bytesOf(fileContent(this.entries, file, plan))]));
    return plan.indexed ? files.set(plan.entryPoint, bytesOf(indexContent(this.entries, plan))) : files;
  }
}
