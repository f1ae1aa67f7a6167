import { join } from "node:path";
import { build } from "sitemapsmith";
import { SITE } from "../support/build.js";
import { folder, html, locsIn } from "../support/folder.js";

export const page = (title, canonical?) =>
  html({ title, head: canonical ? `<link rel="canonical" href="${canonical}">` : "", body: `<h1>${title}</h1>` });

const PAGES = { "dist/index.html": page("Home"), "dist/a.html": page("A"), "dist/b/index.html": page("B") };

/** A project with three pages in `dist`. An object stands for its JSON. */
export function projectWith(files) {
  const text = (content) => (content.constructor === Object ? JSON.stringify(content, null, 2) : content);
  const texts = Object.entries(files).map(([name, content]) => [name, text(content)]);
  return folder({ "package.json": "{}", ...PAGES, ...Object.fromEntries(texts) });
}

/** The build's result, with the listed paths, and its findings as `rule file:line`. */
export async function built(files, { source = "dist", ...options } = {}) {
  const root = projectWith(files);
  const result = await build({ site: SITE, sources: [join(root, source)], out: "-", explain: true, ...options });
  const local = (text) => text.replaceAll(`${root}/`, "");
  return {
    listed: locsIn(result.content).map((loc) => loc.replace(/^https:\/\/[^/]+/, "")),
    warnings: result.findings.map(({ rule, file = "", line }) =>
      local(`${rule} ${file}${line ? `:${line}` : ""}`.trim()),
    ),
    messages: result.findings.map(({ message }) => local(message)),
    leftOut: result.leftOut.map(({ file, reason, detail }) => local(`${file} ${reason}: ${detail}`)),
    host: local(result.notes.find((note) => note.includes("--hosting")) ?? ""),
  };
}
