import type { SourceKind } from "../options/source-kinds.js";
import type { QueryRunner } from "./database/query.js";
import type { Text } from "./lines.js";
import type { ListFile, ListSource, Rows, SourceContext } from "./source.js";

export interface FileReader {
  /** What only this kind has in its first bytes, read as Latin-1. Kinds that look alike are told apart in detect.ts. */
  signature?: RegExp;
  open(file: ListFile, context: SourceContext): Promise<ListSource>;
}

interface ServerReader {
  schemes: string[];
  load(): Promise<QueryRunner>;
}

type StreamReader = (text: Text, name: string, context: SourceContext) => AsyncIterable<Rows>;

function streamed(load: () => Promise<StreamReader>): FileReader["open"] {
  return async ({ text, name }, context) => ({ name, batches: (await load())(text, name, context) });
}

function shared(
  load: () => Promise<(file: ListFile, context: SourceContext) => AsyncIterable<Rows>>,
): FileReader["open"] {
  return async (file, context) => ({ name: file.name, batches: (await load())(file, context), blocks: file.blocks });
}

/** How each kind of list is recognised and read. A reader loads only when it is used. */
export const READERS = {
  text: { open: shared(async () => (await import("./text.js")).readText) },
  json: { open: streamed(async () => (await import("./json/array.js")).readJsonArray) },
  jsonl: { open: shared(async () => (await import("./json/lines.js")).readJsonLines) },
  log: { open: streamed(async () => (await import("./log.js")).readLog) },
  csv: { open: async (file, context) => (await import("./csv.js")).csvSource(file, context) },
  sitemap: {
    open: async ({ path, bytes }, context) => (await import("./sitemap.js")).sitemapSource(path, context, bytes),
  },
  xlsx: {
    // biome-ignore lint/suspicious/noControlCharactersInRegex: that of a zip archive
    signature: /^PK\x03\x04/,
    open: async (file, context) => (await import("./xlsx/workbook.js")).xlsxSource(file, context),
  },
  sqlite: {
    signature: /^SQLite format 3\0/,
    open: async (file, context) => (await import("./database/sqlite.js")).sqliteSource(file, context),
  },
  postgres: {
    schemes: ["postgres", "postgresql"],
    load: async () => (await import("./database/postgres.js")).queryPostgres,
  },
  mysql: { schemes: ["mysql", "mariadb"], load: async () => (await import("./database/mysql.js")).queryMysql },
} satisfies Record<Exclude<SourceKind, "folder" | "crawl">, FileReader | ServerReader>;

const ALL = Object.entries<FileReader | ServerReader>(READERS).map(([kind, reader]) => ({ kind, ...reader }));

export const FILE_READERS = ALL.filter((reader) => "open" in reader);
export const SERVER_READERS = ALL.filter((reader) => "schemes" in reader);
