import { decodePath } from "./address.js";
import { describeCause, SitemapError, systemCode } from "./error.js";
import { printable } from "./wording.js";

export const CONNECT_TIMEOUT_MS = 15_000;

const PASSWORD_PARAMETER = /[?&]\w{0,20}password=([^&]*)/gi;

/** A database URL for messages: no user, password or parameters, even when the password is not escaped. */
export function databaseName(url: string): string {
  return printable(
    url
      .replace(PASSWORD_PARAMETER, "")
      .replace(/\/\/.*@/s, "//")
      .replace(/[?&].*/s, ""),
  );
}

/** Refuses a URL whose password a driver would cut in two, and then show as a host or database name. */
export function checkDatabaseUrl(url: string): void {
  // A PostgreSQL URL may name a user and no host, which `URL` does not allow.
  const parsed = URL.parse(url.replace("@/", "@host/"));
  if (parsed && !parsed.pathname.includes("@") && !url.includes("#") && !/^\?[^=]*@/.test(parsed.search)) return;
  throw new SitemapError("usage", `The connection string for ${databaseName(url)} is not a valid URL.`, {
    hint: "In a password, write / as %2F, ? as %3F and # as %23.",
  });
}

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing is listening there",
  ECONNRESET: "the connection was lost",
  EPIPE: "the connection was lost",
  ENOTFOUND: "no such host",
  EAI_AGAIN: "the host's name could not be looked up",
  ETIMEDOUT: "it did not answer in time",
};

/** What a driver threw, in words that fit after a colon and never hold the URL's password. */
export function databaseCause(error: unknown, url: string): string {
  const typed = [/\/\/[^:/]*:(.*)@/s.exec(url)?.[1], ...Array.from(url.matchAll(PASSWORD_PARAMETER), (m) => m[1])];
  let text = NETWORK_CAUSES[systemCode(error) ?? ""] ?? describeCause(error);
  for (const password of typed) {
    if (password) text = text.replaceAll(password, "***").replaceAll(decodePath(password), "***");
  }
  return printable(text.replace(/\.$/, ""));
}

/** The error for a failed connection. It has no `cause`, since a driver's error may carry the whole URL. */
export function connectionError(error: unknown, url: string, passwordVariable: string): SitemapError {
  const cause = databaseCause(error, url);
  return new SitemapError("network", `Cannot connect to ${databaseName(url)}: ${cause}.`, {
    hint: /password|denied|sasl/i.test(cause)
      ? `Give the user in the URL, and the password there or in ${passwordVariable}.`
      : "Check the host, port and database name, and that the server is running.",
  });
}
