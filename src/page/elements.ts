/** How the HTML parser treats the elements of one name. */
export interface ElementKind {
  name: string;
  /** It has no content and no end tag. */
  isVoid: boolean;
  /** It starts SVG or MathML, where `<a/>` is an empty element. */
  isForeign: boolean;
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

/** Up to this many letters fit into a small integer, at five bits each. */
const MAX_PACKED_LETTERS = 6;

/** The kinds of element in one page. */
export class ElementKinds {
  readonly #html: string;
  readonly #known = new Map<number | string, ElementKind>();

  constructor(html: string) {
    this.#html = html;
  }

  /** The kind whose name stands between two offsets. Short names are found without making a string. */
  at(start: number, end: number): ElementKind {
    const key = this.#packed(start, end) ?? this.#html.slice(start, end).toLowerCase();
    return this.#known.get(key) ?? this.#add(key, this.#html.slice(start, end).toLowerCase());
  }

  #packed(start: number, end: number): number | undefined {
    if (end - start > MAX_PACKED_LETTERS) return undefined;
    let packed = 0;
    for (let at = start; at < end; at++) {
      const letter = (this.#html.charCodeAt(at) | 32) - 96;
      if (letter < 1 || letter > 26) return undefined;
      packed = (packed << 5) | letter;
    }
    return packed;
  }

  #add(key: number | string, name: string): ElementKind {
    const kind = {
      name,
      isVoid: VOID.has(name),
      isForeign: name === "svg" || name === "math",
      endedBy: ENDED_BY.get(name),
      rawEnd: RAW_ENDS.get(name),
      openCount: 0,
    };
    this.#known.set(key, kind);
    return kind;
  }
}
