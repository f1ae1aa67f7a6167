import { type LoggedRequest, splitRequestLine } from "./request.js";
import { logTime } from "./time.js";

/** Common log format, which combined format starts with: an optional virtual host, the client, time, request and status. */
export const LOG_LINE =
  /^\s*(?:([a-z\d.-]+)(?::\d+ |(?<=[a-z]) (?=[\da-f]*[.:][\da-f.:]+,? )))?([^\s,;"]+(?:, \S+){0,10})(?: \S+){2,4} \[(\d\d?\/\w{3}\/\d{4}:[^\]]{8,20})\] "((?:[^"\\]|\\.){0,20000})" (\d{3})\b/i;

export function parseCombined(line: string): LoggedRequest | undefined {
  const match = LOG_LINE.exec(line);
  if (!match) return undefined;
  const [start, server, client = "", time, request = "", status] = match;
  const [method, target] = splitRequestLine(request);
  // Sites add fields on both sides of the user agent, so all that follows the referrer stands for it.
  const referrerEnd = line.indexOf('" ', start.length);
  const rest = referrerEnd >= 0 && line.includes('"', referrerEnd + 1) ? line.slice(referrerEnd + 2) : undefined;
  return {
    time: logTime(time),
    method,
    target: target.includes("\\") ? unescaped(target) : target,
    status: Number(status),
    host: undefined,
    server,
    scheme: undefined,
    agent: rest,
    client,
    forwarded: rest ?? "",
  };
}

/** Servers write bytes beyond ASCII as \xC3, and Apache puts a backslash before a quote. */
function unescaped(target: string): string {
  return target.replace(/\\x([\da-f]{2})|\\(.)/gi, (_, hex, char) => (hex ? `%${hex.toUpperCase()}` : char));
}
