import type { Finding, LeftOut } from "../base/finding.js";
import type { ChangedUrls, Changes } from "../publish/comparison.js";
import type { PublishedFile } from "../publish/publication.js";
import type { LostUrl } from "../state/losses.js";

export interface BuiltFile extends PublishedFile {
  /** 0 for the index. */
  urls: number;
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
  /** The first 100 URLs of each kind of change. Empty for a first build. */
  changedUrls: ChangedUrls;
  /** URLs that this build or an earlier one lost, until each is listed, redirected, declared gone or accepted. */
  lost: LostUrl[];
  /** Changes of this and earlier builds that `submit` has not sent yet. */
  pending: number;
  /** Where the state was written. */
  state?: string;
  /** The first 100 of each rule. An error here means that a crawl was cut short, or that the rule was set so. */
  findings: Finding[];
  /** The exact number of findings of each rule. */
  counts: Record<string, number>;
  /** What else a person should know. */
  notes: string[];
  /** The `Sitemap:` line to add, if robots.txt at the top of this site lacks it. */
  robotsLine?: string;
  /** The sitemap itself, when `out` is `-`. */
  content?: string;
}
