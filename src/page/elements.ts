import { Region } from "./regions.js";

/** How the HTML parser treats the elements of one name. */
export interface ElementKind {
  name: string;
  /** It has no content and no end tag. */
  isVoid: boolean;
  /** It starts SVG or MathML, where `<a/>` is an empty element. */
  isForeign: boolean;
  startsLine: boolean;
  /** The regions that it opens, whatever its attributes. */
  regions: number;
  /** The start tags that end it, if its end tag may be left out. */
  endedBy: ReadonlySet<string> | undefined;
  /** Finds its end, if it holds text in which `<` starts no tag. */
  rawEnd: RegExp | undefined;
  /** How many are open at the place that is being read. */
  openCount: number;
}

export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.split(" "));
}

const VOID = nameSet("area base br col embed frame hr img input link meta param source track wbr");
const RAW_TEXT = nameSet("script style title textarea iframe noembed noframes xmp");
const BLOCKS =
  "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul";
const ENDED_BY: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    p: BLOCKS,
    li: "li",
    dd: "dd dt",
    dt: "dd dt",
    td: "td th tr",
    th: "td th tr",
    tr: "tr",
    option: "option",
    head: "body",
  }).map(([name, enders]) => [name, nameSet(enders)]),
);
const RAW_ENDS = new Map([...RAW_TEXT].map((name) => [name, new RegExp(`</${name}[\\t\\n\\f\\r />]`, "gi")]));

const LINE_STARTERS = nameSet(
  "address article aside blockquote dd details div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header li main ol p pre section summary table td th tr ul",
);
const REGIONS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    main: Region.main,
    nav: Region.navigation,
    header: Region.margin,
    footer: Region.margin,
    aside: Region.margin,
    style: Region.unseen,
    textarea: Region.unseen,
    noframes: Region.unseen,
    noembed: Region.unseen,
    iframe: Region.unseen,
    noscript: Region.noscript,
    svg: Region.svg,
    picture: Region.picture,
    time: Region.time,
    video: Region.video | Region.unseen,
    audio: Region.unseen,
  }),
);

/** Up to this many letters fit into a small integer, at five bits each. */
const MAX_PACKED_LETTERS = 6;
const MAX_KINDS = 1000;

/** The kinds of element that have been met. They are shared by all pages, of which only one is being read at a time. */
const known = new Map<number | string, ElementKind>();

/** Stands in until a page's first tag is read. */
export const ROOT_KIND: ElementKind = addKind("", "");

/** Between pages, forgets the kinds if a page has made up very many. */
export function boundKinds(): void {
  if (known.size > MAX_KINDS) known.clear();
}

/** The kind whose name stands between two offsets. Short names are found without making a string. */
export function kindAt(html: string, units: Uint16Array, start: number, end: number): ElementKind {
  const key = packed(units, start, end) ?? html.slice(start, end).toLowerCase();
  return known.get(key) ?? addKind(key, html.slice(start, end).toLowerCase());
}

function packed(units: Uint16Array, start: number, end: number): number | undefined {
  if (end - start > MAX_PACKED_LETTERS) return undefined;
  let letters = 0;
  for (let at = start; at < end; at++) {
    const letter = ((units[at] ?? 0) | 32) - 96;
    if (letter < 1 || letter > 26) return undefined;
    letters = (letters << 5) | letter;
  }
  return letters;
}

function addKind(key: number | string, text: string): ElementKind {
  // The name of a property holds on to no page, and is compared with a literal in one step.
  const [name = text] = Object.keys({ [text]: true });
  const kind = {
    name,
    isVoid: VOID.has(name),
    isForeign: name === "svg" || name === "math",
    startsLine: LINE_STARTERS.has(name),
    regions: REGIONS.get(name) ?? 0,
    endedBy: ENDED_BY.get(name),
    rawEnd: RAW_ENDS.get(name),
    openCount: 0,
  };
  known.set(typeof key === "number" ? key : name, kind);
  return kind;
}
