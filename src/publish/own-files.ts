import { decodePath } from "../base/address.js";
import type { Chunks } from "../base/decode.js";
import { isValidDate } from "../protocol/date.js";
import { unescapeUrl } from "../protocol/escape.js";
import { MAX_BYTES } from "../protocol/limits.js";
import { ADDED_ROW, type FileRole, generatorComment } from "../protocol/own-mark.js";
import { GzipError, type OpenedBytes, openBytes } from "../read/bytes.js";
import { type FoundEntry, foundEntry } from "../read/row.js";
import { type Collection, dateRank, type Layout } from "../sitemap/index.js";
import { blocksOf, type Text } from "../sources/lines.js";
import { Comparison } from "./comparison.js";
import { isInside, type Output } from "./output.js";
import { RecordCursor } from "./record-cursor.js";

const LOCATED = new RegExp(`<loc>(?<!${ADDED_ROW}<loc>)([^<]*)</loc>(?:<lastmod>([^<]*))?`, "g");
/** The comment follows the XML declaration. */
const COMMENT_WITHIN = 200;

/** The files that earlier builds of this sitemap left in the output. Nothing else is ever removed. */
export class OwnFiles {
  readonly #output: Output;
  readonly #layout: Layout;

  constructor(output: Output, layout: Layout) {
    this.#output = output;
    this.#layout = layout;
  }

  /** Whether a file has a name that this sitemap would give it. Text files can carry no comment. */
  #isTextPart(path: string): boolean {
    const name = path.slice(path.lastIndexOf("/") + 1);
    return name.startsWith(this.#layout.stem) && /^(?:-.+)?\.txt(?:\.gz)?$/i.test(name.slice(this.#layout.stem.length));
  }

  /** What `use` makes of a file, if that is there and has our comment for one of these roles. */
  async #ifOurs<T>(
    path: string,
    roles: FileRole[],
    use: (file: OpenedBytes) => T | Promise<T>,
  ): Promise<T | undefined> {
    const chunks = await this.#output.stream(path);
    let file: OpenedBytes | undefined;
    try {
      file = chunks && (await openBytes(chunks, { name: path, maxBytes: MAX_BYTES * 2 }));
      const start = file?.head.subarray(0, COMMENT_WITHIN);
      const isOurs = this.#isTextPart(path) || roles.some((role) => start?.includes(generatorComment(role)));
      return file && isOurs ? await use(file) : undefined;
    } catch (error) {
      // A damaged file must not stop the build that would replace it.
      if (error instanceof GzipError) return undefined;
      throw error;
    } finally {
      await file?.close();
    }
  }

  /** The entry point if it is ours, and the files that it names. */
  async published(): Promise<{ entryPoint: string[]; parts: string[] }> {
    const { indexName, filesUrl } = this.#layout;
    const parts: string[] = [];
    const found = await this.#ifOurs(indexName, ["main"], async (file) => {
      if (!file.head.includes("<sitemapindex")) return true;
      await eachRow(file, indexName, (url) => {
        parts.push(decodePath(url.slice(url.startsWith(filesUrl) ? filesUrl.length : url.lastIndexOf("/") + 1)));
      });
      return true;
    });
    return { entryPoint: found ? [indexName] : [], parts: parts.filter(isInside) };
  }

  /** The newest lastmod in the entry point. An index has that of each of its files. */
  async newest(): Promise<string | undefined> {
    const { indexName } = this.#layout;
    let newest: string | undefined;
    await this.#ifOurs(indexName, ["main"], (file) =>
      eachRow(file, indexName, (_, lastmod) => {
        if (dateRank(lastmod) > dateRank(newest)) newest = lastmod;
      }),
    );
    return newest;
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
      if (await this.#ifOurs(path, known.has(path) ? ["main", "part"] : ["part"], () => true)) stale.push(path);
    }
    return stale.sort();
  }

  /** A gzipped copy of the entry point that another generator left, as MkDocs does. */
  async foreignTwinOf(entryPoint: string): Promise<string | undefined> {
    const twin = `${entryPoint}.gz`;
    if (!(await this.#output.list()).includes(twin)) return undefined;
    return (await this.#ifOurs(twin, ["main"], () => true)) ? undefined : twin;
  }

  /** All that the published files say of each URL. */
  async eachEntry(take: (entry: FoundEntry) => void): Promise<void> {
    const [{ newFile, readFile }, { entryPoint, parts }] = await Promise.all([
      import("../read/file.js"),
      this.published(),
    ]);
    for (const name of parts.length > 0 ? parts : entryPoint) {
      await this.#ifOurs(name, ["main", "part"], async (file) => {
        for await (const { rows } of readFile(newFile({ name }), file)) for (const row of rows) take(foundEntry(row));
      });
    }
  }

  /** For a build without a state: its entries against those of our files, if there are any. */
  async compare(entries: Collection): Promise<Comparison | undefined> {
    const { entryPoint, parts } = await this.published();
    const comparison = new Comparison();
    const cursor = new RecordCursor(entries.spool);
    const keepSame = (id: number): true => {
      if (!comparison.has(id)) comparison.keep(id, false);
      return true;
    };
    for (const path of parts.length > 0 ? parts : entryPoint) {
      const hasDates = !this.#isTextPart(path);
      const hold = (loc: string, lastmod: string | undefined): void => {
        const id = entries.idOf(loc);
        if (id < 0) comparison.lose(loc);
        if (id < 0 || comparison.has(id)) return;
        const rank = lastmod !== undefined && isValidDate(lastmod) ? dateRank(lastmod) : 0;
        comparison.keep(id, hasDates && rank !== entries.lastmods.rankOf(id));
        cursor.next = id + 1;
      };
      await this.#ifOurs(path, ["main", "part"], ({ chunks }) =>
        eachRow({ chunks: cursor.unmatched(chunks, keepSame) }, path, hold),
      );
    }
    return comparison.kept + comparison.removed > 0 ? comparison : undefined;
  }
}

/** Piece for piece, where a decoder would hold a short one back. Only the URLs and dates count, and they are ASCII. */
async function* piecesOf(chunks: Chunks): Text {
  for await (const bytes of chunks) yield Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

/** Our own files have an entry on each line, which spares loading the XML reader. */
async function eachRow(
  file: Pick<OpenedBytes, "chunks">,
  path: string,
  take: (loc: string, lastmod?: string) => void,
): Promise<void> {
  const isText = /\.txt(?:\.gz)?$/i.test(path);
  for await (const { text } of blocksOf(piecesOf(file.chunks), path)) {
    if (isText) for (const loc of text.match(/\S+/g) ?? []) take(loc);
    else for (const [, loc = "", lastmod] of text.matchAll(LOCATED)) take(unescapeUrl(loc), lastmod);
  }
}
