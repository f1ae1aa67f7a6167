import { gunzipSync } from "node:zlib";
import { isValidDate } from "../protocol/date.js";
import { MAX_BYTES } from "../protocol/limits.js";
import { decodePath } from "../protocol/url.js";
import { generatorComment, type Role } from "../write/document.js";
import { type Collection, dateRank } from "./collection.js";
import { Comparison } from "./comparison.js";
import type { Layout } from "./layout.js";
import type { Output } from "./output.js";
import { isInside } from "./state-format.js";

const LOCATED = /<loc>([^<]*)<\/loc>(?:<lastmod>([^<]*))?/g;
const WINDOW_BYTES = 64 * 1024;

const unescaped = (loc: string): string =>
  loc.includes("&") ? loc.replaceAll("&apos;", "'").replaceAll("&amp;", "&") : loc;

/** The files that earlier builds of this sitemap left in the output. Nothing else is ever removed. */
export class OwnFiles {
  readonly #output: Output;
  readonly #layout: Layout;

  constructor(output: Output, layout: Layout) {
    this.#output = output;
    this.#layout = layout;
  }

  async #read(path: string): Promise<Buffer | undefined> {
    const bytes = await this.#output.read(path);
    if (!bytes) return undefined;
    if (!path.endsWith(".gz")) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    try {
      return gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
    } catch {
      // Whatever it is, we did not write it so.
      return undefined;
    }
  }

  async #readOurs(path: string, ...roles: Role[]): Promise<Buffer | undefined> {
    const bytes = await this.#read(path);
    return roles.some((role) => bytes?.subarray(0, 200).includes(generatorComment(role))) ? bytes : undefined;
  }

  /** Whether a file has a name that this sitemap would give it. Text files can carry no comment. */
  #isTextPart(path: string): boolean {
    const name = path.slice(path.lastIndexOf("/") + 1);
    return name.startsWith(this.#layout.stem) && /^(?:-.+)?\.txt(?:\.gz)?$/i.test(name.slice(this.#layout.stem.length));
  }

  /** The entry point if it is ours, and the files that it names. */
  async published(): Promise<{ entryPoint: string[]; parts: string[] }> {
    const { indexName, filesUrl } = this.#layout;
    const bytes = await this.#readOurs(indexName, "main");
    if (!bytes?.subarray(0, 4096).includes("<sitemapindex")) return { entryPoint: bytes ? [indexName] : [], parts: [] };
    const parts = [...bytes.toString("latin1").matchAll(LOCATED)].map(([, loc = ""]) => {
      const url = unescaped(loc);
      return decodePath(url.slice(url.startsWith(filesUrl) ? filesUrl.length : url.lastIndexOf("/") + 1));
    });
    return { entryPoint: [indexName], parts: parts.filter(isInside) };
  }

  /** Those of our files that `current` does not hold. `recorded` are the files of the last state. */
  async stale(current: readonly string[], recorded: readonly string[]): Promise<string[]> {
    const { stem } = this.#layout;
    const { entryPoint, parts } = await this.published();
    const known = new Set([...recorded, ...(await this.#output.leftovers()), ...entryPoint, ...parts]);
    const numbered = (await this.#output.list()).filter(
      (name) => name.startsWith(stem) && /^(?:-news)?-\d+\.xml(?:\.gz)?$/.test(name.slice(stem.length)),
    );
    // Where letter case does not count, removing `IT/sitemap.xml` would remove the new `it/sitemap.xml`.
    const staying = new Set(current.map((path) => path.toLowerCase()));
    const stale: string[] = [];
    for (const path of new Set([...known, ...numbered])) {
      if (staying.has(path.toLowerCase()) || !isInside(path)) continue;
      // Another sitemap's entry point may have a name like one of our parts.
      const roles: Role[] = known.has(path) ? ["main", "part"] : ["part"];
      if (await (this.#isTextPart(path) ? this.#output.read(path) : this.#readOurs(path, ...roles))) stale.push(path);
    }
    return stale.sort();
  }

  /** For a build without a state: its entries against those of our files, if there are any. */
  async compare(entries: Collection): Promise<Comparison | undefined> {
    const { entryPoint, parts } = await this.published();
    const comparison = new Comparison();
    const seen = new Uint8Array(entries.size);
    function hold(loc: string, rank: number | undefined): void {
      const id = entries.idOf(loc);
      if (id < 0) comparison.lose(loc);
      if (id < 0 || seen[id]) return;
      seen[id] = 1;
      comparison.kept++;
      if (rank !== undefined && rank !== entries.dates.get(id)) comparison.changed++;
    }
    for (const path of parts.length > 0 ? parts : entryPoint) {
      const isText = this.#isTextPart(path);
      for (const text of wholeLines(await (isText ? this.#read(path) : this.#readOurs(path, "main", "part")))) {
        if (isText) for (const loc of text.match(/\S+/g) ?? []) hold(loc, undefined);
        else
          for (const [, loc = "", date] of text.matchAll(LOCATED))
            hold(unescaped(loc), date && isValidDate(date) ? dateRank(date) : 0);
      }
    }
    return comparison.kept + comparison.removed > 0 ? comparison : undefined;
  }
}

/** In small pieces, since a 50 MB string would be slow to collect. */
function* wholeLines(bytes: Buffer = Buffer.alloc(0)): Generator<string> {
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(10, start + WINDOW_BYTES) + 1 || bytes.length;
    yield bytes.toString("latin1", start, end);
    start = end;
  }
}
