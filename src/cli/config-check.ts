import { SitemapError } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { didYouMean, quote } from "../base/wording.js";
import type { Command, Flag } from "./command.js";
import { CRAWL_FLAGS, SITE_FLAG } from "./common-flags.js";
import { keyOf, type Options } from "./flags.js";

const SECTIONS = ["build", "check", "audit", "submit", "serve"];
const SHARED_FLAGS: Flag[] = [
  SITE_FLAG,
  { spec: "--out <dir>", help: "" },
  { spec: "--state <file>", help: "" },
  { spec: "--rules <pair>", type: "pairs", help: "" },
  ...CRAWL_FLAGS,
];

/** The options that a config gives one command: the shared keys, then the command's own section. */
export function optionsFromConfig(config: Options, file: string, name: string, command: Command): Options {
  const flags = Object.values(command.flags).flat();
  const ownKeys = [...flags.map(keyOf), ...(command.configKeys ?? [])];
  const shared = Object.fromEntries(Object.entries(config).filter(([key]) => !SECTIONS.includes(key)));
  const misplaced = Object.keys(shared).find((key) => ownKeys.includes(key) && !SHARED_FLAGS.map(keyOf).includes(key));
  if (misplaced && SECTIONS.includes(name)) {
    throw new SitemapError("config", `${file}: "${misplaced}" is not a top-level key.`, {
      hint: `Move it into the "${name}" section.`,
    });
  }
  const top = checked(shared, { file, path: "", flags: SHARED_FLAGS, otherKeys: SECTIONS });
  const section = SECTIONS.includes(name) ? (config[name] ?? {}) : {};
  const own = checked(section, { file, path: `${name}.`, flags, otherKeys: command.configKeys ?? [] });
  const merged: Options = { ...top, ...(name === "submit" && lastBuildSettings(config.build)), ...own };
  for (const key of ["crawl", "rules"]) {
    if (isRecord(top[key]) && isRecord(own[key])) merged[key] = { ...top[key], ...own[key] };
  }
  return merged;
}

/** `submit` finds the last build's files through the settings that made them. */
function lastBuildSettings(build: unknown): Options {
  if (!isRecord(build)) return {};
  const shared = Object.entries(build).filter(([key]) => ["site", "out", "state"].includes(key));
  return { build, ...Object.fromEntries(shared) };
}

interface Scope {
  file: string;
  /** Of the object being checked, ending in a dot. */
  path: string;
  flags: Flag[];
  /** Allowed here, and checked elsewhere. */
  otherKeys: string[];
}

function checked(settings: unknown, scope: Scope): Options {
  const { file, path, flags, otherKeys } = scope;
  if (!isRecord(settings)) throw new SitemapError("config", `${file}: "${path.slice(0, -1)}" must be an object.`);
  const result: Options = {};
  for (const [key, value] of Object.entries(settings)) {
    const flag = flags.find((candidate) => keyOf(candidate) === key);
    const nested = flags
      .filter((candidate) => keyOf(candidate).startsWith(`${key}.`))
      .map((candidate) => ({ ...candidate, key: keyOf(candidate).slice(key.length + 1) }));
    if (!flag && nested.length === 0 && !otherKeys.includes(key)) throw unknownKey(key, scope);
    if (value === undefined || value === null) continue;
    if (nested.length > 0) result[key] = checked(value, { file, path: `${path}${key}.`, flags: nested, otherKeys: [] });
    else result[key] = flag ? checkedValue(value, flag, `${file}: "${path}${key}"`) : value;
  }
  return result;
}

function unknownKey(key: string, { file, path, flags, otherKeys }: Scope): SitemapError {
  const keys = flags.map(keyOf);
  const known = [...new Set([...keys.map((name) => name.replace(/\..*/, "")), ...otherKeys])];
  const hint = keys.includes(`crawl.${key}`) ? 'Move it into "crawl".' : didYouMean(key, known);
  return new SitemapError("config", `${file}: unknown key ${quote(path + key)}.`, {
    hint: hint ?? `The keys here are ${known.join(", ")}.`,
  });
}

function checkedValue(value: unknown, flag: Flag, subject: string): unknown {
  if (flag.richInConfig && (typeof value === "function" || isRecord(value))) return value;
  if (value === false && keyOf(flag) === "state") return value;
  if (typeof value === "string" && flag.type === "list") return [value];
  if (typeof value === "string" && flag.type === "words") return value.split(/[\s,]+/).filter(Boolean);
  if (value instanceof URL) return checkedValue(value.href, flag, subject);
  // `protocol: 0.84` and `sheet: 2` are natural to write.
  const typed = typeof value === "number" && flag.type === undefined && flag.spec.includes(" ") ? String(value) : value;
  const expected = expectation(typed, flag);
  if (expected === undefined) return typed;
  const hint = typeof typed === "string" && flag.choices ? didYouMean(typed, flag.choices) : undefined;
  // Headers carry secrets, so their values are never shown.
  const found = keyOf(flag).endsWith("header") ? "" : `, not ${quote(value)}`;
  throw new SitemapError("config", `${subject} must be ${expected}${found}.`, { hint });
}

/** What the value should have been, or undefined if it is right. */
function expectation(value: unknown, flag: Flag): string | undefined {
  const isText = (item: unknown): item is string => typeof item === "string";
  const unless = (right: boolean, expected: string): string | undefined => (right ? undefined : expected);
  if (!flag.spec.includes(" ")) return unless(typeof value === "boolean", "true or false");
  if (flag.spec.endsWith("]") && typeof value === "boolean") return undefined;
  if (flag.choices) return unless(isText(value) && flag.choices.includes(value), `one of ${flag.choices.join(", ")}`);
  switch (flag.type) {
    case "integer":
      return unless(Number.isInteger(value) && Number(value) >= 0, "a whole number");
    case "number":
      return unless(typeof value === "number" && value >= 0, "a number, 0 or more");
    case "number-or-text":
      return unless(typeof value === "number" || isText(value), "a number or text");
    case "list":
    case "words":
      return unless(Array.isArray(value) && value.every(isText), "a list of texts");
    case "pairs":
      return unless(isRecord(value) && Object.values(value).every(isText), "an object whose values are text");
    default:
      return unless(isText(value), "text");
  }
}
