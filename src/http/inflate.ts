import { pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from "node:zlib";

const OPTIONS = { chunkSize: 64 * 1024 };
/** A proxy that compresses twice is a known mistake. More layers than this are left as they are. */
const MAX_LAYERS = 3;

/** The codings of a `Content-Encoding` header that we can undo, outermost first. */
export function codingsOf(contentEncoding: readonly string[]): string[] {
  if (contentEncoding.length === 0) return [];
  const codings =
    contentEncoding
      .join()
      .toLowerCase()
      .match(/\b(?:gzip|deflate|br)\b/g) ?? [];
  return codings.reverse().slice(0, MAX_LAYERS);
}

function decoderFor(coding: string, firstByte: number): Transform | undefined {
  if (coding === "br") return createBrotliDecompress(OPTIONS);
  // Servers label plain bodies as gzip, and send deflate without its zlib header.
  if (coding === "gzip") return firstByte === 0x1f ? createGunzip(OPTIONS) : undefined;
  return (firstByte & 0x0f) === 8 ? createInflate(OPTIONS) : createInflateRaw(OPTIONS);
}

/** Undoes one coding, no faster than the result is read. */
export async function* inflate(chunks: AsyncGenerator<Buffer>, coding: string): AsyncGenerator<Buffer> {
  const first = await chunks.next();
  if (first.done) return;
  const all = (async function* (): AsyncGenerator<Buffer> {
    yield first.value;
    yield* chunks;
  })();
  const decoder = decoderFor(coding, first.value[0] ?? 0);
  // A failure anywhere in the pipeline destroys the decoder, and so reaches the reader.
  yield* decoder ? pipeline(Readable.from(all, { objectMode: false }), decoder, () => {}) : all;
}
