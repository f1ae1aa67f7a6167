import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./data.mjs";

const WORDS = "linen shirt oak table garden lamp wool scarf steel kettle river guide winter boots paper clay".split(
  " ",
);
const mix = (number) => Math.imul(number ^ (number >>> 7), 0x9e3779b1) >>> 0;
const word = (seed) => WORDS[(mix(seed) >>> 8) % WORDS.length];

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
