import { escapeXml } from "../../protocol/escape.js";
import { replacing, type TextEdit } from "../fault.js";
import type { Spot, TextWindow } from "../window.js";
import type { Prefixes, Vocabulary } from "./prefixes.js";
import type { Attribute, XmlTag } from "./tag.js";

const localNames = new Map<string, string>();

function learn(name: string): string {
  // As a property key it is interned, so that comparing it with a literal compares two pointers.
  const [local = ""] = Object.keys({ [name.slice(name.indexOf(":") + 1).toLowerCase()]: 0 });
  if (localNames.size < 1000) localNames.set(name, local);
  return local;
}

/** An element. Only those inside an entry keep their text and children. */
export class XmlElement {
  /** As written, with its prefix. */
  readonly name: string;
  /** Without its prefix, in lower case. */
  readonly local: string;
  readonly vocabulary: Vocabulary;
  readonly attributes: readonly Attribute[];
  readonly scope: Prefixes;
  readonly at: number;
  readonly contentAt: number;
  contentEnd: number;
  end: number;
  /** Its own text, without that of its children. */
  text = "";
  /** Whether `value` is not empty, which would be slow to ask again and again of a growing text. */
  hasValue = false;
  children: XmlElement[] = [];
  /** Its place, for an element that may stay open after its text has left the memory. */
  spot: Spot | undefined;

  constructor({ name, attributes, at, end }: XmlTag, vocabulary: Vocabulary, scope: Prefixes) {
    this.name = name;
    this.local = localNames.get(name) ?? learn(name);
    this.vocabulary = vocabulary;
    this.attributes = attributes;
    this.scope = scope;
    this.at = at;
    this.contentAt = end;
    this.contentEnd = end;
    this.end = end;
  }

  get value(): string {
    return this.text.trim();
  }

  /** The prefix with its colon, or nothing. */
  get prefix(): string {
    return this.name.slice(0, this.name.indexOf(":") + 1);
  }

  is(local: string, vocabulary: Vocabulary): boolean {
    return this.local === local && this.vocabulary === vocabulary;
  }

  child(local: string, vocabulary: Vocabulary = this.vocabulary): XmlElement | undefined {
    return this.children.find((child) => child.is(local, vocabulary));
  }

  all(local: string, vocabulary: Vocabulary = this.vocabulary): XmlElement[] {
    return this.children.filter((child) => child.is(local, vocabulary));
  }

  attribute(name: string): string | undefined {
    return this.attributes.find((attribute) => attribute.name === name)?.value.trim();
  }

  /** Gives the start tag another name. The end tag then differs, which the next round of repairs mends. */
  renaming(name: string): TextEdit {
    return replacing(this.at + 1, this.at + 1 + this.name.length, name);
  }

  /** Replaces the value and keeps the space around it, unless `trim`. A value with a comment in it is left alone. */
  rewriting(window: TextWindow, value: string, trim = false): TextEdit | undefined {
    const raw = window.slice(this.contentAt, this.contentEnd);
    if (raw === "" || raw.includes("<!--") || this.children.length > 0) return undefined;
    const start = trim ? 0 : raw.length - raw.trimStart().length;
    const end = trim ? raw.length : raw.trimEnd().length;
    return replacing(this.contentAt + start, this.contentAt + end, escapeXml(value));
  }

  rewritingAttribute(name: string, value: string): TextEdit | undefined {
    const found = this.attributes.find((attribute) => attribute.name === name);
    return found && replacing(found.valueAt, found.end, `"${escapeXml(value)}"`);
  }
}
