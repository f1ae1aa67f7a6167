/** The values of `--from`. The compiler asks for a reader of each in sources/kinds.ts. */
export const SOURCE_KINDS = [
  "folder",
  "crawl",
  "sitemap",
  "text",
  "json",
  "jsonl",
  "csv",
  "xlsx",
  "log",
  "sqlite",
  "postgres",
  "mysql",
] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];
