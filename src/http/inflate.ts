import { pipeline, Readable, type Transform } from "node:stream";
import {
  brotliDecompressSync,
  createBrotliDecompress,
  createGunzip,
  createInflate,
  createInflateRaw,
  gunzipSync,
} from "node:zlib";

const OPTIONS = { chunkSize: 64 * 1024 };
/** A proxy that compresses twice is a known mistake. More layers than this are left as they are. */
const MAX_LAYERS = 3;
/** More would hold up the other requests. */
const MAX_BYTES_AT_ONCE = 2 * 1024 * 1024;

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

/** A whole body in one of the usual codings. Undefined if it is too large, damaged or unusual: `inflate` deals with those. */
export function inflateAtOnce(bytes: Buffer, codings: readonly string[], maxBytes: number): Buffer | undefined {
  if (codings.length === 0) return bytes.length <= maxBytes ? bytes : undefined;
  if (codings.length > 1 || codings[0] === "deflate") return undefined;
  try {
    const maxOutputLength = Math.min(maxBytes, MAX_BYTES_AT_ONCE);
    return (codings[0] === "br" ? brotliDecompressSync : gunzipSync)(bytes, { maxOutputLength });
  } catch {
    return undefined;
  }
}
