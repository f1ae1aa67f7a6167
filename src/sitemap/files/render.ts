import type { Run } from "../../base/spool.js";
import type { Collection } from "../collection.js";
import { indexXml, URLSET_END, urlsetStart } from "../xml/document.js";
import { ENTRY_END, EXTENSIONS } from "../xml/entry-xml.js";
import type { Plan } from "./plan.js";
import type { PlannedFile } from "./planned-file.js";

/** A file's bytes. It can be called again, and each chunk is valid only until the next is taken. */
export type Content = () => Iterable<Uint8Array>;

const encoder = new TextEncoder();

export function textContent(text: string): Content {
  return () => [encoder.encode(text)];
}

/** The whole of a content in one array of its own. */
export function bytesOf(content: Content): Uint8Array<ArrayBuffer> {
  const chunks = Array.from(content(), (chunk) => new Uint8Array(chunk));
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

export function fileContent(entries: Collection, file: PlannedFile, { indexed }: Pick<Plan, "indexed">): Content {
  const { format, document } = entries.layout;
  return function* chunks(): Generator<Uint8Array> {
    if (format === "xml") yield encoder.encode(urlsetStart(file.extensions, indexed ? "part" : "main", document));
    const runs = entries.spool.read(file.ids);
    if (file.extensions & EXTENSIONS.xhtml) yield* withLinks(entries, file.ids, runs);
    else for (const run of runs) yield run.bytes;
    if (format === "xml") yield encoder.encode(URLSET_END);
  };
}

const LINKED_CHUNK_BYTES = 256 * 1024;

/** Puts each entry's hreflang links in front of its closing tag. */
function* withLinks(entries: Collection, ids: Uint32Array, runs: Iterable<Run>): Generator<Uint8Array> {
  const { spool, translations } = entries;
  let buffer = new Uint8Array(LINKED_CHUNK_BYTES);
  let size = 0;
  // Neighbours are often of one cluster, and then share the bytes of their ending.
  let [cluster, endingAt] = [-1, 0];
  for (const { bytes, from, to } of runs) {
    for (let index = from, start = 0; index < to; index++) {
      const id = ids[index] ?? 0;
      const needed = entries.bytesOf(id);
      if (size + needed > buffer.length) {
        yield buffer.subarray(0, size);
        [size, cluster] = [0, -1];
        if (needed > buffer.length) buffer = new Uint8Array(needed);
      }
      const open = spool.bytesOf(id) - ENTRY_END.length;
      buffer.set(bytes.subarray(start, start + open), size);
      if (cluster === translations.clusterOf(id)) {
        buffer.copyWithin(size + open, endingAt, endingAt + needed - open);
      } else {
        cluster = translations.clusterOf(id);
        endingAt = size + open;
        encoder.encodeInto(translations.xmlOf(id) + ENTRY_END, buffer.subarray(endingAt, size + needed));
      }
      size += needed;
      start += open + ENTRY_END.length;
    }
  }
  yield buffer.subarray(0, size);
}

export function indexContent(entries: Collection, { files }: Plan): Content {
  const { layout } = entries;
  const rows = files.map((file) => ({ loc: layout.urlOf(file.path), lastmod: newestLastmod(entries, file) }));
  return textContent(indexXml(rows, layout.document));
}

/** As its entry wrote it. Text files have none. */
function newestLastmod({ dates, spool }: Collection, { ids }: PlannedFile): string | undefined {
  const newest = ids.reduce((best, id) => (dates.get(id) > dates.get(best) ? id : best));
  return /<lastmod>(.*?)</.exec(spool.textOf(newest))?.[1];
}
