import { SitemapError } from "../base/error.js";

const KEY = /^[a-zA-Z\d-]{8,128}$/;

/** The key in `INDEXNOW_KEY`, or undefined if none is set. A key of the wrong form is refused, and not shown. */
export function indexNowKey(): string | undefined {
  const key = globalThis.process?.env?.INDEXNOW_KEY?.trim();
  if (!key) return undefined;
  if (KEY.test(key)) return key;
  throw new SitemapError("usage", "INDEXNOW_KEY must be 8 to 128 letters, digits or hyphens.", {
    hint: 'Correct it, or make a new key with "sitemapsmith init --indexnow".',
  });
}

/** The key, for work that cannot do without one. */
export function requireIndexNowKey(): string {
  const key = indexNowKey();
  if (key !== undefined) return key;
  throw new SitemapError("usage", "IndexNow needs a key, and INDEXNOW_KEY is not set.", {
    hint: 'Make one with "sitemapsmith init --indexnow", set it, then build and deploy so that its file is live.',
  });
}

/** Hexadecimal, which every participant accepts. */
export function newIndexNowKey(): string {
  return crypto.randomUUID().replaceAll("-", "");
}

/** The file that proves the key. It lies in the site's top folder, and holds the key and nothing else. */
export function keyFileName(key: string): string {
  return `${key}.txt`;
}
