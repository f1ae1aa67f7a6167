import { once } from "node:events";
import type { Content } from "../base/content.js";

const OS_BYTE = 9;
const UNIX = 3;
const CHUNK_BYTES = 256 * 1024;
/** Files that agree in so much were compressed in the same way. A smaller one is quickly compressed again. */
const SAMPLE_BYTES = 32 * 1024;

/**
 * Runs on the thread pool. The header holds no time and no system, so the same content gives the same bytes.
 * Compressing is most of a build's work, so it stops early where the `former` file proves to be what it would make.
 */
export async function gzipped(
  content: Content,
  level: number,
  former: () => Promise<Uint8Array | undefined>,
): Promise<Content> {
  const { createGzip } = await import("node:zlib");
  const gzip = createGzip({ level, chunkSize: CHUNK_BYTES });
  const chunks: Buffer[] = [];
  gzip.on("data", (chunk: Buffer) => {
    if (chunks.push(chunk) === 1) chunk.writeUInt8(UNIX, OS_BYTE);
  });
  let isTried = false;
  for (const chunk of content()) {
    await new Promise((written) => gzip.write(chunk, written));
    const start = isTried ? undefined : Buffer.concat(chunks);
    if (!start || start.length < SAMPLE_BYTES) continue;
    isTried = true;
    const file = await former();
    if (file && start.equals(file.subarray(0, start.length)) && (await inflatesTo(file, content))) {
      gzip.destroy();
      return () => [file];
    }
  }
  await once(gzip.end(), "end");
  return () => chunks;
}

/** By digest, since either may be 50 MB. */
async function inflatesTo(file: Uint8Array, content: Content): Promise<boolean> {
  const [{ createHash }, { createGunzip }] = await Promise.all([import("node:crypto"), import("node:zlib")]);
  const [wanted, found] = [createHash("sha256"), createHash("sha256")];
  let size = 0;
  for (const chunk of content()) {
    wanted.update(chunk);
    size += chunk.length;
  }
  // A gzip file ends with the size of its content, and zlib would pass over anything after that.
  if (new DataView(file.buffer, file.byteOffset).getUint32(file.length - 4, true) !== size) return false;
  try {
    for await (const chunk of createGunzip({ chunkSize: CHUNK_BYTES }).end(file)) found.update(chunk);
  } catch {
    return false;
  }
  return wanted.digest().equals(found.digest());
}
