import { randomUUID } from "node:crypto";
import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { Decoder } from "../base/decode.js";
import { cannot } from "../base/error.js";
import type { Log } from "../findings/log.js";
import { openFile } from "../read/bytes.js";
import { MAX_INFLATED_BYTES } from "../read/file.js";
import { PackedText, type Repairs } from "./edits.js";
import { repairText } from "./repair.js";

interface Original {
  text: PackedText;
  gzipLayers: number;
  /** The byte order mark of UTF-8, if the file has it. */
  mark: string;
  hasLostBytes: boolean;
}

/** Repairs a file in place, under the rules that are on. Gives the repairs, or the reason why it made none. */
export async function fixFile(path: string, log: Log, encoding?: string): Promise<Repairs | string> {
  const decoder = new Decoder(encoding);
  // The check that follows meets the same failure, and names it.
  const original = await readOriginal(path, decoder).catch(() => "it cannot be read whole");
  if (typeof original === "string") return original;
  const { text, gzipLayers, mark, hasLostBytes } = original;
  const { foreign } = decoder;
  if (foreign?.isAssumed)
    return "it is not UTF-8, and a wrong guess would garble it. Name its encoding with --encoding";
  if (foreign && !log.isOn("encoding")) return "it is not UTF-8, and the encoding rule is off";
  if (foreign && hasLostBytes) return `some of its bytes are not valid ${foreign.encoding}`;
  const repairs: Repairs = new Map();
  if (foreign) repairs.set("encoding", 1);
  if (gzipLayers > 1 && log.isOn("compression")) repairs.set("compression", 1);
  const outcome = repairText(text, (rule) => log.isOn(rule), repairs);
  if ("refusal" in outcome) return outcome.refusal;
  if (repairs.size === 0) return repairs;
  const content = Readable.from(marked(mark, outcome.text));
  await replaceFile(path, gzipLayers > 0 ? content.pipe(createGzip()) : content);
  return repairs;
}

async function readOriginal(path: string, decoder: Decoder): Promise<Original | string> {
  if (!(await stat(path)).isFile()) return "it is not a regular file";
  const { head, chunks, gzipLayers } = await openFile(path, { maxBytes: MAX_INFLATED_BYTES });
  const text = new PackedText();
  let hasLostBytes = false;
  const take = (piece: string): void => {
    hasLostBytes ||= piece.includes("\ufffd");
    text.append(piece);
  };
  for await (const chunk of chunks) take(await decoder.write(chunk));
  take(await decoder.end());
  return { text, gzipLayers, hasLostBytes, mark: head.toString("utf8", 0, 3) === "\ufeff" ? "\ufeff" : "" };
}

function* marked(mark: string, text: PackedText): Generator<string> {
  yield mark;
  yield* text;
}

/**
 * A reader sees the old file or the new one, never half of one. Links and permissions stay. write-file-atomic would put
 * a cut file in its place when the disk fills, since it takes a short write for a whole one.
 */
async function replaceFile(path: string, content: Readable): Promise<void> {
  const real = await realpath(path);
  const temporary = join(dirname(real), `.${basename(real)}.${randomUUID()}.tmp`);
  try {
    const { mode, uid, gid } = await stat(real);
    const handle = await open(temporary, "wx");
    try {
      await writeFile(handle, content);
      // Only root may give a file away, and nobody else needs to.
      await handle.chown(uid, gid).catch(() => {});
      await handle.chmod(mode);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, real);
  } catch (cause) {
    await rm(temporary, { force: true });
    throw cannot("unwritable", `repair ${path}`, cause, "The file is unchanged. Its folder must be writable.");
  }
}
