import type { PathFilterOptions } from "../base/path-filter.js";
import type { RunOptions } from "../base/progress.js";
import type { Fault } from "../findings/log.js";
import type { Inspection, InspectorSettings } from "../page/inspect.js";
import type { Page, PageReading, Verdict } from "../page/page.js";
import type { Site } from "../protocol/site.js";

/** One address of a site, looked at and judged. */
export interface Visit {
  /** The public address at which it was found. The verdict may respell it. */
  url: string;
  /** Its file, when it comes from a folder. */
  file?: string;
  verdict: Verdict;
  /** Absent for documents, and for what could not be read. */
  page?: Page;
  /** The HTTP status, when it was fetched and answered. */
  status?: number;
}

/** One address, judged on its own. `settle` makes visits of them. */
export interface Inspected extends Pick<Visit, "url" | "file" | "status"> {
  inspection: Inspection;
}

export interface VisitOptions extends PageReading, PathFilterOptions, RunOptions {
  site: Site;
  /** Also list PDFs and office documents. */
  documents?: boolean;
  report(finding: Fault): void;
  /** A sentence for the closing summary. */
  note(text: string): void;
}

/** The pages of a folder or of a crawl. */
export interface SitePages {
  /** In the same order whenever the site is the same. */
  visits: AsyncIterable<Visit[]>;
  /** Once the visits have ended: why some pages were not reached, if so. */
  cutShort(): { reason: string; byUser: boolean } | undefined;
  /** Once the visits have ended, and if `links` was asked for: another page that links to this address. */
  linkedFrom(url: string): string | undefined;
}

/** The part of the options that reading a page needs, as plain data. */
export function inspectorSettings(options: VisitOptions): InspectorSettings {
  const { site, content, fingerprint, links, images, videos, news, include, exclude, documents } = options;
  const reading = { content, fingerprint, links, images, videos, news };
  return { site: site.base, spelling: site.options, include, exclude, documents, ...reading };
}

export async function allVisits(pages: SitePages): Promise<Visit[]> {
  const batches: Visit[][] = [];
  for await (const batch of pages.visits) batches.push(batch);
  return batches.flat();
}
