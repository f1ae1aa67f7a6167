import { invalidOption, SitemapError } from "../../base/error.js";
import { formatNumber } from "../../base/wording.js";
import type { BuildOptions } from "../../options/build.js";
import { MAX_BYTES, MAX_BYTES_LEGACY, MAX_URLS } from "../../protocol/limits.js";
import { type Site, spellFolderUrl } from "../../protocol/site.js";
import { escapeFilePath, originOf, spellUrl } from "../../protocol/url.js";
import { type DocumentOptions, URLSET_END, urlsetStart } from "../xml/document.js";

export type LayoutOptions = DocumentOptions &
  Pick<
    BuildOptions,
    "name" | "format" | "gzip" | "maxUrls" | "maxBytes" | "filesUrl" | "splitBy" | "addSitemap" | "styled"
  >;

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
  /** The sheet that `--styled` writes. */
  readonly sheetPath: string | undefined;
  readonly #charset: Site["options"]["urlCharset"];
  readonly #frameBytes: number[] = [];

  constructor(site: Site, options: LayoutOptions) {
    this.stem = stemOf(options.name);
    this.format = options.format ?? (/\.txt$/i.test(options.name ?? "") ? "txt" : "xml");
    const named = (extension: string): string =>
      options.name?.toLowerCase().endsWith(extension) ? options.name : this.stem + extension;
    this.singleName = named(`.${this.format}`);
    this.indexName = named(".xml");
    this.gzip = options.gzip ?? false;
    this.alwaysIndexed = this.gzip || options.splitBy !== undefined || (options.addSitemap?.length ?? 0) > 0;
    this.maxUrls = options.maxUrls ?? MAX_URLS;
    const protocolBytes = options.protocol === "0.84" ? MAX_BYTES_LEGACY : MAX_BYTES;
    this.maxBytes = Number(options.maxBytes ?? protocolBytes);
    if (!Number.isInteger(this.maxBytes) || this.maxBytes < MIN_BYTES || this.maxBytes > protocolBytes) {
      throw invalidOption(
        "--max-bytes",
        this.maxBytes,
        `a whole number from ${MIN_BYTES} to ${formatNumber(protocolBytes)}`,
      );
    }
    this.#charset = site.options.urlCharset;
    this.filesUrl =
      options.filesUrl === undefined ? site.base : spellFolderUrl(options.filesUrl, "--files-url", this.#charset);
    this.sheetPath = options.styled ? `${this.stem}.css` : undefined;
    this.document = { protocol: options.protocol, stylesheet: this.#stylesheet(options.stylesheet, site) };
  }

  #stylesheet(given: string | undefined, site: Site): string | undefined {
    if (this.sheetPath === undefined) return stylesheetUrl(given, site);
    if (given !== undefined || this.format === "txt") {
      const rival = given === undefined ? "a text sitemap, which takes no stylesheet" : "--stylesheet";
      throw new SitemapError("usage", `--styled cannot go with ${rival}.`, { hint: "Leave one of them out." });
    }
    return this.urlOf(this.sheetPath).slice(originOf(this.filesUrl).length);
  }

  /** The public address of a file, from its path in the output. */
  urlOf(path: string): string {
    return spellUrl(this.filesUrl + escapeFilePath(path), undefined, this.#charset) ?? this.filesUrl + path;
  }

  needsIndex(files: number): boolean {
    return files !== 1 || this.alwaysIndexed;
  }

  /** The bytes that are left for the entries of a file. */
  roomFor(extensions: number): number {
    return this.maxBytes - this.frameBytes(extensions);
  }

  /** The bytes that a file spends before and after its entries. */
  frameBytes(extensions: number): number {
    if (this.format === "txt") return 0;
    this.#frameBytes[extensions] ??= urlsetStart(extensions, "part", this.document).length + URLSET_END.length;
    return this.#frameBytes[extensions];
  }
}

/** Browsers apply a stylesheet only from the sitemap's own origin, so a path stays a path and works on a preview too. */
function stylesheetUrl(given: string | undefined, site: Site): string | undefined {
  if (given === undefined) return undefined;
  const url = site.resolve(given);
  if (url === undefined) throw invalidOption("--stylesheet", given, "an http(s) URL or a path");
  return /^(?:https?:)?\/\//i.test(given) || !site.contains(url) ? url : url.slice(site.origin.length);
}
