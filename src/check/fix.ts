import { randomUUID } from "node:crypto";
import { open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { Decoder } from "../base/decode.js";
import { cannot } from "../base/error.js";
import type { Log } from "../findings/log.js";
import { openFile } from "../read/bytes.js";
import { MAX_INFLATED_BYTES } from "../read/file.js";
import { type Repairs, repairText } from "./repair.js";

/** Repairs a file in place, under the rules that are on. Gives the repairs, or the reason why it made none. */
export async function fixFile(path: string, log: Log): Promise<Repairs | string> {
  let bytes: Buffer;
  let gzipLayers: number;
  try {
    if (!(await stat(path)).isFile()) return "it is not a regular file";
    const opened = await openFile(path, { maxBytes: MAX_INFLATED_BYTES });
    gzipLayers = opened.gzipLayers;
    bytes = await buffer(opened.chunks);
  } catch {
    // The check that follows meets the same failure, and names it.
    return "it cannot be read whole";
  }
  const decoder = new Decoder();
  const original = decoder.end(bytes);
  const repairs: Repairs = new Map();
  const isForeign = decoder.foreignAt !== undefined;
  if (isForeign && !log.isOn("encoding")) return "it is not UTF-8, and the encoding rule is off";
  if (isForeign && original.includes("\ufffd")) return `some of its bytes are not valid ${decoder.encoding}`;
  if (isForeign) repairs.set("encoding", 1);
  if (gzipLayers > 1 && log.isOn("compression")) repairs.set("compression", 1);
  const outcome = repairText(original, (rule) => log.isOn(rule), repairs);
  if ("refusal" in outcome) return outcome.refusal;
  if (repairs.size === 0) return repairs;
  const content = Buffer.from((decoder.bom && !decoder.encoding.startsWith("utf-16") ? "\ufeff" : "") + outcome.text);
  await replaceFile(path, gzipLayers > 0 ? await promisify(gzip)(content) : content);
  return repairs;
}

/**
 * A reader sees the old file or the new one, never half of one. Links and permissions stay. write-file-atomic would put
 * a cut file in its place when the disk fills, since it takes a short write for a whole one.
 */
async function replaceFile(path: string, content: Uint8Array): Promise<void> {
  const real = await realpath(path);
  const temporary = join(dirname(real), `.${basename(real)}.${randomUUID()}.tmp`);
  try {
    const { mode, uid, gid } = await stat(real);
    const handle = await open(temporary, "wx");
    try {
      await handle.writeFile(content);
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
