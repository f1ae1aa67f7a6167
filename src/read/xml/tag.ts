import { quote } from "../../base/wording.js";
import { type Complain, LimitReached, replacing } from "../fault.js";
import { type Characters, NAME, SPACE } from "./characters.js";

export interface Attribute {
  name: string;
  value: string;
  at: number;
  /** The value's span, quotes included. */
  valueAt: number;
  end: number;
}

export interface XmlTag {
  name: string;
  kind: "start" | "end" | "empty";
  attributes: readonly Attribute[];
  at: number;
  end: number;
}

export const NO_ATTRIBUTES: readonly Attribute[] = [];
export const CURLY_QUOTES = "“”„‘’″";
const MAX_ATTRIBUTES = 1000;

const OPENING = new RegExp(`^<(\\s*)(?:(/)(\\s*))?(${NAME})`, "u");
/** A damaged tag is taken for a tag only under these names, so that `a < b > c` in a title stays text. */
const KNOWN_NAME =
  /^(?:urlset|url|sitemapindex|sitemap|loc|lastmod|changefreq|priority|rss|channel|item|feed|entry|link|(?:image|video|news|xhtml|mobile):\w+)$/i;
const QUOTED = `"[^"]*"|'[^']*'`;
const CURLY = `["${CURLY_QUOTES}][^"${CURLY_QUOTES}>]*["${CURLY_QUOTES}]`;
const BARE = `[^\\s>"'](?:[^\\s>"']*?(?=/?>|\\s))`;
const ATTRIBUTE = new RegExp(
  `(\\s*)(${NAME})${SPACE}*=${SPACE}*((?:${QUOTED}|${CURLY})(?=[\\s/>])|${QUOTED}|${BARE})`,
  "uy",
);
const ENDING = new RegExp(`${SPACE}*(/?)>`, "y");
const PLAIN_GAP = new RegExp(`^${SPACE}+$`);

/** Reads the tag at the start of `text`, which runs to the next `<`. Gives undefined if there is no tag. */
export function readTag(text: string, at: number, characters: Characters, complain: Complain): XmlTag | undefined {
  const [opening, gap, slash = "", secondGap, name] = OPENING.exec(text) ?? [];
  if (opening === undefined || name === undefined) return undefined;
  const isDamaged = Boolean(gap || secondGap) || !text.includes(">");
  if (isDamaged && !slash && !KNOWN_NAME.test(name)) return undefined;
  if (gap || secondGap) {
    complain(at, {
      field: name,
      message: `There is a space before the name in ${quote(`${opening}>`)}.`,
      hint: `Write <${slash}${name}>.`,
      edit: replacing(at, at + opening.length, `<${slash}${name}`),
    });
  }
  const attributes = slash ? NO_ATTRIBUTES : readAttributes(text, opening.length, at, characters, complain);
  const rest = (attributes.at(-1)?.end ?? at + opening.length) - at;
  const tag = (kind: XmlTag["kind"], end: number): XmlTag => ({
    name,
    kind: slash ? "end" : kind,
    attributes,
    at,
    end: at + end,
  });

  ENDING.lastIndex = rest;
  const ending = ENDING.exec(text);
  if (ending && !(slash && ending[1])) return tag(ending[1] ? "empty" : "start", ENDING.lastIndex);
  const close = text.indexOf(">", rest);
  if (close < 0) {
    const edit = text.slice(rest).trim() === "" ? replacing(at + rest, at + rest, ">") : undefined;
    complain(at + rest, {
      field: name,
      message: `The tag <${slash}${name} has no ">".`,
      hint: 'End it with ">".',
      edit,
    });
    return tag("start", rest);
  }
  const surplus = text.slice(rest, close);
  complain(at + rest, {
    field: name,
    value: surplus.trim(),
    message: `The tag <${slash}${name}> cannot hold ${quote(surplus.trim() || surplus, 40)}.`,
    hint: slash ? `Write </${name}>.` : 'Attributes have the form name="value", with a space between them.',
  });
  return tag(surplus.trimEnd().endsWith("/") ? "empty" : "start", close + 1);
}

function readAttributes(
  text: string,
  from: number,
  base: number,
  characters: Characters,
  complain: Complain,
): Attribute[] {
  const attributes: Attribute[] = [];
  ATTRIBUTE.lastIndex = from;
  for (let match = ATTRIBUTE.exec(text); match; match = ATTRIBUTE.exec(text)) {
    const [whole, gap = "", name = "", raw = ""] = match;
    const start = base + match.index;
    const [at, end] = [start + gap.length, start + whole.length];
    const valueAt = end - raw.length;
    if (attributes.length === MAX_ATTRIBUTES) throw new LimitReached(base, "A tag has more than 1,000 attributes.");
    if (!PLAIN_GAP.test(gap)) {
      const message = `The attribute ${name} must have a plain space before it.`;
      complain(at, { field: name, message, hint: "Put one there.", edit: replacing(start, at, " ") });
    }
    const earlier = attributes.find((attribute) => attribute.name === name);
    const value = readValue(raw, valueAt, characters, complain);
    if (earlier) {
      const edit = earlier.value === value ? replacing(start, end) : undefined;
      complain(at, { field: name, message: `The attribute ${name} is given twice.`, hint: "Remove one.", edit });
    }
    attributes.push({ name, value, at, valueAt, end });
  }
  return attributes;
}

function readValue(raw: string, at: number, characters: Characters, complain: Complain): string {
  const first = raw.charAt(0);
  if ((first === '"' || first === "'") && raw.endsWith(first)) return characters.resolve(raw.slice(1, -1), at + 1);
  const quotes = raw.length > 1 && `"${CURLY_QUOTES}`.includes(first) ? 1 : 0;
  const inner = raw.slice(quotes, raw.length - quotes);
  complain(at, {
    value: inner,
    message: `The value ${quote(inner)} has ${quotes ? "curly quotes" : "no quotes"}.`,
    hint: 'Put it between straight quotes ("), with an editor that does not change them.',
    edit: replacing(at, at + raw.length, `"${inner}"`),
  });
  return characters.resolve(inner, at + quotes);
}
