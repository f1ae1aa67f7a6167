import { join } from "node:path";
import { glob } from "tinyglobby";
import { SitemapError } from "../../../base/error.js";
import { isRecord, tryJson } from "../../../base/json.js";
import { countOf, formatNumber, printable } from "../../../base/wording.js";
import { nameOfPath, openFile } from "../../../read/bytes.js";
import { LOG_FORMATS, logParser } from "../../../sources/access-log/parser.js";
import type { LoggedRequest } from "../../../sources/access-log/request.js";
import { blocksOf, textOf } from "../../../sources/lines.js";
import { expandPaths } from "../paths.js";

/** More bad lines than both of these are not slips, but another format. */
const MOST_BAD_LINES = 10;
const MOST_BAD_SHARE = 0.1;
const SHOWN_LENGTH = 300;

/** nginx and Apache keep these in the same folder, and in a container on the same stream. */
const ERROR_LINE = /^(?:\d{4}\/\d\d\/\d\d [\d:]{8}|\[\w{3} \w{3} [ \d]\d [\d:.]+ \d{4}\]) \[[\w:]+\] /;

/** Why a line is of no use, and what to do if the whole log is like it. */
const FLAWS = {
  format: ["is not in a known format", `Give an access log in ${LOG_FORMATS}.`],
  fields: [
    "is JSON, but lacks a method, an address or a status under a known name",
    "Name the keys as nginx names its variables: request, status, time_iso8601 and http_user_agent.",
  ],
  agent: [
    "has no user agent, so the bots cannot be told from other visitors",
    "Log in the combined format, or add the user agent to the log's fields.",
  ],
  time: ["has no time that can be read", "Add the time of each request to the log's fields."],
} as const;

interface BadLine {
  line: number;
  text: string;
  flaw: keyof typeof FLAWS;
}

export interface ReadLog {
  lines: number;
  badLines: number;
  /** As `file:line`. */
  firstBad?: string;
}

/** The files that these paths, folders and globs name, each once. */
export function findLogs(specs: readonly string[]): Promise<string[]> {
  return expandPaths(specs, "--logs", async (folder) =>
    (await glob("**", { cwd: folder })).map((path) => join(folder, path)),
  );
}

/** Passes on each request that has a time and a user agent, from at least the first `enough` lines. */
export async function readRequests(
  path: string,
  take: (request: LoggedRequest) => void,
  { signal, enough = Number.POSITIVE_INFINITY }: { signal?: AbortSignal | undefined; enough?: number },
): Promise<ReadLog> {
  const name = nameOfPath(path);
  const parse = logParser();
  let lines = 0;
  let badLines = 0;
  let first: BadLine | undefined;
  for await (const block of blocksOf(textOf((await openFile(path)).chunks), name)) {
    signal?.throwIfAborted();
    let line = block.firstLine - 1;
    for (const text of block.text.split("\n")) {
      line++;
      const request = parse(text);
      if (request === "other" || (request === "bad" && ERROR_LINE.test(text))) continue;
      lines++;
      if (request !== "bad" && request.agent !== undefined && request.time > 0) take(request);
      else if (badLines++ === 0) first = { line, text, flaw: flawOf(request, text) };
    }
    if (lines >= enough) break;
  }
  if (first && (badLines === lines || badLines > Math.max(MOST_BAD_LINES, lines * MOST_BAD_SHARE))) {
    const [flaw, hint] = FLAWS[first.flaw];
    const share = `${formatNumber(badLines)} of the ${countOf(lines, "line")} read cannot be used`;
    throw new SitemapError("unreadable", `${name}:${first.line} ${flaw} (${share}): ${masked(first.text)}`, { hint });
  }
  return { lines, badLines, ...(first && { firstBad: `${name}:${first.line}` }) };
}

function flawOf(request: LoggedRequest | "bad", text: string): BadLine["flaw"] {
  if (request === "bad") return isRecord(tryJson(text)) ? "fields" : "format";
  return request.agent === undefined ? "agent" : "time";
}

/** A line without what could tell of a visitor: addresses, names, queries, cookies and keys. */
function masked(line: string): string {
  const text = line
    .slice(0, SHOWN_LENGTH * 2)
    .replaceAll("\t", " ")
    .replace(/^[^"[{]+(?= \[\d\d?\/\w{3}\/)/, (start) => start.replace(/[^\s-]\S*/g, "***"))
    .replace(/\d{1,3}(?:\.\d{1,3}){3}|[\da-f:]*::[\da-f:]*|(?:[\da-f]{1,4}:){7}[\da-f]{1,4}|[\w.+-]+@[\w.-]+/gi, "***")
    .replace(/\?[^\s"]+/g, "?***")
    .replace(/=[^\s"]+/g, "=***")
    .replace(/("[\w()-]*(?:cookie|authorization|token|key|_user|username)\)?":\s*\[?")[^"]*/gi, "$1***");
  return printable(line.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text);
}
