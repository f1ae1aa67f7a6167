/** Bits that say which parts of a page a text or element is inside. */
export const Region = {
  /** What `--content` matched. */
  selected: 1,
  main: 2,
  article: 4,
  navigation: 8,
  /** A header, footer or aside. */
  margin: 16,
  /** Not shown as part of the page, such as a style or a form's draft text. */
  unseen: 32,
  template: 64,
  noscript: 128,
  svg: 256,
  title: 512,
  heading: 1024,
  jsonLd: 2048,
  picture: 4096,
  video: 8192,
  time: 16384,
} as const;

/** What a visitor with scripts on never reads as the page's text. */
export const INERT: number = Region.unseen | Region.template | Region.noscript | Region.title | Region.jsonLd;

/** Tells by a thing's regions whether it belongs to the page's main content. */
export type ContentTest = (regions: number) => boolean;

/** `found` holds the regions that the page has, and `articles` counts its outermost articles. */
export function contentTest(found: number, articles: number): ContentTest {
  const within =
    (wanted: number, unwanted: number): ContentTest =>
    (regions) =>
      (regions & (wanted | unwanted)) === wanted;
  if (found & Region.selected) return within(Region.selected, 0);
  if (found & Region.main) return within(Region.main, Region.navigation);
  // Several articles are the cards of a listing, and the text around them is content too.
  if (articles === 1) return within(Region.article, Region.navigation);
  return (regions) =>
    (regions & Region.navigation) === 0 && ((regions & Region.margin) === 0 || (regions & Region.article) !== 0);
}
