import type { Content } from "../base/content.js";
import { gzipped } from "./gzip.js";
import type { Output } from "./output.js";

export interface PublishedFile {
  /** Relative to `out`. */
  path: string;
  /** As stored, so after compression. */
  bytes: number;
  /** False if the file was already there with these bytes. */
  changed: boolean;
}

/** What other tools write. A file is compressed once and fetched many times. */
const GZIP_LEVEL = 6;

/** Files on their way to one output. Those that are already there with the same bytes are not touched. */
export class Publication {
  readonly output: Output;
  readonly #dryRun: boolean;
  readonly #gzipLevel: number;
  /** In the order in which they were added, which is the order in which they will appear. */
  readonly #files = new Map<string, boolean>();

  constructor(output: Output, dryRun: boolean, gzipLevel = GZIP_LEVEL) {
    this.output = output;
    this.#dryRun = dryRun;
    this.#gzipLevel = gzipLevel;
  }

  get paths(): string[] {
    return [...this.#files.keys()];
  }

  async open(): Promise<this> {
    if (!this.#dryRun) await this.output.open();
    return this;
  }

  /** Stages a file, compressed if its name ends in .gz. */
  async add(path: string, plain: Content, plainBytes?: number): Promise<PublishedFile> {
    this.#files.set(path, false);
    const isGzip = path.endsWith(".gz");
    const content = isGzip ? await gzipped(plain, this.#gzipLevel, () => this.output.read(path)) : plain;
    const changed = !(await this.output.holds(path, content));
    if (changed && !this.#dryRun) await this.output.stage(path, content);
    this.#files.set(path, changed);
    return { path, bytes: (isGzip ? undefined : plainBytes) ?? sizeOf(content), changed };
  }

  async prepare(ours: readonly string[] = []): Promise<void> {
    if (!this.#dryRun) await this.output.prepare(ours);
  }

  async commit(stale: readonly string[] = []): Promise<void> {
    if (!this.#dryRun)
      await this.output.commit(
        this.paths.filter((path) => this.#files.get(path)),
        stale,
      );
  }
}

function sizeOf(content: Content): number {
  let size = 0;
  for (const chunk of content()) size += chunk.length;
  return size;
}
