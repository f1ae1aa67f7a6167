import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, date, random, slug } from "./data.mjs";

const words = (seed) => slug(seed).split("/").at(-1).replaceAll("-", " ");
const several = (length, make) => Array.from({ length }, (_, index) => make(index)).join("");
const SENTENCES = Array.from({ length: 20_000 }, (_, seed) => {
  const joint = [", ", " ", " ", " ", " &amp; ", "&#8217;s ", " &ndash; ", ` ${seed % 2000} `][random(seed) % 8];
  return `${words(seed)}${joint}${several(1 + (seed % 3), (index) => ` ${words(seed * 3 + index)}`).trim()}. `;
});

const paths = [];
export const pagePath = (number) => (paths[number] ??= number === 0 ? "/" : `/${slug(number)}.html`);

/**
 * A post of 10 to 30 KB, 20 on average, with about 50 links: a menu and a footer, a byline, prose with links, lists and
 * pictures, and cards for its ten children. Every third has structured data.
 */
export function page(number, pages) {
  let draws = 0;
  const below = (limit) => random(number, ++draws) % limit;
  const sentences = (count) => several(count, () => SENTENCES[below(SENTENCES.length)]);
  const link = (target) => `<a class="link" href="${pagePath(target % pages)}">${words(target % pages)}</a>`;
  const menu = (first, length) => `<ul>${several(length, (at) => `<li class="item">${link(first + at)}</li>`)}</ul>`;
  const paragraph = () => `<p>${sentences(1 + below(4))}<em>${words(below(1e6))}</em> ${sentences(1 + below(3))}</p>\n`;
  const extras = [
    () => `<p>${sentences(2)}${link(below(pages))} ${sentences(1)}</p>\n`,
    () => `<h2 id="part-${draws}">${words(below(1e6))}</h2>\n`,
    () => `<ul>${several(2 + below(4), () => `<li>${sentences(1)}</li>`)}</ul>\n`,
    () => `<figure><img src="/media/${below(1e6)}.jpg" alt="${words(below(1e6))}" loading="lazy"></figure>\n`,
  ];
  const card = (child) => `<li class="card"><h3>${link(child)}</h3><p>${SENTENCES[(child % pages) % 20_000]}</p></li>`;
  const [title, published] = [words(number), date(number)];
  const data = { "@context": "https://schema.org", "@type": "BlogPosting", headline: title, dateModified: published };
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title} | Example</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="description" content="${sentences(1)}">
<link rel="canonical" href="${pagePath(number)}"><style>body { margin: 0 auto; max-width: 60em }</style>
${number % 3 === 0 ? `<script type="application/ld+json">${JSON.stringify(data)}</script>` : ""}</head>
<body><header class="top"><nav>${menu(0, 20)}</nav></header>
<main><article class="post"><h1>${title}</h1>
<div class="byline">By ${words(below(20)).split(" ", 2).join(" ")}, <time>${published.slice(0, 10)}</time></div>
${several(5 + below(22), () => paragraph() + extras[below(4)]())}</article>
<ul class="cards">${several(10, (index) => card(number * 10 + index + 1))}</ul></main>
<footer>${menu(20, 10)}<p>&copy; Example</p></footer><script>document.body.classList.add("ready")</script></body></html>`;
}

/** The same page as generators write it that escape no more than they must. */
export const asUtf8 = (html) => html.replaceAll("&#8217;", "’").replaceAll("&ndash;", "–");

export function smallFolder(pages) {
  return cached(`posts-${pages}`, (folder) => {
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
