import { decodePath } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { packageVersion } from "../base/version.js";
import { quote } from "../base/wording.js";

export type RequestHeaders = Record<string, string>;

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const SET_BY_THE_CLIENT =
  /^(?:connection|content-length|expect|keep-alive|transfer-encoding|upgrade|proxy-authorization)$/;

export function defaultUserAgent(): string {
  return `sitemapsmith/${packageVersion()}`;
}

/** What every host is sent. */
export function commonHeaders(userAgent: string): RequestHeaders {
  return { "user-agent": wireValue("User-Agent", userAgent), accept: "*/*", "accept-encoding": "gzip, deflate, br" };
}

/** What only the target's origin is sent: the user's `Name: value` lines, and the credentials in its address. */
export function targetHeaders(target: URL, lines: readonly string[]): RequestHeaders {
  const headers = new Map<string, string>();
  for (const [index, line] of lines.entries()) {
    const name = line
      .slice(0, Math.max(0, line.indexOf(":")))
      .trim()
      .toLowerCase();
    // A line may be a secret, so it is named by its number.
    if (!NAME.test(name))
      throw new SitemapError("usage", `--header number ${index + 1} does not have the form "Name: value".`, {
        hint: 'Write it as in --header "Cookie: preview=1".',
      });
    if (SET_BY_THE_CLIENT.test(name))
      throw new SitemapError("usage", `--header cannot set ${quote(name)}, which belongs to the connection.`, {
        hint: "Leave that header out.",
      });
    const value = wireValue(name, line.slice(line.indexOf(":") + 1).trim());
    const earlier = headers.get(name);
    headers.set(name, earlier === undefined ? value : `${earlier}${name === "cookie" ? ";" : ","} ${value}`);
  }
  if ((target.username || target.password) && !headers.has("authorization")) {
    const credentials = `${decodePath(target.username)}:${decodePath(target.password)}`;
    headers.set("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
  }
  return Object.fromEntries(headers);
}

/** Headers travel as bytes, one for each character, so text goes as its UTF-8. */
function wireValue(name: string, value: string): string {
  if (!/(?!\t)\p{Cc}/u.test(value)) return Buffer.from(value).toString("latin1");
  throw new SitemapError("usage", `The value of the header ${quote(name)} holds a line break or control character.`, {
    hint: "Give each header on one line, with a --header of its own.",
  });
}
