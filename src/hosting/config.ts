import { dirname } from "node:path";
import type { ParseError } from "jsonc-parser";
import * as v from "valibot";
import type { Place } from "../base/finding.js";
import { isFields } from "../base/json.js";
import { quote } from "../base/wording.js";
import { badRule, type OnFault } from "./faults.js";

export type KeyPath = readonly (string | number)[];

/** What a rule matches. The limit is Vercel's, and keeps a pattern within what a RegExp can hold. */
export const PatternText = v.pipe(v.string(), v.maxLength(4096));

/** A number, or text that starts with one. */
export const StatusCode = v.pipe(
  v.union([v.number(), v.string()]),
  v.transform((code) => Number.parseInt(`${code}`, 10)),
  v.number(),
);

interface Parsed {
  value: unknown;
  lineOf(path: KeyPath): number | undefined;
}

interface Damage {
  line: number;
  cause: string;
}

/** A host's config file. What does not have the expected form is reported and passed over. */
export class HostConfig {
  readonly file: string;
  readonly folder: string;
  readonly #parsed: Parsed;
  readonly #report: OnFault;

  private constructor(file: string, parsed: Parsed, report: OnFault) {
    this.file = file;
    this.folder = dirname(file);
    this.#parsed = parsed;
    this.#report = report;
  }

  /** Undefined if its syntax is wrong. */
  static async parse(file: string, text: string, report: OnFault): Promise<HostConfig | undefined> {
    const parsed = await (file.endsWith(".toml") ? parseToml(text) : parseJsonc(text)).catch(tooDeep);
    if ("value" in parsed) return new HostConfig(file, parsed, report);
    const cause = text.includes("\0") ? "it is UTF-16, not UTF-8" : parsed.cause;
    const message = `The file cannot be read (${cause}), so the host's rules are not applied.`;
    report(badRule({ file, line: parsed.line }, message, "Correct it. The host will reject it too."));
    return undefined;
  }

  at(path: KeyPath): unknown {
    return path.reduce((value, key) => (isFields(value) ? value[key] : undefined), this.#parsed.value);
  }

  placeOf(path: KeyPath): Place {
    return { file: this.file, line: this.#parsed.lineOf(path) };
  }

  get<T>(path: KeyPath, schema: v.GenericSchema<unknown, T>): T | undefined {
    const value = this.at(path);
    if (value === undefined || value === null) return undefined;
    const result = v.safeParse(schema, value);
    if (result.success) return result.output;
    const [issue] = result.issues;
    const name = quote(v.getDotPath(issue) ?? path.findLast((key) => typeof key === "string"));
    const fault = issue.input === undefined ? "is missing" : `cannot be ${quote(issue.input, 40)}`;
    this.#report(badRule(this.placeOf(path), `${name} ${fault}, so this is not applied.`));
    return undefined;
  }

  /** The items of a list of rules, each with its place. */
  rules<T>(path: KeyPath, schema: v.GenericSchema<unknown, T>): [rule: T, place: Place][] {
    return (this.get(path, v.array(v.unknown())) ?? []).flatMap((_, index): [T, Place][] => {
      const rule = this.get([...path, index], schema);
      return rule === undefined ? [] : [[rule, this.placeOf([...path, index])]];
    });
  }
}

function tooDeep(error: unknown): Damage {
  if (error instanceof RangeError) return { line: 1, cause: "it is nested too deeply" };
  throw error;
}

/** Makes the function that gives the line of an offset. */
function linesOf(text: string): (offset: number) => number {
  const starts = [...text.matchAll(/\r\n?|\n/g)].map(({ index }) => index);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

async function parseJsonc(text: string): Promise<Parsed | Damage> {
  const { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const lineAt = linesOf(text);
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    return { line: lineAt(error.offset), cause: cause.toLowerCase() };
  }
  return {
    value: tree && getNodeValue(tree),
    lineOf: (path) => lineAt((tree && findNodeAtLocation(tree, [...path]))?.offset ?? 0),
  };
}

async function parseToml(text: string): Promise<Parsed | Damage> {
  const { parse, TomlError } = await import("smol-toml");
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { line: error.line, cause: error.message.replace(/^Invalid TOML document: |\n.*/gs, "") };
  }
  // The parser keeps no positions. A table of a list is found by counting headings, and any other key by its name.
  const lineAt = linesOf(text);
  const lines = new Map<string, number[]>();
  for (const { 1: table, 2: key, index } of text.matchAll(/^[ \t]*(?:\[\[\s*(\w+)\s*\]\]|(?:\w+\.)*(\w+)[ \t]*=)/gm)) {
    const name = table === undefined ? `${key}=` : table;
    const found = lines.get(name) ?? [];
    found.push(lineAt(index));
    lines.set(name, found);
  }
  return {
    value,
    lineOf(path): number | undefined {
      const [name, index] = [path.findLast((key) => typeof key === "string"), path.at(-1)];
      return (typeof index === "number" ? lines.get(`${name}`)?.[index] : undefined) ?? lines.get(`${name}=`)?.[0];
    },
  };
}
