import { InvalidArgumentError, Option } from "commander";
import { isRecord } from "../base/json.js";
import { didYouMean } from "../base/wording.js";
import type { Flag } from "./command.js";

export type Options = Record<string, unknown>;

/** The flag's place in the options and in the config: `maxUrls`, `crawl.rate`. */
export function keyOf(flag: Flag): string {
  return flag.key ?? new Option(flag.spec).attributeName();
}

export function toOption(flag: Flag): Option {
  const help = flag.choices ? `${flag.help} (${flag.choices.join(", ")})` : flag.help;
  const option = new Option(flag.spec, help);
  return flag.spec.includes(" ") ? option.argParser((text, previous) => parseValue(flag, text, previous)) : option;
}

function parseValue(flag: Flag, text: string, previous: unknown): unknown {
  const earlier: unknown[] = Array.isArray(previous) ? previous : [];
  const number = text.trim() === "" ? Number.NaN : Number(text);
  switch (flag.type) {
    case "integer":
      if (/^(?:\d+|\d{1,3}(?:[,_]\d{3})+)$/.test(text)) return Number(text.replace(/[,_]/g, ""));
      throw new InvalidArgumentError("It must be a whole number.");
    case "number":
      if (Number.isFinite(number) && number >= 0) return number;
      throw new InvalidArgumentError("It must be a number, 0 or more.");
    case "number-or-text":
      return Number.isFinite(number) ? number : text;
    case "list":
      return [...earlier, text];
    case "words":
      return [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];
    case "pairs": {
      const equals = text.indexOf("=");
      if (equals < 1) throw new InvalidArgumentError("It must have the form KEY=VALUE.");
      return { ...(isRecord(previous) ? previous : {}), [text.slice(0, equals).trim()]: text.slice(equals + 1).trim() };
    }
    default:
      if (!flag.choices || flag.choices.includes(text)) return text;
      throw new InvalidArgumentError(didYouMean(text, flag.choices) ?? `It must be one of ${flag.choices.join(", ")}.`);
  }
}

/** Lays the flags that were given over the config's options. */
export function applyFlags(base: Options, flags: Flag[], given: Options): Options {
  const options = { ...base };
  for (const flag of flags) {
    const value = given[new Option(flag.spec).attributeName()];
    if (value === undefined) continue;
    const [key = "", inner] = keyOf(flag).split(".");
    const addition = inner === undefined ? value : { [inner]: value };
    const current = options[key];
    options[key] = isRecord(current) && isRecord(addition) ? { ...current, ...addition } : addition;
  }
  return options;
}
