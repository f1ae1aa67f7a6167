import { describeCause } from "../../base/error.js";
import { isFields } from "../../base/json.js";
import { formatBytes, printable } from "../../base/wording.js";
import type { Site } from "../../protocol/site.js";

const MAX_BODY_BYTES = 10 * 1024 * 1024;

/** A request that is refused before it reaches the store. */
export class BadRequest extends Error {
  readonly status: number;
  readonly code: string;
  readonly hint: string;

  constructor(status: number, code: string, message: string, hint: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.hint = hint;
  }
}

function malformed(message: string): BadRequest {
  return new BadRequest(400, "bad-request", message, "Send a JSON array, or JSON Lines, in UTF-8.");
}

function tooLarge(): BadRequest {
  return new BadRequest(413, "too-large", `The body is over ${formatBytes(MAX_BODY_BYTES)}.`, "Send it in parts.");
}

async function readText(request: Request): Promise<string> {
  const { headers } = request;
  if ((headers.get("content-encoding") ?? "identity") !== "identity") {
    throw new BadRequest(415, "bad-request", "The body is compressed.", "Send it without Content-Encoding.");
  }
  if (Number(headers.get("content-length")) > MAX_BODY_BYTES) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) break;
      chunks.push(chunk);
    }
  } catch {
    throw malformed("The body was cut short.");
  }
  if (size > MAX_BODY_BYTES) {
    // The rest is thrown away. Closing the connection instead would keep many clients from reading the answer.
    request.body?.pipeTo(new WritableStream()).catch(() => {});
    throw tooLarge();
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw malformed("The body is not UTF-8.");
  }
}

/** One JSON value, or an array of the values of JSON Lines. The text decides, since few webhooks let one set the type. */
function parse(text: string): unknown {
  if (text.trim() === "") throw malformed("The body is empty.");
  const notJson = (subject: string, error: unknown): BadRequest =>
    malformed(`${subject} is not JSON: ${printable(describeCause(error))}.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    if (/^\s*(?:\[|\{\s*\n)/.test(text)) throw notJson("The body", error);
  }
  return text.split("\n").flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [JSON.parse(line)];
    } catch (error) {
      throw notJson(`Line ${index + 1} of the body`, error);
    }
  });
}

export async function readRows(request: Request): Promise<unknown[]> {
  const value = parse(await readText(request));
  return Array.isArray(value) ? value : [value];
}

const URL_KEY = /^(?:urls?|loc|link|\w*permalink)$/i;

/** A list of URLs, or the URLs of the site that a webhook's own payload names at any depth. */
export async function readPageUrls(request: Request, site: Site): Promise<unknown[]> {
  const payload = parse(await readText(request));
  if (Array.isArray(payload)) return payload;
  if (!isFields(payload)) return [payload];
  const urls: string[] = [];
  const pending: [string, unknown][] = Object.entries(payload);
  for (const [key, value] of pending) {
    if (Array.isArray(value)) for (const item of value) pending.push([key, item]);
    else if (isFields(value)) for (const field of Object.entries(value)) pending.push(field);
    else if (typeof value === "string" && URL_KEY.test(key) && /^(?:https?:)?\//i.test(value)) urls.push(value);
  }
  const own = urls.filter((url) => typeof site.locate(url) === "string");
  if (own.length > 0) return own;
  const hint = 'Send an array of URLs, or an object with a "url" or "permalink" in it.';
  throw new BadRequest(422, "invalid-entry", `The body names no URL under ${site.base}.`, hint);
}
