import { type Content, textContent } from "../../base/content.js";
import type { Run } from "../../base/spool.js";
import type { Collection } from "../collection.js";
import { indexXml, URLSET_END, urlsetStart } from "../xml/document.js";
import { ENTRY_END, EXTENSIONS } from "../xml/entry-xml.js";
import type { Plan } from "./plan.js";
import type { SitemapFile } from "./sitemap-file.js";

const encoder = new TextEncoder();

export function fileContent(entries: Collection, file: SitemapFile, { indexed }: Pick<Plan, "indexed">): Content {
  const { format, document } = entries.layout;
  return function* chunks(): Generator<Uint8Array> {
    if (format === "xml") yield encoder.encode(urlsetStart(file.extensions, indexed ? "part" : "main", document));
    const runs = entries.spool.read(file.ids.values);
    if (file.extensions & EXTENSIONS.xhtml) yield* withLinks(entries, file.ids.values, runs);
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

export function indexContent(entries: Collection, { files, added }: Plan): Content {
  const { layout, lastmods } = entries;
  // A text file shows no dates, so its index has none either.
  const dateOf = ({ ids }: SitemapFile): string | undefined =>
    layout.format === "xml" ? lastmods.newest(ids.values) : undefined;
  return textContent(
    indexXml(
      files.map((file) => ({ loc: layout.urlOf(file.path), lastmod: dateOf(file) })),
      layout.document,
      added,
    ),
  );
}
