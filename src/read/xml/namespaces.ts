import { closest, quote } from "../../base/wording.js";
import { NAMESPACES } from "../../protocol/namespaces.js";
import { replacing } from "../fault.js";
import type { ParserOutput } from "../parser.js";
import { NAME } from "./characters.js";
import { type Binding, lookUp, type Prefixes, prefixOf, type Vocabulary } from "./prefixes.js";
import type { Attribute, XmlTag } from "./tag.js";

/** Each with its right URI, and a pattern that also takes the misspellings found in real files. */
const KNOWN: [Vocabulary, string, RegExp][] = [
  ["image", NAMESPACES.image, /(?:sitemaps?\.org|google\.com)\/schemas?\/(?:sitemaps?[-_/])?image/i],
  ["video", NAMESPACES.video, /(?:sitemaps?\.org|google\.com)\/schemas?\/(?:sitemaps?[-_/])?video/i],
  ["news", NAMESPACES.news, /(?:sitemaps?\.org|google\.com)\/schemas?\/(?:sitemaps?[-_/])?news/i],
  ["mobile", NAMESPACES.mobile, /google\.com\/schemas?\/(?:sitemaps?[-_/])?mobile/i],
  ["core", NAMESPACES.sitemap, /(?:sitemaps?\.\w+|google\.com)\/schemas?\/sitemaps?(?:\/|$)/i],
  ["xhtml", NAMESPACES.xhtml, /w3\.org\/(?:1999\/xhtml|TR\/xhtml)/i],
  ["media", "http://search.yahoo.com/mrss/", /search\.yahoo\.com\/mrss/i],
];
const QUALIFIED_NAME = new RegExp(`^[^:]+:(?!.*:)${NAME}$`, "u");

/** Finds the vocabulary of each element by its namespace URI, never by its prefix. */
export class Namespaces {
  readonly #output: ParserOutput;
  readonly #isFeed: boolean;
  /** Also holds the prefixes that were used without a declaration, so that each is reported once. */
  readonly #outermost: Prefixes = { bindings: new Map([["xml", { uri: "xml", vocabulary: "foreign" }]]) };
  /** The root's namespace counts as the format's own, whatever it is. */
  #root: { uri: string; insertAt: number | undefined } | undefined;
  #reportedUnqualified = false;

  constructor(output: ParserOutput, isFeed: boolean) {
    this.#output = output;
    this.#isFeed = isFeed;
  }

  /** The scope inside a tag. */
  enter(tag: XmlTag, parent: Prefixes = this.#outermost): Prefixes {
    let scope = parent;
    for (const attribute of tag.attributes) {
      if (attribute.name !== "xmlns" && !attribute.name.startsWith("xmlns:")) continue;
      if (scope === parent) scope = { bindings: new Map(), parent };
      scope.bindings.set(attribute.name.slice(6), this.#bind(attribute));
    }
    return scope;
  }

  /** Call it for the root before any `vocabularyOf`. `exists` is false when the root was only implied. */
  startAt(root: XmlTag, scope: Prefixes, exists: boolean): void {
    const prefix = prefixOf(root.name);
    const binding = lookUp(scope, prefix);
    const lastEnd = root.attributes.at(-1)?.end ?? root.at + 1 + root.name.length;
    this.#root = { uri: binding?.uri ?? "", insertAt: exists ? lastEnd : undefined };
    if (this.#isFeed || !exists || binding?.vocabulary === "core" || (prefix && !binding)) return;
    const name = prefix ? `xmlns:${prefix}` : "xmlns";
    const given =
      root.attributes.find((attribute) => attribute.name === name) ??
      root.attributes.find((attribute) => !attribute.name.includes(":") && closest(attribute.name, [name]));
    const right = `${name}="${NAMESPACES.sitemap}"`;
    this.#output.report("namespace", given?.at ?? root.at, {
      field: name,
      value: binding?.uri,
      message: `<${root.name}> has ${binding?.uri ? `the namespace ${quote(binding.uri)}` : "no namespace"}.`,
      hint: `Write ${right}`,
      edit: given ? replacing(given.at, given.end, right) : replacing(lastEnd, lastEnd, ` ${right}`),
    });
  }

  vocabularyOf(tag: XmlTag, scope: Prefixes): Vocabulary {
    for (const { name, at } of tag.attributes) if (name.includes(":")) this.#resolve(name, at, scope);
    const binding = this.#resolve(tag.name, tag.at, scope);
    const uri = binding?.uri ?? "";
    if (uri === this.#root?.uri || (this.#isFeed && !tag.name.includes(":"))) return "core";
    if (binding && uri !== "") return this.#isFeed && binding.vocabulary === "core" ? "foreign" : binding.vocabulary;
    if (!this.#reportedUnqualified) {
      this.#output.report("namespace", tag.at, {
        field: tag.name,
        message: `<${tag.name}> is in no namespace, unlike the root.`,
        hint: `Declare xmlns="${NAMESPACES.sitemap}" on the root, and remove any xmlns="".`,
      });
    }
    this.#reportedUnqualified = true;
    return "core";
  }

  #resolve(name: string, at: number, scope: Prefixes): Binding | undefined {
    const prefix = prefixOf(name);
    if (name.includes(":") && !QUALIFIED_NAME.test(name)) {
      const detail = { message: `${quote(name)} is not a valid name.`, hint: "It must have the form prefix:name." };
      this.#output.report("xml-syntax", at, { field: name, ...detail });
    }
    if (prefix === "xmlns") return undefined;
    const binding = lookUp(scope, prefix) ?? (prefix === "" ? undefined : this.#guess(prefix, at));
    if (binding?.fault) {
      this.#output.report(binding.fault.rule, binding.fault.spot, binding.fault.detail);
      this.#output.legacy ||= binding.fault.rule === "legacy-namespace";
      binding.fault = undefined;
    }
    return binding;
  }

  #guess(prefix: string, at: number): Binding {
    const [vocabulary = "foreign", known] = KNOWN.find(([name]) => name === prefix) ?? [];
    const uri = prefix === "xsi" ? "http://www.w3.org/2001/XMLSchema-instance" : known;
    const declaration = `xmlns:${prefix}="${uri ?? "..."}"`;
    const insertAt = this.#root?.insertAt;
    this.#output.report("xml-syntax", at, {
      value: prefix,
      message: `The prefix ${quote(prefix)} is not declared.`,
      hint: `Add ${declaration} to the root element.`,
      edit: uri && insertAt ? replacing(insertAt, insertAt, ` ${declaration}`) : undefined,
    });
    const binding = { uri: `undeclared ${prefix}`, vocabulary };
    this.#outermost.bindings.set(prefix, binding);
    return binding;
  }

  #bind({ name, value: uri, at, valueAt, end }: Attribute): Binding {
    if (uri === "" && name !== "xmlns") {
      const hint = "Give its URI, or remove it.";
      this.#output.report("xml-syntax", at, { field: name, message: `${name} is empty.`, hint });
    }
    const [vocabulary = "foreign", right] = KNOWN.find(([, , pattern]) => pattern.test(uri)) ?? [];
    if (right === undefined || uri === right || this.#isFeed) return { uri, vocabulary };
    const isLegacy = uri === NAMESPACES.legacy;
    const detail = {
      field: name,
      value: uri,
      message: `The namespace ${quote(uri)} is ${isLegacy ? "Google's of 2005, which allows only 10 MB" : "misspelt"}.`,
      hint: `Write exactly ${right}`,
      edit: replacing(valueAt, end, `"${right}"`),
    };
    const spot = this.#output.window.spot(at);
    return { uri, vocabulary, fault: { rule: isLegacy ? "legacy-namespace" : "namespace", spot, detail } };
  }
}
