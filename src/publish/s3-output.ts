import { mkdtempSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { Readable } from "node:stream";
import { bytesOf, type Content } from "../base/content.js";
import type { Chunks } from "../base/decode.js";
import { cannot } from "../base/error.js";
import type { CrawlOptions } from "../options/common.js";
import type { Output } from "./output.js";
import { Bucket, sha256 } from "./s3-bucket.js";
import { s3Settings } from "./s3-settings.js";

const CONTENT_TYPES: Record<string, string> = {
  ".xml": "application/xml; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  // Never a Content-Encoding: crawlers expect the compressed file itself.
  ".gz": "application/gzip",
};

interface S3Options {
  /** Keeps apart the journals of sitemaps that share the prefix. */
  owner?: string;
  crawl?: CrawlOptions;
  signal?: AbortSignal;
}

/** The output for `s3://bucket/prefix`. It makes no request until it is used. */
export function s3Output(address: string, { owner = "sitemap", crawl, signal }: S3Options = {}): Output {
  return new S3Output(new Bucket(s3Settings(address), { timeout: crawl?.timeout, signal }), owner);
}

/** S3 has no rename, so files are staged on the local disk and uploaded by `commit`. Each upload is atomic. */
class S3Output implements Output {
  readonly #bucket: Bucket;
  readonly #journal: string;
  readonly #staged = new Map<string, string>();
  #folder: string | undefined;
  #hasJournal = false;

  constructor(bucket: Bucket, owner: string) {
    this.#bucket = bucket;
    this.#journal = `.sitemapsmith-journal-${owner}`;
  }

  /** Wrong keys or a missing bucket show now, and not after an hour's crawl. */
  async open(): Promise<void> {
    await this.#bucket.check();
  }

  list(): Promise<string[]> {
    return this.#bucket.list();
  }

  read(path: string): Promise<Uint8Array | undefined> {
    return this.#bucket.get(path);
  }

  async stream(path: string): Promise<Chunks | undefined> {
    const bytes = await this.read(path);
    return bytes && Readable.from([bytes]);
  }

  async holds(path: string, content: Content): Promise<boolean> {
    const digest = await this.#bucket.digestOf(path);
    return digest !== undefined && digest === sha256(content());
  }

  async stage(path: string, content: Content): Promise<void> {
    const bytes = bytesOf(content);
    try {
      this.#folder ??= mkdtempSync(join(tmpdir(), "sitemapsmith-s3-"));
      const file = join(this.#folder, String(this.#staged.size));
      this.#staged.set(path, file);
      await writeFile(file, bytes);
    } catch (cause) {
      throw cannot(
        "unwritable",
        `stage ${path} in ${tmpdir()}`,
        cause,
        "Make room there, or set TMPDIR to another folder.",
      );
    }
  }

  async prepare(ours: readonly string[]): Promise<void> {
    if (ours.length === 0) return;
    await this.#bucket.put(this.#journal, Buffer.from(ours.join("\n")), "text/plain; charset=utf-8");
    this.#hasJournal = true;
  }

  async leftovers(): Promise<string[]> {
    const journal = await this.#bucket.get(this.#journal);
    if (journal === undefined) return [];
    this.#hasJournal = true;
    return new TextDecoder().decode(journal).split("\n");
  }

  async commit(order: readonly string[], stale: readonly string[]): Promise<void> {
    for (const path of order) {
      const type = CONTENT_TYPES[extname(path).toLowerCase()] ?? "application/octet-stream";
      await this.#bucket.put(path, await readFile(this.#staged.get(path) ?? ""), type);
    }
    for (const path of stale) await this.#bucket.delete(path);
    if (this.#hasJournal) await this.#bucket.delete(this.#journal);
  }

  async close(): Promise<void> {
    await this.#bucket.close();
    if (this.#folder !== undefined) await rm(this.#folder, { recursive: true, force: true });
  }
}
