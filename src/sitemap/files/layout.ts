import { checkChoice, invalidOption } from "../../base/option-check.js";
import { formatNumber } from "../../base/wording.js";
import type { Entry } from "../../protocol/entry.js";
import { MAX_BYTES, MAX_BYTES_LEGACY, MAX_URLS } from "../../protocol/limits.js";
import { type Site, spellFolderUrl } from "../../protocol/site.js";
import { escapeFilePath, spellUrl } from "../../protocol/url.js";
import { type DocumentOptions, URLSET_END, urlsetStart } from "../xml/document.js";

export interface LayoutOptions extends DocumentOptions {
  /** The entry point's file name. Default: `sitemap.xml`, or `sitemap.txt` for text. */
  name?: string;
  format?: "xml" | "txt";
  /** Compress the files under the index. The entry point stays plain. */
  gzip?: boolean;
  /** Lowers the limit of 50,000 URLs a file. */
  maxUrls?: number;
  /** Lowers the limit of 52,428,800 bytes a file: a number, or text such as `10MB`. */
  maxBytes?: number | string;
  /** Where the files are served, if not at the site's address. */
  filesUrl?: string;
  /** One sitemap for each language, each first folder, or each name that a function gives. */
  splitBy?: "language" | "folder" | ((entry: Entry) => string | null | undefined);
}

const BYTE_UNITS: Record<string, number> = { "": 1, k: 1024, m: 1024 ** 2 };
const MIN_BYTES = 256;
const FILE_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,99}$/u;

/** The entry point's name without its extension. */
export function stemOf(name = "sitemap"): string {
  if (FILE_NAME.test(name) && !/\.(?:gz|html?)$|^robots\.txt$/i.test(name)) return name.replace(/\.(?:xml|txt)$/i, "");
  throw invalidOption(
    "--name",
    name,
    "a plain file name such as sitemap.xml",
    "Use --out for the folder and --gzip to compress.",
  );
}

/** The names, addresses and limits of a sitemap's files. */
export class Layout {
  readonly stem: string;
  readonly format: "xml" | "txt";
  readonly gzip: boolean;
  readonly maxUrls: number;
  readonly maxBytes: number;
  /** The address of the folder that holds the files, ending in a slash. */
  readonly filesUrl: string;
  readonly document: DocumentOptions;
  /** The entry point when one file holds everything. */
  readonly singleName: string;
  readonly indexName: string;
  /** Whether the entry point is an index even above a single file. */
  readonly alwaysIndexed: boolean;
  readonly #charset: Site["options"]["urlCharset"];
  readonly #frameBytes: number[] = [];

  constructor(site: Site, options: LayoutOptions) {
    checkChoice("--format", options.format, ["xml", "txt"]);
    checkChoice("--protocol", options.protocol, ["0.9", "0.84"]);
    if (typeof options.splitBy !== "function") checkChoice("--split-by", options.splitBy, ["language", "folder"]);
    this.stem = stemOf(options.name);
    this.format = options.format ?? (/\.txt$/i.test(options.name ?? "") ? "txt" : "xml");
    const named = (extension: string): string =>
      options.name?.toLowerCase().endsWith(extension) ? options.name : this.stem + extension;
    this.singleName = named(`.${this.format}`);
    this.indexName = named(".xml");
    this.gzip = options.gzip ?? false;
    this.alwaysIndexed = this.gzip || options.splitBy !== undefined;
    this.maxUrls = limit("--max-urls", options.maxUrls, 1, MAX_URLS);
    const protocolBytes = options.protocol === "0.84" ? MAX_BYTES_LEGACY : MAX_BYTES;
    this.maxBytes = limit("--max-bytes", parseSize(options.maxBytes), MIN_BYTES, protocolBytes);
    this.#charset = site.options.urlCharset;
    this.filesUrl =
      options.filesUrl === undefined ? site.base : spellFolderUrl(options.filesUrl, "--files-url", this.#charset);
    this.document = { protocol: options.protocol, stylesheet: stylesheetUrl(options.stylesheet, site) };
  }

  /** The public address of a file, from its path in the output. */
  urlOf(path: string): string {
    return spellUrl(this.filesUrl + escapeFilePath(path), undefined, this.#charset) ?? this.filesUrl + path;
  }

  /** The bytes that a file spends before and after its entries. */
  frameBytes(extensions: number): number {
    if (this.format === "txt") return 0;
    this.#frameBytes[extensions] ??= urlsetStart(extensions, "part", this.document).length + URLSET_END.length;
    return this.#frameBytes[extensions];
  }
}

function limit(flag: string, value: number | undefined, least: number, most: number): number {
  if (value === undefined) return most;
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw invalidOption(flag, value, `a whole number from ${least} to ${formatNumber(most)}`);
}

function parseSize(size: number | string | undefined): number | undefined {
  if (typeof size !== "string") return size;
  const match = /^(\d+(?:\.\d+)?) ?(?:([km])i?)?b?$/i.exec(size.trim());
  if (!match) throw invalidOption("--max-bytes", size, "a size such as 500000, 800KB or 10MB");
  return Math.floor(Number(match[1]) * (BYTE_UNITS[match[2]?.toLowerCase() ?? ""] ?? 1));
}

/** Browsers apply a stylesheet only from the sitemap's own origin, so a path stays a path and works on a preview too. */
function stylesheetUrl(given: string | undefined, site: Site): string | undefined {
  if (given === undefined) return undefined;
  const url = site.resolve(given);
  if (url === undefined) throw invalidOption("--stylesheet", given, "an http(s) URL or a path");
  return /^(?:https?:)?\/\//i.test(given) || !site.contains(url) ? url : url.slice(site.origin.length);
}
