// One thread of htmlparser2 taking the facts that a build needs from each page, and printing the URLs to list.
// Usage: htmlparser2-folder.mjs FOLDER SITE
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Parser } from "htmlparser2";

const [folder, site] = process.argv.slice(2);
const NOT_CONTENT = new Set(["nav", "header", "footer", "aside", "script", "style"]);

function factsOf(html) {
  const facts = { alternates: [] };
  const content = [];
  let hidden = 0;
  const parser = new Parser({
    onopentag(name, { href, src, rel, hreflang, content: value = "", ...attributes }) {
      if (NOT_CONTENT.has(name)) hidden++;
      else if (name === "link" && rel === "canonical") facts.canonical = href;
      else if (name === "link" && hreflang) facts.alternates.push({ hreflang, href });
      else if (name === "meta" && attributes.name === "robots") facts.noindex = /noindex/i.test(value);
      else if (name === "meta" && attributes.name === "description") content.push(value);
      else if (name === "meta" && attributes.property === "article:modified_time") facts.modified = value;
      else if (name === "meta" && /^refresh$/i.test(attributes["http-equiv"] ?? "")) facts.redirect = true;
      else if (hidden === 0 && (name === "a" || name === "img")) content.push(href ?? src ?? "");
    },
    onclosetag(name) {
      if (NOT_CONTENT.has(name)) hidden--;
    },
    ontext(text) {
      if (hidden === 0) content.push(text);
    },
  });
  parser.end(html);
  facts.fingerprint = createHash("sha1").update(content.join("").replace(/\s+/g, " ")).digest("hex");
  return facts;
}

const urls = [];
for (const path of readdirSync(folder, { recursive: true })) {
  if (!/\.html?$/.test(path)) continue;
  const { noindex, redirect } = factsOf(readFileSync(join(folder, path), "utf8"));
  if (!noindex && !redirect) urls.push(new URL(path.replace(/(^|\/)index\.html$/, "$1"), `${site}/`).href);
}
console.log(urls.join("\n"));
