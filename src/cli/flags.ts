import { type Command as Commander, Option as Flag, InvalidArgumentError } from "commander";
import { overlay } from "../options/config.js";
import { type Mismatch, type Option, readValue, type Schema, type Settings } from "../options/schema.js";

/** Gives a command the flags of its schema. */
export function addFlags(parser: Commander, schema: Schema): void {
  for (const described of Object.values(schema)) {
    const { flag, help, choices, negation, heading } = described;
    if (flag === undefined) continue;
    const added = new Flag(flag, choices ? `${help} (${choices.join(", ")})` : help);
    if (flag.includes(" ")) added.argParser((text, earlier) => parseFlag(described, text, earlier));
    parser.optionsGroup(`${heading}:`).addOption(added);
    if (negation !== undefined) parser.option(`--no-${added.name()}`, negation);
  }
}

function parseFlag(described: Option<unknown>, text: string, earlier: unknown): unknown {
  const refuse = ({ expected, hint }: Mismatch): Error => new InvalidArgumentError(hint ?? `It must be ${expected}.`);
  return readValue(described, described.fromText?.(text, earlier) ?? text, { refuse });
}

/** Lays the flags that were given over the config's settings. */
export function applyFlags(configured: Settings, schema: Schema, given: Settings): Settings {
  return Object.entries(schema).reduce((settings, [path, { flag }]) => {
    const value = flag && given[new Flag(flag).attributeName()];
    // A `--no-` flag that was not given reads as true.
    if (value === true && flag?.startsWith("--no-")) return settings;
    const [key = "", inner] = path.split(".");
    return value === undefined ? settings : overlay(settings, { [key]: inner ? { [inner]: value } : value });
  }, configured);
}
