import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import type { SourceKind } from "../options/source-kinds.js";
import { nameOfPath, type OpenedBytes, openFile } from "../read/bytes.js";
import { detectFormat, headText } from "./detect.js";
import type { ListSource, Rows, SourceContext } from "./source.js";
import type { Dialect } from "./table/delimiter.js";
import { chosenColumns } from "./table/names.js";

export type FileKind = Exclude<SourceKind, "folder" | "crawl" | "postgres" | "mysql">;

const HEAD_SIZE = 64 * 1024;

/** Opens a file, or stdin for `-`, with the reader that its bytes call for. */
export async function openListFile(
  path: string,
  from: FileKind | undefined,
  context: SourceContext,
): Promise<{ kind: FileKind } & ListSource> {
  const bytes = await openFile(path, { headSize: HEAD_SIZE });
  try {
    const source = await detectAndOpen(path, from, bytes, context);
    return { ...source, batches: closing(source.batches, bytes) };
  } catch (error) {
    await bytes.close();
    throw error;
  }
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

async function detectAndOpen(
  path: string,
  from: FileKind | undefined,
  bytes: OpenedBytes,
  context: SourceContext,
): Promise<{ kind: FileKind } & ListSource> {
  const name = nameOfPath(path);
  const head = headText(bytes.head, bytes.head.length < HEAD_SIZE);
  if (head.trim() === "" && bytes.head.length < HEAD_SIZE) {
    context.warn({ rule: "empty", message: "The file is empty.", hint: "Check the export that made it.", file: name });
  }
  const format = from ?? detectFormat(bytes.head, head, name);
  if (format !== "lines" && format !== "csv") return { kind: format, ...(await open(format, path, bytes, context)) };
  const dialect = format === "csv" || /[\t,;|]|^"?sep=/i.test(head) ? await dialectOf(head, context) : undefined;
  if (!dialect || (format === "lines" && !isTable(dialect, name, context))) {
    return { kind: "text", ...(await open("text", path, bytes, context)) };
  }
  const { readCsv } = await import("./csv.js");
  return { kind: "csv", name, batches: readCsv(bytes.chunks, dialect, name, context) };
}

async function dialectOf(head: string, context: SourceContext): Promise<Dialect> {
  const { sniffDialect } = await import("./table/delimiter.js");
  return sniffDialect(head, chosenColumns(context.options.column));
}

/** Where the bytes leave a doubt, URLs stay whole. Only a name that promises a table makes that worth a question. */
function isTable({ delimiter, confidence }: Dialect, name: string, context: SourceContext): boolean {
  if (confidence !== "doubtful") return confidence === "sure";
  if (Object.keys(context.options.column ?? {}).length > 0) return true;
  if (!/\.[ct]sv(?:\.gz)?$/i.test(name)) {
    context.note(`Each line of ${name} is read as one URL, ${quote(delimiter)} included. For a table, add --from csv.`);
    return false;
  }
  throw new SitemapError(
    "ambiguous",
    `${name} has no header, and ${quote(delimiter)} could separate its cells or be part of its URLs.`,
    { hint: "Add --from csv if it is a table, or --from text if each line is one URL." },
  );
}

async function open(
  kind: Exclude<FileKind, "csv">,
  path: string,
  bytes: OpenedBytes,
  context: SourceContext,
): Promise<ListSource> {
  const name = nameOfPath(path);
  const { chunks } = bytes;
  switch (kind) {
    case "text":
      return { name, batches: (await import("./text.js")).readText(chunks, name, context) };
    case "jsonl":
      return { name, batches: (await import("./json/lines.js")).readJsonLines(chunks, name, context) };
    case "json":
      return { name, batches: (await import("./json/array.js")).readJsonArray(chunks, name, context) };
    case "xlsx":
      return { name, batches: (await import("./xlsx/workbook.js")).readXlsx(chunks, name, context) };
    case "log":
      return { name, batches: (await import("./log.js")).readLog(chunks, name, context) };
    case "sitemap":
      return (await import("./sitemap.js")).sitemapSource(path, context, chunks);
    case "sqlite": {
      if (path === "-" || bytes.gzipLayers > 0) {
        throw new SitemapError("usage", `${name} holds an SQLite database, which can be read only as a plain file.`, {
          hint: "Unpack or save it, and give its path.",
        });
      }
      await bytes.close();
      const [{ querySource }, { querySqlite }] = await Promise.all([
        import("./database/query.js"),
        import("./database/sqlite.js"),
      ]);
      return querySource(querySqlite, path, name, context);
    }
  }
}
