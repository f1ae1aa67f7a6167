import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Chunks } from "../base/decode.js";
import { cannot, SitemapError, systemCode } from "../base/error.js";
import { formatBytes } from "../base/wording.js";

/** The start of some bytes, and all of them, that start included. Iterate `chunks` once, or call `close`. */
interface Peeked {
  head: Buffer;
  chunks: Chunks;
  close(): Promise<void>;
}

export interface OpenedBytes extends Peeked {
  /** How many times the bytes had been gzipped. `head` and `chunks` are inflated. */
  gzipLayers: number;
}

/** A file's bytes as they are stored, or else as `openBytes` gave them. */
export type StoredBytes = Pick<OpenedBytes, "chunks"> & Partial<Pick<OpenedBytes, "gzipLayers">>;

export interface OpenOptions {
  /** For messages. */
  name: string;
  /** Reading past this many bytes, once inflated, fails with the code `limit`. Default: no limit. */
  maxBytes?: number;
  /** Default: 64 KB. The head is shorter only when the whole is. */
  headSize?: number;
}

/** Gzip data that is cut or corrupt. It is thrown after all that could be inflated. */
export class GzipError extends SitemapError {}

const HEAD_SIZE = 64 * 1024;
/** Each chunk has a fixed cost. The text of a larger one would be too long for V8 to collect cheaply. */
const CHUNK_SIZE = 120 * 1024;
/** How many chunks are read before signals, timers and threads are heard. */
const CHUNKS_PER_TURN = 4;
/** Deflate packs at most about 1,000 to 1, so this bounds what one step can hold in memory. */
const GZIP_STEP = 8 * 1024;
/** A server may gzip a `.gz` file again. */
const MAX_GZIP_LAYERS = 2;

/** The bytes of a local file as they are stored, or of stdin for `-`. */
export async function* fileChunks(path: string): AsyncGenerator<Uint8Array> {
  try {
    if (path === "-") yield* process.stdin;
    // A pipe may keep us waiting.
    else yield* statSync(path).isFile() ? storedChunks(path) : createReadStream(path);
  } catch (cause) {
    throw cannot("unreadable", `read ${nameOfPath(path)}`, cause);
  }
}

/**
 * A stream, with its trips to the thread pool, costs several times as much as the reading itself. With `isFleeting`,
 * each chunk overwrites the last, which leaves no garbage.
 */
export async function* storedChunks(path: string, isFleeting = false): Chunks {
  const shared = isFleeting ? Buffer.allocUnsafeSlow(CHUNK_SIZE) : undefined;
  const file = openSync(path, "r");
  try {
    for (let count = 1; ; count++) {
      const chunk = shared ?? Buffer.allocUnsafeSlow(CHUNK_SIZE);
      const size = readSync(file, chunk);
      if (size === 0) return;
      yield chunk.subarray(0, size);
      if (count % CHUNKS_PER_TURN === 0) await nextTurn();
    }
  } finally {
    closeSync(file);
  }
}

export function nameOfPath(path: string): string {
  return path === "-" ? "stdin" : path;
}

/** Opens a local file, or stdin for `-`, and inflates it if its bytes are gzip, whatever its name. */
export function openFile(path: string, options: Partial<OpenOptions> = {}): Promise<OpenedBytes> {
  return openBytes(fileChunks(path), { ...options, name: options.name ?? nameOfPath(path) });
}

export async function openBytes(
  source: Chunks,
  { name, maxBytes, headSize = HEAD_SIZE }: OpenOptions,
): Promise<OpenedBytes> {
  let peeked = await peek(source, headSize);
  let gzipLayers = 0;
  for (; gzipLayers < MAX_GZIP_LAYERS && peeked.head[0] === 0x1f && peeked.head[1] === 0x8b; gzipLayers++) {
    peeked = await peek(gunzip(peeked.chunks, name), headSize);
  }
  const chunks = maxBytes === undefined ? peeked.chunks : limited(peeked.chunks, maxBytes, name);
  return { ...peeked, chunks, gzipLayers };
}

/** Looks at the first `size` bytes. A failure after the first byte is thrown by `chunks`, in its turn. */
async function peek(source: Chunks, size: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  let length = 0;
  let failure: { error: unknown } | undefined;
  try {
    while (length < size) {
      const next = await iterator.next();
      if (next.done) break;
      taken.push(next.value);
      length += next.value.length;
    }
  } catch (error) {
    if (length === 0) throw error;
    failure = { error };
  }
  const close = async (): Promise<void> => void (await iterator.return?.());
  async function* replay(): AsyncGenerator<Uint8Array> {
    try {
      yield* taken.splice(0);
      if (failure) throw failure.error;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await close();
    }
  }
  return { head: Buffer.concat(taken, Math.min(length, size)), chunks: replay(), close };
}

/** Passes on the first `maxBytes`, and fails if there are more. */
export async function* limited(source: Chunks, maxBytes: number, name: string): AsyncGenerator<Uint8Array> {
  let room = maxBytes;
  for await (const chunk of source) {
    if (chunk.length > room) {
      yield chunk.subarray(0, room);
      throw new SitemapError(
        "limit",
        `${name} holds more than ${formatBytes(maxBytes)}, which is the most that is read.`,
        {
          hint: "Split it into smaller files.",
        },
      );
    }
    room -= chunk.length;
    yield chunk;
  }
}

/** Driven by hand, because a zlib stream that fails throws away the output that it still holds. */
async function* gunzip(source: Chunks, name: string): AsyncGenerator<Uint8Array> {
  const { createGunzip } = await import("node:zlib");
  const inflater = createGunzip({ chunkSize: CHUNK_SIZE });
  const output: Uint8Array[] = [];
  let failure: Error | undefined;
  let ended = false;
  let wake = (): void => {};
  inflater.on("data", (chunk: Uint8Array) => output.push(chunk));
  inflater.on("error", (error) => {
    failure = error;
    wake();
  });
  inflater.on("end", () => {
    ended = true;
    wake();
  });
  const step = (input?: Uint8Array): Promise<void> =>
    new Promise((resolve) => {
      wake = resolve;
      if (failure || ended) resolve();
      else if (input) inflater.write(input, () => resolve());
      else inflater.end();
    });
  try {
    for await (const chunk of source) {
      for (let at = 0; at < chunk.length; at += GZIP_STEP) {
        await step(chunk.subarray(at, at + GZIP_STEP));
        yield* output.splice(0);
      }
      if (failure || ended) break;
    }
    await step();
    yield* output.splice(0);
  } finally {
    inflater.destroy();
  }
  if (!failure) return;
  const fault = systemCode(failure) === "Z_BUF_ERROR" ? "is cut short" : `is damaged (${failure.message})`;
  throw new GzipError("unreadable", `The gzip data of ${name} ${fault}.`, {
    hint: "Compress it again from the original, and transfer it as binary data.",
    cause: failure,
  });
}
