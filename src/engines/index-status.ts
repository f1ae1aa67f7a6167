/** What Google says of a URL's place in its index. */
export interface IndexStatus {
  indexed: boolean;
  /** In Google's words, such as "Crawled - currently not indexed". */
  reason?: string;
  /** The canonical that Google chose. */
  canonical?: string;
  /** A date or a time. `null` if Google says that it never crawled the URL. */
  lastCrawled?: string | null;
  source: "inspection" | "export";
  /** The day on which Google said so, if known. */
  date?: string;
}

/** How a URL did in Google's results. */
export interface SearchTraffic {
  clicks: number;
  impressions: number;
  source: "search-analytics" | "export";
  /** The first and last day counted, if known. */
  from?: string;
  to?: string;
}

/** Google writes the start of Unix time for "never". */
export function crawlDate(date: string): string | null {
  return date < "1971" ? null : date;
}
