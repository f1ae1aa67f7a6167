import { Decoder } from "../base/decode.js";
import { SitemapError } from "../base/error.js";
import { tryJson } from "../base/json.js";
import { sniff } from "../read/sniff.js";
import { LOG_LINE } from "./access-log/combined.js";
import { LOG_FORMATS, logParser } from "./access-log/parser.js";
import { unixLines } from "./lines.js";
import type { ListFile } from "./source.js";

/** With both, a line is a request in some log format. Neither counts inside a URL. */
const VISITOR = /(?:^|[\s",;|=[])(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){3,7}|::1)(?:$|[\s",;|:\]])/;
const METHOD = /(?:^|[\s",;|=])(?:GET|HEAD|POST)[\s",;|]/;

const LINES_TRIED = 10;

/** What is not a list, by its first bytes, with the way to make it one. */
const FOREIGN: [magic: RegExp, what: string, hint: string][] = [
  [
    /^\xd0\xcf.\xe0/,
    "an old Excel file (.xls) or one with a password",
    "Save it as xlsx without a password, or as CSV.",
  ],
  [/^%PDF-/, "a PDF", "Export the list as CSV or text."],
  [/^\{\\rtf/, "rich text (RTF)", "Save it as plain text."],
  [/^(?:BZh\d|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf)/, "compressed with something other than gzip", "Unpack it first."],
];

/** The text of a file's first bytes. A line that they cut is left out, unless it is the only one. */
export async function headText(head: Buffer, isWhole: boolean, encoding?: string): Promise<string> {
  const text = unixLines(await new Decoder(encoding).write(head, isWhole));
  return isWhole ? text : text.slice(0, text.lastIndexOf("\n") + 1 || undefined);
}

function isJson(line: string): boolean {
  return tryJson(line) !== undefined;
}

/** An article about HTTP may hold both marks too, but is long, and not in most rows. */
function areRequests(rows: string[]): boolean {
  const requests = rows.filter((row) => row.length < 2000 && METHOD.test(row) && VISITOR.test(row));
  return requests.length * 2 > rows.length;
}

/** Whether a file is XML or HTML. A server may have printed warnings before its sitemap, but JSON may quote one. */
export function isMarkup(head: string): boolean {
  if (/^\s*<(?!https?:)/.test(head)) return true;
  const startsAsJson = /^\s*(?:[{"]|\[\s*["{[])/.test(head);
  return !startsAsJson && /xmlns|<urlset>|<sitemapindex>/.test(head) && "rootAt" in sniff(head);
}

/** Tells apart the kinds of file that have no signature. `text` may still be a table, which takes a closer look. */
export function detectFormat({ bytes, head, name }: ListFile): "sitemap" | "json" | "jsonl" | "log" | "text" {
  const magic = bytes.head.toString("latin1", 0, 16);
  const refuse = (what: string, hint: string): SitemapError =>
    new SitemapError("unreadable", `${name} is ${what}, not a list of URLs.`, { hint });
  const foreign = FOREIGN.find(([start]) => start.test(magic));
  if (foreign) throw refuse(foreign[1], foreign[2]);
  const start = head.trimStart().replace(/^(?:(?:```|\/\/).*\n\s*){1,50}(?=[[{])/, "");
  if (/^(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body|table)\b/is.test(start)) {
    throw refuse("an HTML page", "Give the folder that holds the site's pages. If it is a table, save it as CSV.");
  }
  const lines = start.split("\n", LINES_TRIED).filter((line) => line.trim() !== "");
  const [first = ""] = lines;
  if (isMarkup(head)) return "sitemap";
  if (/^user-agent\s*:/im.test(lines.join("\n")) && /^(?:#|user-agent|sitemap)/i.test(first)) {
    throw refuse("a robots.txt", "Name its folder, with --from sitemap, to read the sitemaps in it.");
  }
  const isLog = lines.some((line) => LOG_LINE.test(line));
  const parse = logParser();
  // Caddy's own messages may fill the start of its log.
  const rows = start
    .split("\n", LINES_TRIED * 10)
    .filter((line) => parse(line) !== "other")
    .slice(0, LINES_TRIED);
  if (!isLog && areRequests(rows)) {
    if (rows.some((row) => parse(row) !== "bad")) return "log";
    // Read as a list, it would publish private URLs, or the visitors' addresses themselves.
    throw new SitemapError("unreadable", `${name} is an access log, but not in ${LOG_FORMATS}.`, {
      hint: "Make a list of its public URLs. If it is a list already, name its kind with --from.",
    });
  }
  if (/^\[\s*(?:["{[\]']|\/[/*]|null|$)/.test(start)) return "json";
  const objects = lines.filter((line) => /^\s?\{/.test(line) && isJson(line)).length;
  if (start.startsWith("{")) return objects > 0 || /\}\s*$/.test(first) ? "jsonl" : "json";
  if (objects > 0 || (/^".*\\/.test(first) && lines.every(isJson))) return "jsonl";
  if (isLog) return "log";
  // biome-ignore lint/suspicious/noControlCharactersInRegex: text has next to none of these
  if ((start.match(/[\0-\x08\x0e-\x1f]/g)?.length ?? 0) > 3 + start.length / 50) {
    throw refuse("binary data", "Give a text list, CSV, xlsx, JSON, an access log, an SQLite file or a sitemap.");
  }
  return "text";
}
