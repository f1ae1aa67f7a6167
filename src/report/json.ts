import { randomUUID } from "node:crypto";
import type { Finding } from "../base/finding.js";
import { isRecord } from "../base/json.js";
import { each } from "../base/pieces.js";
import { printable } from "../base/wording.js";
import type { Report } from "./report.js";

export function render({ result }: Report): Generator<string> {
  const { summary, files, counts, omitted, notes, site, outcomes, coverage, sections, indexing } = result;
  const listed = (all: Finding[]): Generator<object> => each(all, ({ excerpt, ...finding }) => finding);
  const findings = listed(result.findings);
  const baseline = result.baseline && { ...result.baseline, knownFindings: listed(result.baseline.knownFindings) };
  const ofAudit = { site, outcomes, coverage, sections, against: result.against?.values(), indexing };
  return toJson({ summary, findings, counts, omitted, notes, files, baseline, ...ofAudit });
}

/** Indented JSON. Any iterable in it that is no array is written as one, an item at a time. */
export function* toJson(value: unknown, indent = "  "): Generator<string> {
  const lists: Iterable<unknown>[] = [];
  const gap = randomUUID();
  const leaveGap = (_key: string, part: unknown): unknown =>
    isRecord(part) && Symbol.iterator in part && lists.push(part as Iterable<unknown>) ? gap : part;
  const frame = safeToPrint(JSON.stringify(value, leaveGap, indent)).split(`"${gap}"`);
  for (const [at, text] of frame.entries()) {
    yield text;
    const list = lists[at];
    if (list) yield* itemsOf(list, /\n *(?=.*$)/.exec(text)?.[0] ?? "", indent);
  }
  yield "\n";
}

function* itemsOf(list: Iterable<unknown>, margin: string, indent: string): Generator<string> {
  let before = "[";
  for (const item of list) {
    yield before + margin + indent + safeToPrint(JSON.stringify(item, null, indent)).replaceAll("\n", margin + indent);
    before = ",";
  }
  yield before === "[" ? "[]" : `${margin}]`;
}

/** `JSON.stringify` leaves C1 controls, direction overrides and GitHub's log commands as they are. */
function safeToPrint(json: string): string {
  return json.replace(/[^\n -~]+/g, printable).replaceAll("##[", "#\\u0023[");
}
