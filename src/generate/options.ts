import type { Finding, LeftOut } from "../base/finding.js";
import type { RunOptions } from "../base/progress.js";
import type { Entry, EntryInput, EntrySource } from "../protocol/entry.js";
import type { SpellingOptions } from "../protocol/site.js";
import type { Changes } from "../publish/comparison.js";
import type { LayoutOptions } from "../sitemap/files/layout.js";
import type { IntakeOptions } from "../sitemap/intake/intake.js";
import type { LanguageOptions } from "../sitemap/translations/language-folders.js";
import type { SourceOptions } from "../sources/source.js";

export const LASTMOD_MODES = ["auto", "git", "mtime", "none"] as const;

/** A folder, a file, `-` for stdin, an http(s) address or a database URL; or entries from your program. */
type Source = string | URL | EntrySource;

/** The options that decide which entries there are. */
export interface GatherOptions extends SpellingOptions, IntakeOptions, SourceOptions, RunOptions {
  /** The public address of the site, base path included. Default: inferred from absolute URLs, where they agree. */
  site?: string | URL;
  sources?: readonly Source[];
  /** Also list PDFs and office documents from a folder or a crawl. */
  documents?: boolean;
  /** List each page's images. */
  images?: boolean;
  /** List each page's videos. */
  videos?: boolean;
  /** The publication's name on Google News. Articles of the last two days then go to news sitemaps. */
  news?: string;
  /** Where pages' dates come from. The default, `auto`, follows changes of content. `none` drops lists' dates too. */
  lastmod?: (typeof LASTMOD_MODES)[number];
  /** A CSS selector for the part of a page that counts as its content. */
  content?: string;
  /** Changes each entry, or drops it by returning null. The result is checked like any input. */
  transform?: (entry: Entry) => EntryInput | null | Promise<EntryInput | null>;
}

export interface BuildOptions extends GatherOptions, LayoutOptions, LanguageOptions {
  /** A folder, `s3://bucket/prefix`, or `-` to get the file as `content`. Default: the one source folder, else the current one. */
  out?: string;
  /** Also write a page of links for people. */
  html?: boolean;
  /** Add or correct the `Sitemap:` line in robots.txt. */
  robots?: boolean;
  /** A file or an address on the live site, or false to remember nothing. Default: a file under `.sitemapsmith/`. */
  state?: string | false;
  /** Ignore the existing state and start a new one. */
  initState?: boolean;
  /** Refuse to lose more than this share of 20 or more URLs. Default: `50%`. */
  maxShrink?: number | string;
  /** Publish however many URLs are lost. */
  force?: boolean;
  /** Fail when a row is skipped or a field is dropped. */
  strict?: boolean;
  /** Write nothing. */
  dryRun?: boolean;
  /** Return every page and row that was left out, as `leftOut`. */
  explain?: boolean;
}

export interface BuiltFile {
  /** Relative to `out`. */
  path: string;
  /** 0 for the index. */
  urls: number;
  /** As stored, so after compression. */
  bytes: number;
  /** False if the file was already there with these bytes. */
  changed: boolean;
}

export interface BuildResult {
  site: string;
  /** The entry point's address. */
  sitemap: string;
  out: string;
  urls: number;
  /** How many of them have a lastmod. */
  dated: number;
  /** The sitemap's files, the entry point first. */
  files: BuiltFile[];
  /** The HTML page and robots.txt, when asked for. */
  otherFiles: BuiltFile[];
  /** Files of earlier builds that were removed. */
  removedFiles: string[];
  /** Pages and rows left out, by reason. */
  skipped: Record<string, number>;
  /** Each of them, with `explain`. */
  leftOut?: LeftOut[];
  /** Whether there was no earlier build to compare with. */
  firstBuild: boolean;
  /** Against the last build. */
  changes: Changes;
  /** Changes of this and earlier builds that `submit` has not sent yet. */
  pending: number;
  /** Where the state was written. */
  state?: string;
  /** The first 100 of each rule. An error here means that a crawl was cut short. */
  findings: Finding[];
  /** The exact number of findings of each rule. */
  counts: Record<string, number>;
  /** What else a person should know. */
  notes: string[];
  /** The sitemap itself, when `out` is `-`. */
  content?: string;
}
