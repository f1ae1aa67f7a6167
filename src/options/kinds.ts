import * as v from "valibot";
import { isRecord } from "../base/json.js";
import { formatNumber } from "../base/wording.js";
import type { Kind, Schema } from "./schema.js";

/** `expected` completes "must be". */
export function kind<Value>(
  expected: string,
  schema: v.GenericSchema<unknown, Value>,
  rest: Omit<Kind<Value>, "schema"> = {},
): Kind<Value> {
  return { schema: v.message(schema, expected), ...rest };
}

/** A value that `spell` tidies, and refuses by giving undefined. */
export function spelt<Value>(
  expected: string,
  spell: (value: unknown) => Value | undefined,
  rest?: Omit<Kind<Value>, "schema">,
): Kind<Value> {
  const tidy = v.rawTransform<unknown, Value>(
    ({ dataset, addIssue, NEVER }) => spell(dataset.value) ?? addIssue() ?? NEVER,
  );
  return kind(expected, v.pipe(v.unknown(), tidy), rest);
}

export const text: Kind<string> = kind("text", v.string());

export const onOff: Kind<boolean> = kind("true or false", v.boolean());

export const href: v.GenericSchema<unknown, string> = v.pipe(v.instance(URL), v.transform(String));

export const address: Kind<string> = kind("an address such as https://example.com", v.union([v.string(), href]));

export function choice<const Value extends string>(choices: readonly Value[]): Kind<Value> {
  return kind(`one of ${choices.join(", ")}`, v.picklist(choices), { choices });
}

/** A flag's text as a number, if it is one. */
export function numberOrText(given: string): number | string {
  return given.trim() !== "" && Number.isFinite(Number(given)) ? Number(given) : given;
}

export function amount(expected: string, accepts: (value: number) => boolean): Kind<number> {
  return kind(expected, v.pipe(v.number(), v.check(accepts)), { fromText: numberOrText });
}

export const seconds: Kind<number> = amount("a number of seconds, 0 or more", (value) => value >= 0);

export const someSeconds: Kind<number> = amount("a number of seconds above 0", (value) => value > 0);

/** Without `most`, a program may give Infinity for no limit. */
export function wholeNumber(least = 0, most = Number.POSITIVE_INFINITY): Kind<number> {
  const from = least === 0 ? "" : `, ${least} or more`;
  const range = Number.isFinite(most) ? ` from ${least} to ${formatNumber(most)}` : from;
  return {
    ...amount(`a whole number${range}`, (value) => Math.floor(value) === value && value >= least && value <= most),
    fromText: (given) => (/^(?:\d+|\d{1,3}(?:[,_]\d{3})+)$/.test(given) ? Number(given.replace(/[,_]/g, "")) : given),
  };
}

function listOf(split: (given: string) => string[]): Kind<readonly string[]> {
  return kind("a list of texts", v.union([v.array(v.string()), v.pipe(v.string(), v.transform(split))]), {
    fromText: (given, earlier) => [...(Array.isArray(earlier) ? earlier : []), ...split(given)],
  });
}

/** Its flag may be repeated. A lone text is a list of one. */
export const texts: Kind<readonly string[]> = listOf((given) => [given]);

/** The same, and commas separate them too. */
export const words: Kind<readonly string[]> = listOf((given) => given.split(/[\s,]+/).filter(Boolean));

/** Its flag repeats `KEY=VALUE`. */
export const pairs: Kind<Readonly<Record<string, string>>> = kind(
  "KEY=VALUE pairs, which are an object of texts",
  v.pipe(v.custom<Record<string, unknown>>(isRecord), v.record(v.string(), v.string())),
  {
    fromText(given, earlier) {
      const equals = given.indexOf("=");
      if (equals < 1) return given;
      return { ...(isRecord(earlier) && earlier), [given.slice(0, equals).trim()]: given.slice(equals + 1).trim() };
    },
  },
);

/** Only that it is a function can be checked. */
export function callback<Value>(): Kind<Value> {
  return kind(
    "a function",
    v.custom<Value>((value) => typeof value === "function"),
  );
}

/** An object of further options. It may hold a secret. */
export function nested<Value>(fields: Schema): Kind<Value> {
  return kind("an object", v.custom<Value>(isRecord), { fields, secret: true });
}
