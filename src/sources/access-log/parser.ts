import { isRecord, tryJson } from "../../base/json.js";
import { isRemark } from "../table/cells.js";
import { parseCombined } from "./combined.js";
import { requestOf } from "./records.js";
import type { LoggedRequest } from "./request.js";

export const LOG_FORMATS =
  "common or combined format, JSON lines of nginx, Caddy or Cloudflare, or CloudFront's format";

/** `other` is a line that claims to be no request, and `bad` one that cannot be read. */
export type LogLine = LoggedRequest | "other" | "bad";

/** CloudFront only ever adds fields at the end, so these hold for lines that grep has parted from their header. */
const CLOUDFRONT_COLUMNS =
  "date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header cs-protocol cs-bytes time-taken x-forwarded-for".split(
    " ",
  );
const CLOUDFRONT_START = /^\d{4}-\d\d-\d\d\t[\d:]{8}\t[A-Z]{3}\d/;

/** Gives the parser for the lines of one log. Each line tells its own format, so joined logs may mix them. */
export function logParser(): (line: string) => LogLine {
  let named: string[] | undefined;
  return (line) => {
    if (line.startsWith("{")) return parseRecord(line);
    const request = parseCombined(line);
    if (request) return request;
    const text = line.trim();
    if (text.startsWith("#Fields:")) named = text.split(/\s+/).slice(1);
    if (text === "" || text.startsWith("#") || isRemark(text)) return "other";
    if (text.startsWith("{")) return parseRecord(text);
    const cells = text.split("\t");
    const columns = named ?? CLOUDFRONT_COLUMNS;
    const fits = named ? cells.length === named.length : cells.length >= columns.length && CLOUDFRONT_START.test(text);
    if (!fits) return "bad";
    return requestOf(Object.fromEntries(columns.map((name, at) => [name, cells[at]]))) ?? "bad";
  };
}

function parseRecord(line: string): LogLine {
  const record = tryJson(line);
  if (!isRecord(record)) return "bad";
  // Caddy may write its own messages to the same file. Those on errors repeat the request.
  const isMessage = "level" in record && "msg" in record && !("resp_headers" in record || "size" in record);
  return isMessage && "ts" in record ? "other" : (requestOf(record) ?? "bad");
}
