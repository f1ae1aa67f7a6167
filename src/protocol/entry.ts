export type Changefreq = "always" | "hourly" | "daily" | "weekly" | "monthly" | "yearly" | "never";

export interface Image {
  loc: string;
}

export interface Video {
  thumbnailLoc: string;
  title: string;
  description: string;
  contentLoc?: string;
  playerLoc?: string;
  /** Whole seconds, 1 to 28,800. */
  duration?: number;
  expirationDate?: string;
  rating?: number;
  viewCount?: number;
  publicationDate?: string;
  tags?: string[];
  familyFriendly?: boolean;
  restriction?: { relationship: "allow" | "deny"; countries: string[] };
  requiresSubscription?: boolean;
  uploader?: { name: string; info?: string };
  platform?: { relationship: "allow" | "deny"; platforms: string[] };
  live?: boolean;
}

export interface News {
  publication: { name: string; language: string };
  publicationDate: string;
  title: string;
}

/** A translation (`hreflang`) or a separate mobile page (`media`), never both. */
export type Alternate =
  { hreflang: string; media?: undefined; href: string } | { media: string; hreflang?: undefined; href: string };

/** One URL of a sitemap. */
export interface Entry {
  loc: string;
  lastmod?: string;
  changefreq?: Changefreq;
  priority?: number;
  images?: Image[];
  videos?: Video[];
  news?: News;
  alternates?: Alternate[];
}

/** An entry that still carries what pairs it with its translations. */
export interface GroupedEntry extends Entry {
  lang?: string;
  group?: string;
}

type Maybe<T> = T | null | undefined;
type Many<T> = Maybe<T | readonly T[]>;

/** A date, epoch seconds or milliseconds, or text such as `2026-03-01`. */
type DateInput = string | number | Date;

interface EntryFields {
  lastmod?: Maybe<DateInput>;
  changefreq?: Maybe<Changefreq | (string & {})>;
  priority?: Maybe<number | string>;
  images?: Many<string | URL | { loc: string | URL }>;
  videos?: Many<
    Omit<Video, "publicationDate" | "expirationDate"> & { publicationDate?: DateInput; expirationDate?: DateInput }
  >;
  news?: Maybe<(Omit<News, "publicationDate"> & { publicationDate: DateInput }) | object>;
  /** The object form is that of Next's `sitemap.ts`. */
  alternates?: Maybe<readonly Alternate[] | { languages?: Readonly<Record<string, string | undefined>> }>;
  /** The page's language. With `group`, it pairs translations. */
  lang?: Maybe<string>;
  /** Translations of one page share a group. */
  group?: Maybe<string | number>;
  /** As in the `sitemap` package. */
  img?: Many<string | { url: string; caption?: string; title?: string; geoLocation?: string; license?: string }>;
  /** As in the `sitemap` package. */
  lastmodISO?: Maybe<string>;
  /** As in Next's `sitemap.ts`. */
  lastModified?: Maybe<DateInput>;
  /** As in Next's `sitemap.ts`. */
  changeFrequency?: Maybe<Changefreq>;
  /** As in the `sitemap` package. */
  video?: Many<object>;
  /** As in the `sitemap` package. */
  links?: Maybe<readonly { url: string; lang?: string; hreflang?: string }[]>;
  /** As in next-sitemap. */
  alternateRefs?: Maybe<readonly { href: string; hreflang: string; hrefIsAbsolute?: boolean }[]>;
}

/** A URL, a path under the site, an entry, or an item of the `sitemap` package or of next-sitemap. */
export type EntryInput = string | URL | (EntryFields & ({ loc: string | URL } | { url: string | URL }));

/** Entries in any kind of sequence. An item may itself be an array of entries, which is faster for large sources. */
type EntrySequence = Iterable<EntryInput | readonly EntryInput[]> | AsyncIterable<EntryInput | readonly EntryInput[]>;

/** Entries, a database driver's result, or a query or promise that gives either. */
type EntryQuery = EntrySequence | { rows: EntrySequence } | PromiseLike<EntrySequence | { rows: EntrySequence }>;

/** Entries, or a function that is called for them at each build. */
export type EntrySource = EntryQuery | (() => EntryQuery);
