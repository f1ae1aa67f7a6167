import { existsSync } from "node:fs";
import { isRemote } from "../base/address.js";
import { isRecord } from "../base/json.js";
import type { Secrets } from "../base/secrets.js";

/** `Name: value` anywhere, and without the space too after something like `--header` or a name that is plainly a header's. */
const HEADER = /^(?:[\w-]+:\s|(?:x-[\w-]+|cookie|authorization):)/i;
const HEADER_FLAG = /^(?:--?head[\w-]*|-H)(?:[=\s]|$)/;
/** A list of sources may be the URLs themselves, by the million. */
const MAX_ITEMS = 100;

/** Looks at every argument, since one that is mistyped or misplaced is the likeliest to be quoted back. */
export function learnArguments(secrets: Secrets, argv: readonly string[]): void {
  let lacksQuotes = false;
  for (const [index, argument] of argv.entries()) {
    const value = argument.replace(/^(?:--?[\w-]+[=\s]|-H)/, "");
    if (existsSync(value)) continue;
    const flag = value === argument ? (argv[index - 1] ?? "") : argument;
    secrets.learnAddress(value);
    if (HEADER.test(value) || (HEADER_FLAG.test(flag) && !isRemote(value))) secrets.learnHeader(value);
    // The shell has split `--header Authorization: Bearer x` into three.
    lacksQuotes &&= !argument.startsWith("--") && !isRemote(argument);
    if (lacksQuotes && argument.length > 2) secrets.learn(argument);
    lacksQuotes ||= /^[\w-]+:$/.test(value);
  }
}

/** The addresses and headers in a config's settings. */
export function learnSettings(secrets: Secrets, settings: unknown, key = ""): void {
  if (typeof settings === "string") {
    if (key === "header") secrets.learnHeader(settings);
    else secrets.learnAddress(settings);
  } else if (Array.isArray(settings)) {
    for (const item of settings.slice(0, MAX_ITEMS)) if (!Array.isArray(item)) learnSettings(secrets, item, key);
  } else if (isRecord(settings) && key !== "sources") {
    for (const [name, value] of Object.entries(settings)) learnSettings(secrets, value, name);
  }
}
