import { join } from "node:path";
import * as v from "valibot";
import type { Place } from "../base/finding.js";
import { quote } from "../base/wording.js";
import { PatternText } from "./config.js";
import { badRule } from "./faults.js";
import type { Deployment } from "./host.js";
import { textIn } from "./text-file.js";

// Netlify and Cloudflare write `_redirects` and `_headers` alike, and each gives them its own meaning.

export interface HeaderBlock {
  pattern: string;
  place: Place;
  /** By lower-case name, with repeats joined. */
  set: Map<string, string>;
  unset: string[];
}

function linesIn(name: string, { files, report }: Deployment): [text: string, place: Place][] {
  const file = join(files.root, name);
  const whole = textIn(file) ?? "";
  const lines = whole
    .split(/\r\n?|\n/)
    .map((text, index): [string, Place] => [text.trim(), { file, line: index + 1 }])
    .filter(([text]) => text !== "" && !text.startsWith("#"));
  const [, garbled] = lines.find(([text]) => /[\0\ufffd]/.test(text)) ?? [];
  const message = "The file is not UTF-8, so this line and others like it match nothing.";
  if (garbled) report(badRule(garbled, message, "Save it as UTF-8."));
  // UTF-16 would otherwise be a fault on every line.
  return garbled && whole.includes("\0") ? [] : lines;
}

function isUsable(pattern: string, place: Place, { report }: Deployment): boolean {
  if (v.is(PatternText, pattern)) return true;
  report(badRule(place, `${quote(pattern, 60)} is too long, so it is ignored.`));
  return false;
}

export function redirectLines(deployment: Deployment): [words: string[], place: Place][] {
  return linesIn("_redirects", deployment).flatMap(([text, place]): [string[], Place][] => {
    const words = text.replace(/\s#.*/s, "").trim().split(/\s+/);
    return isUsable(words[0] ?? "", place, deployment) ? [[words, place]] : [];
  });
}

export function headerBlocks(deployment: Deployment): HeaderBlock[] {
  const blocks: HeaderBlock[] = [];
  for (const [text, place] of linesIn("_headers", deployment)) {
    const block = blocks.at(-1);
    const [, name, value] = /^([^\s:]+)\s*:\s*(.+)/.exec(text) ?? [];
    if (/^(?:\/|\S+:\/\/)/.test(text)) {
      blocks.push({ pattern: text, place, set: new Map(), unset: [] });
    } else if (block && text.startsWith("! ")) {
      block.unset.push(text.slice(2).trim().toLowerCase());
    } else if (block && name !== undefined && value !== undefined) {
      const before = block.set.get(name.toLowerCase());
      block.set.set(name.toLowerCase(), before === undefined ? value : `${before}, ${value}`);
    } else {
      const fault = name === undefined ? 'is neither a path that starts with "/" nor a header' : "has no path above it";
      deployment.report(badRule(place, `${quote(text, 60)} ${fault}, so it is ignored.`));
    }
  }
  return blocks.filter(({ pattern, place }) => isUsable(pattern, place, deployment));
}
