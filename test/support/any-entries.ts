import fc from "fast-check";

const nasty = [
  "\0",
  "\x1b",
  "\r\n",
  "\ud83d",
  "\udc00",
  "\uffff",
  "😀",
  "&",
  "<",
  "]]>",
  '"',
  "'",
  "%",
  "[",
  "#",
  "?",
  " ",
  "ü",
  "a",
  "/",
];
const text = fc.oneof(
  { weight: 8, arbitrary: fc.string({ unit: fc.constantFrom(...nasty), minLength: 1, maxLength: 6 }) },
  fc.string({ unit: "binary" }),
  fc.constantFrom("😀".repeat(3000), "&".repeat(70_000)),
);
const junk = fc.oneof(text, fc.anything({ maxDepth: 1, withDate: true, withBigInt: true }));
/** Mostly right, so that the deeper fields are reached. */
const mostly = (arbitrary) => fc.oneof({ weight: 7, arbitrary }, junk);
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys });

const page = fc.nat(12).map((number) => `/page/${number}`);
const url = mostly(
  fc.oneof(
    page,
    page,
    text.map((rest) => `/${rest}`),
    fc.webUrl({ withQueryParameters: true, withFragments: true }),
  ),
);
const date = mostly(
  fc.oneof(fc.date(), fc.constantFrom("2024-03-01", "2024-03-01T24:00:00Z", "2024-03-01T10:00+14:30", "0000-01-01")),
);
const number = mostly(fc.oneof(fc.double(), fc.nat(6), fc.double({ min: 0, max: 1 })));
const code = mostly(fc.constantFrom("en", "it", "de_ch", "x-default", "en-UK", "zh-hant"));
const relationship = mostly(fc.constantFrom("allow", "deny"));

const video = some(
  {
    thumbnailLoc: url,
    title: text,
    description: text,
    contentLoc: url,
    playerLoc: url,
    duration: number,
    rating: number,
    viewCount: number,
    expirationDate: date,
    publicationDate: date,
    tags: fc.array(text, { maxLength: 35, size: "max" }),
    familyFriendly: mostly(fc.boolean()),
    restriction: mostly(fc.record({ relationship, countries: fc.subarray(["GB", "US", "uk"]) })),
    platform: mostly(fc.record({ relationship, platforms: fc.subarray(["web", "tv", "radio"]) })),
    uploader: mostly(some({ name: text, info: url })),
  },
  ["thumbnailLoc", "title", "description", "contentLoc"],
);

const entry = some(
  {
    loc: url,
    lastmod: date,
    changefreq: mostly(fc.constantFrom("daily", " NEVER ")),
    priority: number,
    images: mostly(fc.array(fc.oneof(url, fc.record({ loc: url })), { maxLength: 3 })),
    videos: mostly(fc.array(video, { maxLength: 2 })),
    news: mostly(
      fc.record({ publication: fc.record({ name: text, language: code }), publicationDate: date, title: text }),
    ),
    alternates: mostly(
      fc.array(fc.oneof(fc.record({ hreflang: code, href: url }), fc.record({ media: text, href: url })), {
        maxLength: 4,
      }),
    ),
    lang: code,
    group: mostly(fc.nat(3)),
  },
  ["loc"],
);

/** Lists of entries with control characters, lone surrogates, huge fields, wrong types and tangled translations. */
export const anyEntries = fc.array(mostly(entry), { maxLength: 25, size: "max" });
