import type { PageOutcome } from "../pages/row.js";

/** Where a URL of the old site leads now. */
export interface OldUrl {
  url: string;
  /**
   * Three need no action. `kept`: it still answers. `moved`: one permanent redirect leads to an indexable page.
   * `gone`: it answers 410. Each `redirect-` one is a rule, and `lost` is `url-lost`.
   */
  outcome:
    | "kept"
    | "moved"
    | "gone"
    | "lost"
    | "redirect-temporary"
    | "redirect-chain"
    | "redirect-to-home"
    | "redirect-broken"
    | "unchecked";
  /** Its own answer. Absent if there was none. */
  status?: number;
  /** Each redirect on the way. A meta refresh or a script has the status 200. */
  hops: { status: number; location: string }[];
  finalUrl: string;
  finalStatus?: number;
  /** Whether what is at `finalUrl` can be indexed. Absent if that is not known. */
  indexable?: boolean;
  /** `indexable`, or why `finalUrl` is not. */
  verdict: Exclude<PageOutcome, "redirect"> | "redirect-loop";
  /** The page to which it should redirect. */
  movedTo?: string;
  /** What that page has in common with the old one, or `redirect` if the old URL already leads there. */
  evidence?: "content" | "spelling" | "slug" | "id" | "title" | "redirect";
  /** Some of the pages that fit equally well, so that none was chosen. */
  candidates?: string[];
}
