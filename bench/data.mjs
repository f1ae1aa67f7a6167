// The benchmark's input. The same on every run.
import { execFileSync } from "node:child_process";
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

export const SITE = "https://www.example.com";

const WORDS = "linen shirt oak table garden lamp wool scarf steel kettle river guide winter boots paper clay".split(
  " ",
);
export const LANGUAGES = ["en", "it", "de", "fr", "es", "pt", "nl", "pl", "sv", "ja"];
const mix = (number) => Math.imul(number ^ (number >>> 7), 0x9e3779b1) >>> 0;
const word = (seed) => WORDS[(mix(seed) >>> 8) % WORDS.length];
const slug = (number) => `${word(number)}/${word(number * 3 + 1)}-${word(number * 5 + 2)}-${number}`;
const date = (number) => new Date(1.6e12 + (mix(number) % 1e8) * 1000).toISOString().replace(".000", "");

/** Makes `path` once, and never leaves half of it under that name. */
function cached(path, make) {
  if (existsSync(path)) return path;
  rmSync(`${path}.part`, { recursive: true, force: true });
  make(`${path}.part`);
  renameSync(`${path}.part`, path);
  return path;
}

function lines(path, count, lineOf) {
  return cached(path, (target) => {
    const file = openSync(target, "w");
    for (let start = 0; start < count; start += 10_000) {
      const length = Math.min(10_000, count - start);
      writeFileSync(file, Array.from({ length }, (_, index) => `${lineOf(start + index)}\n`).join(""));
    }
    closeSync(file);
  });
}

/** One URL in fifty needs escapes. */
function plainRow(number) {
  const ending = number % 50 === 0 ? [" größe", "?a=1&b=2"][(number / 50) % 2] : "";
  return { url: `${SITE}/${slug(number)}${ending}`, lastmod: date(number) };
}

export const plainList = (count) => lines(`plain-${count}.jsonl`, count, (number) => JSON.stringify(plainRow(number)));

export const csvList = (count) =>
  lines(`plain-${count}.csv`, count + 1, (number) =>
    number === 0 ? "url,lastmod" : Object.values(plainRow(number - 1)).join(),
  );

/** Pages in three languages, each with three alternates and two images, in the item shape that both tools take. */
export function richList(count) {
  return lines(`rich-${count}.jsonl`, count, (number) => {
    const page = slug(Math.floor(number / 3));
    const links = LANGUAGES.slice(0, 3).map((lang) => ({ lang, url: `${SITE}/${lang}/${page}` }));
    const img = [1, 2].map((view) => ({ url: `https://cdn.example.com/${page}-${view}.jpg` }));
    return JSON.stringify({ url: links[number % 3].url, lastmod: date(number), links, img });
  });
}

export const languageList = (count) =>
  lines(
    `languages-${count}.txt`,
    count,
    (number) => `${SITE}/${LANGUAGES[number % 10]}/${slug(Math.floor(number / 10))}`,
  );

export const pagePath = (number) => (number === 0 ? "/" : `/${word(number)}/page-${number}.html`);

/** About 20 KB with 40 links: a shared menu, the page's children, and others at random. */
export function page(number, pages) {
  const link = (target) =>
    `<li class="item"><a class="link" href="${pagePath(target % pages)}">${word(target)} ${word(target + 1)}</a></li>`;
  const list = (length, targetOf) => `<ul>${Array.from({ length }, (_, index) => link(targetOf(index))).join("")}</ul>`;
  const words = (seed, length) => Array.from({ length }, (_, index) => word(seed * 97 + index)).join(" ");
  const section = (index) =>
    `<section class="block block-${index}"><h2>${words(number + index, 4)}</h2><p class="text">${words(number + index, 45)} <em>${word(index)}</em> &amp; ${words(index, 25)}</p></section>\n`;
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Page ${number}</title>
<meta name="description" content="${words(number, 15)}"></head><body><nav>${list(20, (index) => index)}</nav>
<main><h1>Page ${number}</h1>${Array.from({ length: 34 }, (_, index) => section(index)).join("")}
${list(10, (index) => number * 10 + index + 1)}${list(10, (index) => mix(number + index))}</main><footer>${words(1, 20)}</footer></body></html>`;
}

export function smallFolder(pages) {
  return cached(`site-${pages}`, (folder) => {
    for (let number = 0; number < pages; number++) {
      const file = join(folder, number === 0 ? "index.html" : pagePath(number));
      mkdirSync(join(file, ".."), { recursive: true });
      writeFileSync(file, page(number, pages));
    }
  });
}

/** Two real manuals from Debian's packages, with their symlinked pages as plain files. */
export function realFolder() {
  return cached("manuals", (folder) => {
    execFileSync("apt-get", ["download", "-qq", "apache2-doc", "sqlite3-doc"], { stdio: "ignore" });
    for (const name of readdirSync(".").filter((file) => file.endsWith(".deb")))
      execFileSync("dpkg", ["-x", name, "debian"]);
    cpSync("debian/usr/share/doc/sqlite3", join(folder, "sqlite"), { recursive: true });
    execFileSync("cp", ["-rL", "debian/usr/share/doc/apache2-doc/manual", join(folder, "apache")]);
  });
}
