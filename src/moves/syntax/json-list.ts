import { findNodeAtLocation, getNodeValue, type Node, parseTree } from "jsonc-parser";
import { SitemapError } from "../../base/error.js";
import { describePlace } from "../../base/finding.js";
import { isRecord } from "../../base/json.js";
import { HostConfig, type KeyPath } from "../../hosting/config.js";
import { type Edit, linesAt, type OldRule, type Rules, type Span, utf8Bytes } from "./syntax.js";

const spanOf = ({ offset, length }: Node): Span => [offset, offset + length];
const oneLine = (item: object): string => utf8Bytes(JSON.stringify(item, null, " ").replace(/\n */g, " "));

export async function jsonConfig(text: string, file: string): Promise<HostConfig> {
  let line: number | undefined;
  const config = await HostConfig.parse(file, text, (fault) => {
    line = fault.line;
  });
  if (config && isRecord(config.at([]) ?? {})) return config;
  throw damaged(describePlace({ file, line }), "is not a valid JSON object");
}

function damaged(place: string, predicate: string): SitemapError {
  return new SitemapError("unreadable", `${place} ${predicate}, so no redirect can be added.`, { hint: "Correct it." });
}

/** A list of rules with a `destination` in a JSON file. The rest of the text is never printed anew. */
export class JsonList {
  readonly rules: OldRule[];
  readonly #text: string;
  readonly #path: KeyPath;
  readonly #tree: Node | undefined;
  readonly #list: Node | undefined;

  constructor(text: string, file: string, path: KeyPath, fromOf: (rule: Record<string, unknown>) => OldRule["from"]) {
    [this.#text, this.#path, this.#tree] = [text, path, parseTree(text, [], { allowTrailingComma: true })];
    this.#list = this.#nodeAt(path.length);
    if (this.#list && this.#list.type !== "array") throw damaged(file, 'has "redirects" that are no list');
    this.rules = (this.#list?.children ?? []).map((item) => {
      const [value, to] = [getNodeValue(item), findNodeAtLocation(item, ["destination"])];
      return {
        from: isRecord(value) ? fromOf(value) : undefined,
        to: to?.type === "string" ? { target: to.value, span: spanOf(to) } : undefined,
        span: spanOf(item),
      };
    });
  }

  /** An item goes with the comma after it, and those at the list's end with the comma before. */
  readonly remove: Rules["remove"] = (removed) => {
    const lastKept = this.rules.findLastIndex((rule) => !removed.has(rule));
    return this.rules.flatMap((rule, index): Edit[] => {
      const [[start, end], before, after] = [rule.span, this.rules[index - 1], this.rules[index + 1]];
      const span: Span = index < lastKept ? [start, after?.span[0] ?? end] : [before?.span[1] ?? start, end];
      return removed.has(rule) ? [{ span, text: "" }] : [];
    });
  };

  /** The first rule that matches decides, so new ones go first. */
  add(items: object[]): Edit {
    const unit = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const indent = unit.repeat(this.#path.length + 1);
    const lines = items.map((item) => `\n${indent}${oneLine(item)}`).join(",");
    const closing = `\n${indent.slice(unit.length)}`;
    if (this.#list) {
      const at = this.#list.offset + 1;
      const isBare = this.#text[at] === "]";
      return { span: [at, at], text: lines + (this.rules.length > 0 ? "," : isBare ? closing : "") };
    }
    // jsonc-parser's own edits print the neighbouring property anew.
    let depth = this.#path.length - 1;
    while (depth > 0 && !this.#nodeAt(depth)) depth--;
    const property = this.#path.slice(depth).reduceRight<string>((inner, key, index, { length }) => {
      const start = `\n${unit.repeat(depth + index + 1)}`;
      return `${start}"${key}": ${index === length - 1 ? inner : `{${inner}${start}}`}`;
    }, `[${lines}${closing}]`);
    const parent = this.#nodeAt(depth);
    const last = parent?.children?.at(-1);
    if (last) return { span: [spanOf(last)[1], spanOf(last)[1]], text: `,${property}` };
    const object = `{${property}\n${unit.repeat(depth)}}`;
    return parent ? { span: spanOf(parent), text: object } : linesAt(this.#text, this.#text.length, [object]);
  }

  #nodeAt(depth: number): Node | undefined {
    return this.#tree && findNodeAtLocation(this.#tree, this.#path.slice(0, depth));
  }
}
