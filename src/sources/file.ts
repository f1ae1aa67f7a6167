import { statSync } from "node:fs";
import { Decoder } from "../base/decode.js";
import { isRecord } from "../base/json.js";
import { nameOfPath, type OpenedBytes, openFile } from "../read/bytes.js";
import { assumedEncoding, BEYOND_ASCII } from "../read/encoding.js";
import { detectFormat, headText } from "./detect.js";
import { FILE_READERS, type FileReader, READERS } from "./kinds.js";
import { textOf } from "./lines.js";
import { SharedBlocks } from "./shared-blocks.js";
import type { ListFile, ListSource, Rows, SourceContext } from "./source.js";

const HEAD_SIZE = 64 * 1024;

/** Opens a file, or stdin for `-`, and reads its head. */
export async function peekListFile(path: string, { options }: SourceContext): Promise<ListFile> {
  const bytes = await openFile(path, { headSize: HEAD_SIZE });
  const decoder = new Decoder(options.encoding);
  const head = await headText(bytes.head, bytes.head.length < HEAD_SIZE, options.encoding);
  const name = nameOfPath(path);
  const blocks = new SharedBlocks(bytes.chunks, decoder, name, path === "-" ? 0 : statSync(path).size);
  return { path, name, bytes, head, decoder, text: textOf(bytes.chunks, decoder), blocks };
}

/** Reads a file with this reader, or else the one that its bytes call for. */
export async function listSourceOf(file: ListFile, context: SourceContext, reader?: FileReader): Promise<ListSource> {
  const { bytes, decoder } = file;
  try {
    if (bytes.head.length < HEAD_SIZE && file.head.trim() === "") {
      const hint = "Check the export that made it.";
      context.warn({ rule: "empty", message: "The file is empty.", hint, file: file.name });
    }
    const source = await (reader?.open ?? detectAndOpen)(file, context);
    return { ...source, batches: closing(warningOfAssumed(source, decoder, context), bytes) };
  } catch (error) {
    await bytes.close();
    throw error;
  }
}

/** An assumed encoding is shown by the first URL that depends on it, which may come long after the first such byte. */
async function* warningOfAssumed(
  { name, batches }: ListSource,
  decoder: Decoder,
  { warn }: SourceContext,
): AsyncGenerator<Rows> {
  let isShown = false;
  for await (const batch of batches) {
    const urls: (string | undefined)[] = decoder.foreign?.isAssumed && !isShown ? batch.rows.map(urlBeyondAscii) : [];
    const at = urls.findIndex((url) => url !== undefined);
    if (at >= 0) warn({ ...assumedEncoding(urls[at]), file: name, line: batch.lines?.[at] });
    isShown ||= at >= 0;
    yield batch;
  }
  if (decoder.foreign?.isAssumed && !isShown) warn({ ...assumedEncoding(undefined), file: name });
}

function urlBeyondAscii(row: unknown): string | undefined {
  const urls = isRecord(row) ? [row.loc, row.url, row.images].flat() : [row];
  return urls.find((url): url is string => typeof url === "string" && BEYOND_ASCII.test(url));
}

/** A generator that was never started runs no `finally`, so a build that fails early would leave the file open. */
function closing(batches: AsyncIterable<Rows>, bytes: OpenedBytes): AsyncIterable<Rows> {
  const iterator = batches[Symbol.asyncIterator]();
  const finish = async (): Promise<IteratorResult<Rows>> => {
    await iterator.return?.();
    await bytes.close();
    return { done: true, value: undefined };
  };
  return { [Symbol.asyncIterator]: () => ({ next: () => iterator.next(), return: finish }) };
}

async function detectAndOpen(file: ListFile, context: SourceContext): Promise<ListSource> {
  const start = file.bytes.head.toString("latin1");
  const signed = FILE_READERS.find(({ signature }) => signature?.test(start));
  if (signed) return signed.open(file, context);
  const kind = detectFormat(file);
  const mayBeTable = kind === "text" && /[\t,;|]|^"?sep=/i.test(file.head);
  const table = mayBeTable ? (await import("./csv.js")).csvSourceIfTable(file, context) : undefined;
  return table ?? READERS[kind].open(file, context);
}
