import type { PageKind } from "../options/page-kinds.js";
import type { Alternate, Image, Video } from "../protocol/entry.js";

/** What makes a file look like no whole page. */
export type FragmentSign = "route" | "template" | "fallback" | "shell" | "bare";

/** What a page says of itself. Plain data. Its URLs are absolute and spelt, and its dates are valid. */
export interface Page {
  title?: string;
  /** `<html lang>`, as written. */
  lang?: string;
  /** The canonical that search engines would honour. */
  canonical?: string;
  /** A hash of its content, as far as the page alone shows what that is. */
  fingerprint?: string;
  /** For a fetched page: equal for pages with the same wording, whatever their titles and numbers. */
  gist?: string;
  /** It has more text than `gist` covers. */
  long?: true;
  /** The length of its HTML, if it was fetched. */
  size?: number;
  /**
   * The same content in stretches, so that those which prove to be the site's template can be left out. A number once
   * it has been stowed in `Outlines`.
   */
  outline?: string | number;
  /** A sample of its paragraphs, by which it is known at another address after an edit. */
  passages?: string;
  /** The date on which the page says it was last changed. */
  modified?: string;
  /** hreflang codes are as written, and may be invalid. */
  alternates: Alternate[];
  images?: Image[];
  videos?: Video[];
  /** Present if the page is a dated article, however old. */
  article?: { title: string; publicationDate: string };
  /** What its CMS marks it as. Empty for a post. */
  kinds?: PageKind[];
  /** It is empty until its scripts have run. */
  shell?: true;
  doubt?: FragmentSign;
  /** The `content` selector matches nothing in it. */
  contentMissing?: true;
  /** Nothing marks its content off from the rest of its body. */
  unstructured?: true;
}

/** Stored with fingerprints. Raise it whenever the same page would get another fingerprint. */
export const FINGERPRINT_VERSION = 2;

/** No more of a page is read. Googlebot itself stops at 2 MB. */
export const MAX_PAGE_BYTES = 16 * 1024 * 1024;

/** By lower-case name. A header that was repeated is an array, since joining loses which bot each rule was for. */
export type RawHeaders = Readonly<Record<string, string | readonly string[] | undefined>>;

/** Marks the page as ours: it may be overwritten, and it is not listed. */
export const HTML_GENERATOR = '<meta name="generator" content="sitemapsmith">';
