import type { AuditedSite } from "../audited-site.js";
import type { AuditContext } from "../context.js";
import type { Listing } from "../listing.js";
import type { PageRow } from "../pages/row.js";
import type { Indexing } from "./result.js";
import type { Stories } from "./story.js";

/** What an input is given, once the site has been read. */
export interface IndexingContext extends AuditContext {
  listing: Listing;
  survey: AuditedSite;
  pages: PageRow[];
  stories: Stories;
}

/** The rows of the listed URLs that the audit compared with the site. */
export function comparedRows({ pages, wanted }: IndexingContext): PageRow[] {
  const compared = new Set(wanted.map(({ url }) => url));
  return pages.filter(({ url, listed }) => listed && compared.has(url));
}

/**
 * A source of stories. It is opened before the site is read, so that a wrong file or key wastes no crawl. `tell` fills
 * in its part of the stories, and `judge` reports its findings when every input has told.
 */
export interface EngineInput {
  /** Gives its own keys of the result, if it has any. */
  tell(context: IndexingContext): Promise<Partial<Indexing> | undefined>;
  judge?(context: IndexingContext): void;
}
