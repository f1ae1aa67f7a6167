/** What became of an old URL. The first three need no action. Each `redirect-` one is a rule, and `lost` is `url-lost`. */
export const FATES = [
  "kept",
  "moved",
  "gone",
  "lost",
  "redirect-temporary",
  "redirect-chain",
  "redirect-to-home",
  "redirect-broken",
  "unchecked",
] as const;

export interface Hop {
  /** 200 for a meta refresh or a script. */
  status: number;
  location: string;
}

/** Where a URL of the old site leads now. */
export interface OldUrl {
  url: string;
  /** `kept`: it still answers. `moved`: one permanent redirect leads to an indexable page. `gone`: it answers 410. */
  outcome: (typeof FATES)[number];
  /** Its own answer. Absent if there was none. */
  status?: number;
  /** Each redirect on the way. */
  hops: Hop[];
  finalUrl: string;
  finalStatus?: number;
  /** Whether what is at `finalUrl` can be indexed. Absent if that is not known. */
  indexable?: boolean;
  /** `indexable`, or the reason why `finalUrl` is not, such as `status`, `noindex` or `redirect-loop`. */
  verdict: string;
  /** The page to which it should redirect. */
  movedTo?: string;
  /** What that page has in common with the old one. */
  evidence?: "content" | "id" | "slug" | "title";
  /** Some of the pages that fit equally well, so that none was chosen. */
  candidates?: string[];
}
