import { readFile } from "node:fs/promises";
import * as v from "valibot";
import { decodeBytes } from "../base/decode.js";
import { cannot, SitemapError, systemCode } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { parseJson } from "../base/lenient-json.js";
import { printable, quote } from "../base/wording.js";
import type { AcceptedFinding } from "./baseline.js";

const VERSION = 1;
const FORMAT = "sitemapsmith-baseline";
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7})/m;
const RENEW = "Restore it from version control, or write it anew with --update-baseline.";

const fact = v.optional(v.string());
const LINE = v.strictObject({
  rule: v.string(),
  url: fact,
  file: fact,
  field: fact,
  value: fact,
  target: fact,
  count: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1)), 1),
});

/** With `onDamage`, the file is about to be replaced, so a missing or damaged baseline counts as an empty one. */
export async function readBaseline(file: string, onDamage?: (message: string) => void): Promise<AcceptedFinding[]> {
  const bytes = await readFile(file).catch((cause: unknown) => {
    const isMissing = systemCode(cause) === "ENOENT";
    if (isMissing && onDamage) return Buffer.of();
    const hint = isMissing ? "Write it with --update-baseline, and commit it." : undefined;
    throw cannot("unreadable", `read the baseline ${quote(file)}`, cause, hint);
  });
  const text = await decodeBytes(bytes);
  const isBlank = text.trim() === "";
  if (!isBlank && !text.includes(`"${FORMAT}"`)) {
    throw new SitemapError("usage", `${quote(file)} is not a baseline, and was left as it is.`, {
      hint: "Give the baseline a file of its own, and write it with --update-baseline.",
    });
  }
  const accepted = isBlank ? "it is empty" : parse(text, file);
  if (typeof accepted !== "string") return accepted;
  const message = `The baseline ${quote(file)} is damaged: ${accepted}.`;
  if (!onDamage) throw new SitemapError("unreadable", message, { hint: RENEW });
  if (!isBlank) onDamage(message);
  return [];
}

/** A string says what is wrong with it. */
function parse(text: string, file: string): AcceptedFinding[] | string {
  const conflict = text.search(CONFLICT_MARKER);
  if (conflict >= 0) return `line ${text.slice(0, conflict).split("\n").length} has the marker of a merge conflict`;
  const stored = parseJson(text);
  if (stored === undefined) return "it is not valid JSON";
  if (!isRecord(stored) || stored.format !== FORMAT) return 'it has no "format" at its top';
  const { version, findings } = stored;
  if (typeof version === "number" && version > VERSION) {
    throw new SitemapError(
      "unreadable",
      `The baseline ${quote(file)} is of version ${version}, from a later release.`,
      {
        hint: "Upgrade sitemapsmith.",
      },
    );
  }
  if (version !== VERSION) return `its "version" is not ${VERSION}`;
  if (!Array.isArray(findings)) return 'it has no list of "findings"';
  const { success, output, issues } = v.safeParse(v.array(LINE), findings, { abortEarly: true });
  if (success) return output;
  const [index, key] = issues[0].path?.map((step) => step.key) ?? [];
  return `finding ${Number(index) + 1} ${key === undefined ? "is not an object" : `has a wrong or missing ${quote(key)}`}`;
}

/** One finding a line, so that a diff shows what a change accepts. */
export function* baselineText(accepted: readonly AcceptedFinding[]): Generator<string> {
  yield `{\n  "format": "${FORMAT}",\n  "version": ${VERSION},\n  "findings": [`;
  for (const [index, { count, ...facts }] of accepted.entries()) {
    yield `${index === 0 ? "" : ","}\n    ${printable(JSON.stringify(count === 1 ? facts : { ...facts, count }))}`;
  }
  yield "\n  ]\n}\n";
}
