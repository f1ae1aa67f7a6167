import type { Finding, LeftOut } from "./finding.js";
import { hidePasswords } from "./secrets.js";
import { quote } from "./wording.js";

/** The call ran, and declined to publish or send. The CLI exits with 1. */
const REFUSALS = ["empty", "shrink", "strict", "too-large", "invalid-entry", "refused"] as const;

export type ErrorCode =
  | (typeof REFUSALS)[number]
  | "usage"
  | "config"
  | "unreadable"
  | "ambiguous"
  | "network"
  | "limit"
  | "missing-dependency"
  | "unwritable"
  | "locked"
  | "state";

interface ErrorDetails {
  /** The next step. */
  hint?: string;
  findings?: Finding[];
  leftOut?: LeftOut[];
  cause?: unknown;
}

/** Every expected failure. The message names the cause and the place; `code` is stable across releases. */
export class SitemapError extends Error {
  override readonly name = "SitemapError";
  readonly code: ErrorCode;
  readonly hint: string | undefined;
  readonly findings: Finding[];
  /** For a refused build with `explain`: what it left out. */
  readonly leftOut: LeftOut[] | undefined;

  constructor(code: ErrorCode, message: string, { hint, findings = [], leftOut, cause }: ErrorDetails = {}) {
    super(hidePasswords(message), cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint && hidePasswords(hint);
    this.findings = findings;
    this.leftOut = leftOut;
  }
}

export function invalidOption(flag: string, value: unknown, expected: string, hint?: string): SitemapError {
  return new SitemapError("usage", `${flag} must be ${expected}, not ${quote(value)}.`, { hint });
}

export function isRefusal(error: SitemapError): boolean {
  // A site that is out of order keeps the code of the request that failed.
  const isOutage = error.code === "network" && error.findings.some(({ rule }) => rule === "site-unavailable");
  return isOutage || REFUSALS.some((code) => code === error.code);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: "no such file or folder",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EISDIR: "it is a folder",
  ENOTDIR: "part of the path is not a folder",
  EEXIST: "a file of that name is in the way",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is larger than the system allows",
  EROFS: "the file system is read-only",
};

/** The cause of any thrown value, in words that fit after a colon. */
export function describeCause(error: unknown): string {
  return SYSTEM_CAUSES[systemCode(error) ?? ""] ?? (error instanceof Error ? error.message : String(error));
}

/** The error for an action that the system refused. `action` completes "Cannot". */
export function cannot(code: ErrorCode, action: string, cause: unknown, hint?: string): SitemapError {
  return new SitemapError(code, `Cannot ${action}: ${describeCause(cause)}.`, { hint, cause });
}

/** Loads optional peer packages, and turns their absence into the command that installs them. */
export async function importOptional<T>(packages: string, purpose: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (cause) {
    if (!systemCode(cause)?.endsWith("MODULE_NOT_FOUND")) throw cause;
    throw new SitemapError("missing-dependency", `${purpose} needs a package that is not installed.`, {
      hint: `Run: npm install ${packages}\nAdd --global if sitemapsmith is installed globally.`,
      cause,
    });
  }
}
