import * as v from "valibot";
import { invalidOption } from "../base/error.js";
import { didYouMean } from "../base/wording.js";
import type { Changefreq, Entry, EntrySource } from "../protocol/entry.js";
import { CHANGEFREQS, spellChangefreq, spellPriority } from "../protocol/fields.js";
import { callback, choice, kind, spelt, texts } from "./kinds.js";
import type { Kind } from "./schema.js";

/** A folder, a file, `-` for stdin, an http(s) address or a database URL; or entries from your program. */
export type Source = string | URL | EntrySource;

export interface DefaultFields {
  changefreq?: Changefreq;
  priority?: number | "depth";
}

type Namer = (entry: Entry) => string | null | undefined;

/** What it holds is checked when it is read. */
export const entrySource: Kind<EntrySource> = kind(
  "a function that gives the entries, or an array",
  v.custom<EntrySource>((value) => typeof value === "function" || (typeof value === "object" && value !== null)),
);

const named = v.union([v.string(), v.instance(URL)]);

/** A database's URL holds its password. */
export const sources: Kind<readonly Source[]> = kind(
  "a list of paths, addresses, arrays of entries or functions",
  v.union([
    v.array(v.union([named, entrySource.schema])),
    v.pipe(
      named,
      v.transform((source) => [source]),
    ),
  ]),
  { secret: true },
);

export const changefreq: Kind<Changefreq> = spelt(`one of ${CHANGEFREQS.join(", ")}`, spellChangefreq, {
  choices: CHANGEFREQS,
});

export const priority: Kind<number | "depth"> = spelt('a number from 0.0 to 1.0, or "depth"', (value) =>
  value === "depth" ? value : spellPriority(value),
);

const DEFAULT_KEYS = ["match", "changefreq", "priority"];

function refuseUnknownKey(rule: object): boolean {
  const key = Object.keys(rule).find((name) => !DEFAULT_KEYS.includes(name));
  if (key === undefined) return true;
  throw invalidOption("A key of defaults", key, `one of ${DEFAULT_KEYS.join(", ")}`, didYouMean(key, DEFAULT_KEYS));
}

const defaultRule = v.looseObject({
  match: texts.schema,
  changefreq: v.optional(changefreq.schema),
  priority: v.optional(priority.schema),
});

export const defaults: Kind<readonly (DefaultFields & { match: readonly string[] })[]> = kind(
  "a list of { match, changefreq, priority }",
  v.array(
    v.pipe(
      defaultRule,
      v.check((rule) => refuseUnknownKey(rule)),
    ),
  ),
);

export function splitting<const Name extends string>(choices: readonly Name[]): Kind<Name | Namer> {
  return kind(`${choices.join(", ")} or a function`, v.union([choice(choices).schema, callback<Namer>().schema]), {
    choices,
  });
}

const BYTE_UNITS: Record<string, number> = { "": 1, k: 1024, m: 1024 ** 2 };

/** In bytes. */
export const size: Kind<number> = spelt("a size such as 500000, 800KB or 10MB", (value) => {
  if (typeof value !== "string") return typeof value === "number" ? value : undefined;
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?(?:e\d+)?) ?(?:([km])i?)?b?$/i.exec(value.trim()) ?? [];
  return digits === undefined ? undefined : Math.floor(Number(digits) * (BYTE_UNITS[unit.toLowerCase()] ?? 1));
});

/** `50%`, or a share from 0 to 1, as a percentage. A bare number above 1 is a percentage. */
export const share: Kind<string> = spelt("a percentage from 0% to 100%", (value) => {
  const [, digits, sign] = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/.exec(String(value).trim()) ?? [];
  const percent = sign || Number(digits) > 1 ? Number(digits) : Number(digits) * 100;
  // A bare 1 could be 1% or all.
  return percent < 100 || (percent === 100 && digits !== "1") ? `${percent}%` : undefined;
});
