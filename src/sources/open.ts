import { stat } from "node:fs/promises";
import { isRemote, schemeHint } from "../base/address.js";
import { databaseName } from "../base/database-url.js";
import { describeCause, SitemapError } from "../base/error.js";
import { printable, quote } from "../base/wording.js";
import type { SourceKind } from "../options/source-kinds.js";
import { FILE_READERS, type FileReader, SERVER_READERS } from "./kinds.js";
import type { ListSource, SourceContext } from "./source.js";

export type OpenedSource = { folder: string } | { crawl: string } | ListSource;

const schemeOf = (spec: string): string | undefined => /^([a-z][a-z\d+.:-]+):\/\//i.exec(spec)?.[1]?.toLowerCase();

/**
 * Finds out what a source is: a folder, a file, `-`, an http(s) address, a database URL, or `env:NAME` for a database
 * URL in the environment. A list's file stays open until its iterator ends or is returned.
 */
export async function openSource(spec: string, context: SourceContext): Promise<OpenedSource> {
  const { from } = context.options;
  if (namesServer(spec)) return openServer(spec, context);
  if (isRemote(spec)) {
    if (from && from !== "crawl" && from !== "sitemap") throw mismatch(spec, "an http(s) address", from);
    const isSitemap = from ? from === "sitemap" : await (await import("./remote.js")).isSitemapAddress(spec, context);
    return isSitemap ? openSitemaps(spec, context) : { crawl: spec };
  }
  if (spec !== "-" && (await isFolderSource(spec))) {
    if (from === "sitemap") return openSitemaps(spec, context);
    if (from && from !== "folder") throw mismatch(spec, "a folder", from);
    return { folder: spec };
  }
  const reader = fileReaderOf(spec, from);
  const { listSourceOf, peekListFile } = await import("./file.js");
  return listSourceOf(await peekListFile(spec, context), context, reader);
}

/** Whether a source is meant as a database server's URL. */
export function namesServer(spec: string): boolean {
  return spec.startsWith("env:") || (schemeOf(spec) !== undefined && !isRemote(spec));
}

/** The reader that `--from` names for a file, if it is given. */
export function fileReaderOf(path: string, from: SourceKind | undefined): FileReader | undefined {
  const reader = FILE_READERS.find(({ kind }) => kind === from);
  if (from && !reader) throw mismatch(path, "a file", from);
  return reader;
}

async function openSitemaps(target: string, context: SourceContext): Promise<ListSource> {
  return (await import("./sitemap.js")).sitemapSource(target, context);
}

function mismatch(spec: string, what: string, from: SourceKind): SitemapError {
  return new SitemapError("usage", `${databaseName(spec)} is ${what}, so --from ${from} cannot read it.`, {
    hint: "--from applies to every source. Leave it out to have each one's kind detected.",
  });
}

function connectionStringIn(variable: string): string {
  const value = process.env[variable]?.trim();
  if (value && SERVER_READERS.some(({ schemes }) => schemes.includes(schemeOf(value) ?? ""))) return value;
  const fault = value ? "does not hold a postgres:// or mysql:// URL" : "is not set";
  throw new SitemapError("usage", `The environment variable ${quote(databaseName(variable))} ${fault}.`, {
    hint: "env:NAME takes the name of a variable that holds a connection string, as in env:DATABASE_URL",
  });
}

async function isFolderSource(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isDirectory();
  } catch (cause) {
    // It may be a connection string in some other form.
    const shown = printable(path.replace(/(password=|pwd=|^\w+:(?=.*@)).*/is, "$1***"));
    throw new SitemapError("unreadable", `Cannot read ${shown}: ${describeCause(cause)}.`, {
      hint: schemeHint(shown) ?? "A source is a folder, a file, - for stdin, an http(s) address or a database URL.",
    });
  }
}

export async function openServer(spec: string, context: SourceContext): Promise<ListSource> {
  const url = spec.startsWith("env:") ? connectionStringIn(spec.slice(4)) : spec;
  const scheme = schemeOf(url) ?? "";
  const server = SERVER_READERS.find(({ schemes }) => schemes.includes(scheme));
  const name = databaseName(url);
  if (!server) {
    throw new SitemapError("usage", `Cannot read ${name}: ${scheme}:// is not a kind of source.`, {
      hint: "Addresses start with http://, https://, postgres:// or mysql://. Give a file, SQLite's too, by its path.",
    });
  }
  const { from } = context.options;
  if (from && from !== server.kind) throw mismatch(url, "a database URL", from);
  return (await import("./database/query.js")).querySource(await server.load(), url, name, context);
}
