import { join, sep } from "node:path";
import { build } from "sitemapsmith";
import { filesIn, folder, textOf } from "./folder.js";

export const H = "https://e.test";

/** Each `<url>` in a folder's sitemaps as one line: its path, then its other values and links in their order. */
export function rowsIn(out) {
  const xml = filesIn(out)
    .filter((file) => /^sitemap.*\.xml$/.test(file))
    .map((file) => textOf(out, file));
  return [...xml.join("").matchAll(/<url>(.*?)<\/url>/gs)].map(([, url]) =>
    [...url.matchAll(/>([^<\n]+)<\/|hreflang="(.*?)"/g)]
      .map(([, text, language]) => (text ?? language).replace(H, "").replaceAll("&amp;", "&"))
      .join(" "),
  );
}

/** Builds from one source. Adds `rows`, and `problems` with each finding as `rule:line`, to the result. */
export async function buildSource(source, options = {}) {
  const out = options.out ?? folder();
  const result = await build({ site: H, sources: [source], state: false, ...options, out });
  return { ...result, rows: rowsIn(out), problems: result.findings.map(({ rule, line }) => `${rule}:${line}`) };
}

/** Builds from a file with this content. Its folder is taken out of notes and errors. */
export async function buildList(content, { file = "list", ...options } = {}) {
  const root = folder({ [file]: content });
  const short = (text) => text.replaceAll(root + sep, "");
  try {
    const result = await buildSource(join(root, file), options);
    return { ...result, notes: result.notes.map(short) };
  } catch (error) {
    error.message = short(error.message);
    throw error;
  }
}

/** The rows of a list that must build without a finding. */
export async function cleanRows(content, options) {
  const { rows, findings } = await buildList(content, options);
  if (findings.length > 0) throw new Error(`Unexpected findings: ${JSON.stringify(findings, null, 2)}`);
  return rows;
}

/** The error of a build that must fail, as `{ code, message, hint }`. */
export function failure(building) {
  return building.then(
    (result) => Promise.reject(new Error(`The build passed, with ${JSON.stringify(result.rows)}`)),
    ({ code, message, hint }) => ({ code, message, hint }),
  );
}

export const lines = (...texts) => `${texts.join("\n")}\n`;

/** `count` lines made from their numbers. */
export const manyLines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at)}\n`).join("");
