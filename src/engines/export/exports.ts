import { readdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { cannot, SitemapError } from "../../base/error.js";
import { isFolder } from "../../base/files.js";
import { groupBy } from "../../base/groups.js";
import { quote } from "../../base/wording.js";
import { CSV_FILE, readSheets } from "../../sources/sheets.js";
import { type CrawledPage, type PageTraffic, recognise, type Table } from "./tables.js";
import { meansIndexed } from "./words.js";

/** Search Console exports no more rows than this. */
export const EXPORT_ROWS = 1000;

/** A download is named for its property, report and day, in English whatever the interface's language. */
const DOWNLOAD_NAME = /\.[^.]+?-([A-Z][A-Za-z-]+)-(\d{4}-\d\d-\d\d)[^.]*(?:\.\w+)?$/;
/** Not a hidden file, nor the lock that Excel keeps beside an open workbook. */
const PACKED_FILE = /^[^.~].*\.(?:zip|xlsx)$/i;
const WHICH_ONE =
  'In Search Console, open Indexing > Pages, click a reason under "Why pages aren\'t indexed" or "View data about indexed pages", and export that page. For clicks, export Performance.';
const WHOLE_DOWNLOAD = "Give the zip as it was downloaded, or unpack each zip into a folder of its own.";

/** One download from Search Console. */
export type SearchExport = {
  name: string;
  /** The lines whose row has no URL. */
  strays: number[];
} & (
  | { kind: "performance"; pages: PageTraffic[]; from?: string; to?: string }
  | { kind: "indexing"; pages: CrawledPage[]; indexed: boolean; reason?: string; date?: string }
);

/** The tables that were downloaded together, as far as that can be told. */
interface Download {
  /** The zip, workbook or folder. */
  path: string;
  given: Table[];
  /** With the other CSV files of the folder. */
  all: Table[];
}

/** Reads zips, workbooks, folders and CSV files. Anything that might be misread is refused. */
export async function readExports(paths: readonly string[], encoding?: string): Promise<SearchExport[]> {
  const downloads: Download[] = [];
  const loose: Table[] = [];
  for (const path of paths) {
    for (const file of isFolder(path) ? await exportFilesOf(path) : [path]) {
      const { sheets, packed } = await readSheets(file, encoding);
      const tables = sheets.map(recognise);
      if (packed) downloads.push({ path: file, given: tables, all: tables });
      else loose.push(...tables);
    }
  }
  for (const [path, given] of groupBy(loose, ({ name }) => dirname(name))) {
    const needsMore = given.some(({ kind }) => kind === "crawled");
    downloads.push({ path, given, all: needsMore ? await tablesBeside(path, given, encoding) : given });
  }
  return downloads.flatMap(exportsOf);
}

/** The CSV files of one download that was unpacked here, or else the downloads themselves. */
async function exportFilesOf(folder: string): Promise<string[]> {
  for (const kind of [CSV_FILE, PACKED_FILE]) {
    const files = await filesOf(folder, kind);
    if (files.length > 0) return files;
  }
  throw new SitemapError("usage", `The folder ${folder} holds no zip, workbook or CSV file.`, { hint: WHICH_ONE });
}

async function filesOf(folder: string, kind: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch((cause: unknown) => {
    throw cannot("unreadable", `read ${folder}`, cause);
  });
  return names
    .filter((name) => kind.test(name))
    .map((name) => join(folder, name))
    .sort();
}

async function tablesBeside(folder: string, given: Table[], encoding: string | undefined): Promise<Table[]> {
  const tables = [...given];
  for (const file of await filesOf(folder, CSV_FILE).catch(() => [])) {
    if (given.some(({ name }) => resolve(name) === resolve(file))) continue;
    try {
      tables.push(...(await readSheets(file, encoding)).sheets.map(recognise));
    } catch (error) {
      // Nobody asked for this file, and it may be anything.
      if (!(error instanceof SitemapError)) throw error;
    }
  }
  return tables;
}

function ofKind<Kind extends Table["kind"]>(tables: Table[], kind: Kind): Extract<Table, { kind: Kind }>[] {
  return tables.filter((table): table is Extract<Table, { kind: Kind }> => table.kind === kind);
}

/** The overview's chart has three figures: not indexed, indexed and impressions. */
function isOverview(tables: Table[]): boolean {
  return ofKind(tables, "chart").some(({ figures }) => figures === 3);
}

function exportsOf(download: Download): SearchExport[] {
  const { path, given } = download;
  const chart = ofKind(given, "chart").find(({ figures }) => figures > 3);
  const [, report, day] = DOWNLOAD_NAME.exec(basename(resolve(path))) ?? [];
  if (report !== undefined && !/^(?:Coverage|Performance)/.test(report)) {
    const message = `${path} is an export of the ${report} report, which does not say whether a page is indexed.`;
    throw new SitemapError("usage", message, { hint: WHICH_ONE });
  }
  const history = ofKind(download.all, "chart").find(({ figures }) => figures === 1);
  const found: SearchExport[] = [
    ...ofKind(given, "traffic").map(({ name, pages, strays }) => ({
      kind: "performance" as const,
      ...{ name, pages, strays, from: chart?.from, to: chart?.to ?? day },
    })),
    ...ofKind(given, "crawled").map(({ name, pages, strays, isTitledState }) => ({
      kind: "indexing" as const,
      ...{ name, strays, ...verdictOf(name, download, report) },
      // A validation comes without a chart. Beside one, a third column is the user's own.
      pages: history && !isTitledState ? pages.map((page) => ({ ...page, mayBeMended: false })) : pages,
      date: history?.to ?? day,
    })),
  ];
  if (found.length > 0) return found;
  throw withoutPages(download);
}

/** The list of indexed pages and the list for a reason have the same name and columns. Only the metadata differs. */
function verdictOf(name: string, { all }: Download, report: string | undefined): { indexed: boolean; reason?: string } {
  const unclear = (why: string, hint = WHOLE_DOWNLOAD): SitemapError =>
    new SitemapError("ambiguous", `${name} could list indexed pages or pages that are not indexed, since ${why}.`, {
      hint,
    });
  const [metadata, ...more] = ofKind(all, "metadata");
  if (more.length > 0 || ofKind(all, "crawled").length > 1 || isOverview(all)) {
    throw unclear("files of several exports lie together, and the Metadata.csv that says which may be another's");
  }
  if (!metadata) {
    const hint = `${WHOLE_DOWNLOAD} If that is what you gave, export Indexing > Pages with Search Console set to English.`;
    throw unclear("the Metadata.csv of the Page indexing report, which says which, is not with it", hint);
  }
  const { issue } = metadata;
  if (report?.startsWith("Coverage-") && (report === "Coverage-Valid") !== (issue === undefined)) {
    throw unclear(`${metadata.name} does not fit the name ${quote(report)}`);
  }
  if (issue !== undefined) return { indexed: meansIndexed(issue), reason: issue };
  // The overview's metadata names no reason either.
  if (report === "Coverage-Valid" || ofKind(all, "chart").some(({ figures }) => figures === 1))
    return { indexed: true };
  throw unclear("its Chart.csv is not with it, and the Metadata.csv may be another export's");
}

function withoutPages({ path, given }: Download): SitemapError {
  const [first] = given;
  const name = given.length === 1 && first ? first.name : path;
  if (isOverview(given)) {
    const message = `${name} is the overview of the Page indexing report, which has counts and no URLs.`;
    return new SitemapError("usage", message, { hint: WHICH_ONE });
  }
  const columns =
    given.length === 1 && first?.kind === "other" ? ` Its columns are ${quote(first.header.join(", "))}.` : "";
  return new SitemapError("usage", `${name} holds no list of pages from Search Console.${columns}`, {
    hint: `Give the whole zip, or its Table.csv or Pages.csv. ${WHICH_ONE}`,
  });
}
