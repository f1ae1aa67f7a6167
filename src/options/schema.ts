import * as v from "valibot";
import { SitemapError } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { closest, quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";

/** What an option takes. */
export interface Kind<Value> {
  /** Its message completes "must be". Its output is the tidied value. */
  schema: v.GenericSchema<unknown, Value>;
  /** Reads a flag's text. `earlier` is what the same flag gave before. Default: the text itself. */
  fromText?(text: string, earlier: unknown): unknown;
  choices?: readonly string[];
  /** The keys of an object of options, or of each in a list. */
  fields?: Schema;
  /** Its value is never shown. */
  secret?: boolean;
}

/** The one description of an option: its type and check, its config key, its flag and its help. */
export interface Option<Value> extends Kind<Value> {
  /** As in the help: `--max-urls <n>`. A flag without a value is a switch. */
  flag?: string;
  help?: string;
  /** The help of a `--no-` flag beside it. */
  negation?: string;
  heading?: string;
  only?: "cli" | "program";
}

/** A command's options by their keys, in the order of its help. A key such as `crawl.rate` only adds a flag. */
export type Schema = Readonly<Record<string, Option<unknown>>>;

export type Settings = Record<string, unknown>;

type Without<Given extends Schema, Only> = {
  -readonly [Key in keyof Given as Given[Key] extends { only: Only } ? never : Key]?: v.InferOutput<
    Given[Key]["schema"]
  >;
};

/** What the library takes. */
export type OptionsOf<Given extends Schema> = Without<Given, "cli">;

/** What flags and the config file give. */
export type SettingsOf<Given extends Schema> = Without<Given, "program">;

export function option<Value>(kind: Kind<Value>, flag?: string, help?: string, negation?: string): Option<Value> {
  return { ...kind, flag, help, negation };
}

/** An option that the CLI acts on, and the library does not know. */
export function cliOnly<Value>(given: Option<Value>): Option<Value> & { only: "cli" } {
  return { ...given, only: "cli" };
}

/** An option that a config file cannot give. */
export function programOnly<Value>(kind: Kind<Value>): Option<Value> & { only: "program" } {
  return { ...kind, only: "program" };
}

/** The settings without those that only the CLI acts on. */
export function withoutCliOnly<Given extends Schema>(schema: Given, settings: object): OptionsOf<Given> {
  return Object.fromEntries(
    Object.entries(settings).filter(([key]) => schema[key]?.only !== "cli"),
  ) as OptionsOf<Given>;
}

/** Puts options under a heading of the help. */
export function section<Given extends Schema>(heading: string, options: Given): Given {
  return Object.fromEntries(Object.entries(options).map(([key, given]) => [key, { ...given, heading }])) as Given;
}

export function pick<Given extends Schema, Key extends keyof Given>(schema: Given, ...keys: Key[]): Pick<Given, Key> {
  return Object.fromEntries(keys.map((key) => [key, schema[key]])) as Pick<Given, Key>;
}

/** A value that an option does not take. */
export interface Mismatch {
  /** As in `crawl.rate` or `defaults[0].match`. */
  path: string;
  flag: string | undefined;
  expected: string;
  /** Quoted, and absent if it is a secret. */
  shown: string | undefined;
  hint: string | undefined;
}

/** How the library and the config file differ. */
export interface Reader {
  /** The options that do not exist here. */
  ignores: Option<unknown>["only"];
  /** A second spelling to try of a value that does not fit. */
  respell?(value: unknown): unknown;
  refuse(mismatch: Mismatch): Error;
  onUnknown(key: string, prefix: string, known: Schema): void;
}

/** The known options, checked and tidied. Null counts as not given. */
export function readSettings(schema: Schema, given: Settings, reader: Reader, prefix = ""): Settings {
  const known = Object.fromEntries(
    Object.entries(schema).filter(([key, { only }]) => only !== reader.ignores && !key.includes(".")),
  );
  for (const key of Object.keys(given)) if (!Object.hasOwn(known, key)) reader.onUnknown(key, prefix, known);
  const settings: Settings = {};
  for (const [key, described] of Object.entries(known)) {
    if (given[key] === undefined || given[key] === null) continue;
    const value = readValue(described, given[key], reader, prefix + key);
    const { fields } = described;
    const within = (item: unknown, path: string): unknown =>
      fields && isRecord(item) ? readSettings(fields, item, reader, `${prefix}${path}.`) : item;
    const isListOfOptions = fields && Array.isArray(value);
    settings[key] = isListOfOptions ? value.map((item, at) => within(item, `${key}[${at}]`)) : within(value, key);
  }
  return settings;
}

export function readValue(
  described: Option<unknown>,
  value: unknown,
  reader: Pick<Reader, "respell" | "refuse">,
  path = "",
): unknown {
  const { schema, flag, choices, secret } = described;
  const first = v.safeParse(schema, value);
  if (first.success) return first.output;
  const second = reader.respell && v.safeParse(schema, reader.respell(value));
  if (second?.success) return second.output;
  const [{ message: expected, path: steps = [], input }] = first.issues;
  const inner = steps.filter(({ origin }) => origin === "value");
  const meant = choices && typeof value === "string" ? closest(value, choices) : undefined;
  throw reader.refuse({
    path: path + inner.map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join(""),
    flag: flag?.replace(/^--(?:no-)?(\S+).*/, "--$1"),
    expected,
    shown: secret ? undefined : quote(steps.length > 0 ? input : value),
    hint: meant && `Did you mean "${meant}"?`,
  });
}

/** What to write in place of an unknown key, if that is plain. */
export function adviceOn(key: string, known: Schema): string | undefined {
  const home = Object.keys(known).find((name) => Object.hasOwn(known[name]?.fields ?? {}, key));
  if (home !== undefined) return `Move it into "${home}".`;
  const meant = closest(key, Object.keys(known));
  return meant && `Did you mean "${meant}"?`;
}

/** A program's options, checked. An unknown key is only a warning, since programs pass keys of their own. */
export function checkOptions<Options extends object>(
  schema: Schema,
  given: Options,
): { checked: Options; warnings: Fault[] } {
  if (!isRecord(given)) throw new SitemapError("usage", "The options must be an object.");
  const warnings: Fault[] = [];
  const options = readSettings(schema, given, {
    ignores: "cli",
    refuse({ path, flag = path, expected, shown, hint }) {
      const message = shown ? `${flag} cannot be ${shown}.` : `${flag} must be ${expected}.`;
      return new SitemapError("usage", message, { hint: hint ?? (shown && `It must be ${expected}.`) });
    },
    onUnknown(key, prefix, known) {
      const field = prefix + key;
      const message = `The option ${quote(field)} does not exist, and was ignored.`;
      warnings.push({ rule: "option-unknown", field, message, hint: adviceOn(key, known) });
    },
  });
  return { checked: options as Options, warnings };
}
