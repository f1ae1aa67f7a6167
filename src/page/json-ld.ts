import { describeCause } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { printable } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import { oneLine } from "./markup.js";
import { decodeText } from "./references.js";

export type JsonNode = Readonly<Record<string, unknown>>;

export interface StructuredData {
  /** Each script's value. */
  blocks: unknown[];
  /** The things that the page is about: top-level nodes, members of `@graph`, and their `mainEntity`. */
  subjects: JsonNode[];
  /** Every node, at any depth. */
  nodes: JsonNode[];
}

/** Real data is a few levels deep. What lies deeper is not read. */
export const MAX_JSON_DEPTH = 32;
const SUBJECT_KEYS = new Set(["@graph", "mainEntity"]);

/** Any property may hold one value or a list. */
export function valuesOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

export function hasType(node: JsonNode, type: RegExp): boolean {
  return valuesOf(node["@type"]).some((name) => typeof name === "string" && type.test(name));
}

/** The first text of a property. Plugins often escape it for HTML, though a script needs no escapes. */
export function textOf(value: unknown): string | undefined {
  const [first] = valuesOf(value);
  const text = isRecord(first) ? first["@value"] : first;
  return (typeof text === "string" && oneLine(decodeText(text))) || undefined;
}

/** Reads a page's JSON-LD scripts. A broken one is added to `problems` and passed over. */
export function parseJsonLd(scripts: readonly string[], problems: Fault[]): StructuredData {
  const data: StructuredData = { blocks: [], subjects: [], nodes: [] };
  for (const [index, script] of scripts.entries()) {
    const json = unwrapped(script);
    if (json === "") continue;
    try {
      data.blocks.push(JSON.parse(json));
    } catch (cause) {
      problems.push({
        rule: "json-ld-invalid",
        value: index + 1,
        message: `JSON-LD script ${index + 1} is not valid JSON, and is ignored: ${printable(describeCause(cause))}.`,
        hint: "Search engines cannot read it either. Have a JSON encoder write it.",
      });
    }
  }
  collect(data.blocks, true, 0, data);
  return data;
}

/** Without the CDATA or comment marks of XHTML days, and without the raw line breaks that templates leave in text. */
function unwrapped(script: string): string {
  return script
    .trim()
    .replace(/^(?:\/\/ ?|\/\* ?)?<!(?:\[CDATA\[|--)(?: ?\*\/)?|(?:\/\/ ?|\/\* ?)?(?:\]\]|--)>(?: ?\*\/)?$/g, "")
    .replace(/[\t\n\r]/g, " ")
    .trim();
}

function collect(value: unknown, isSubject: boolean, depth: number, data: StructuredData): void {
  if (depth > MAX_JSON_DEPTH) return;
  if (Array.isArray(value)) {
    for (const item of value) collect(item, isSubject, depth + 1, data);
  } else if (isRecord(value)) {
    data.nodes.push(value);
    if (isSubject) data.subjects.push(value);
    for (const key in value) collect(value[key], isSubject && SUBJECT_KEYS.has(key), depth + 1, data);
  }
}
