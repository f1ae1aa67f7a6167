import { HTML_GENERATOR } from "../../page/page.js";
import { escapeXml } from "../../protocol/escape.js";
import { xmlSafe } from "../../protocol/fields.js";
import type { Collection } from "../../sitemap/index.js";
import { byLanguage, type Language, type PageLink } from "./languages.js";
import { type Item, type Section, sectionsOf } from "./sections.js";

/** With more links than this, long lists start folded, and the browser need not lay them out. */
const MAX_UNFOLDED = 1000;
const SHORT_LIST = 30;
const PER_FOLD = 500;
const MIN_SECTIONS_FOR_CONTENTS = 3;

/** "Sitemap", by language or by language and script. */
const HEADINGS: Record<string, string> = {
  ar: "خريطة الموقع",
  cs: "Mapa stránek",
  de: "Sitemap",
  es: "Mapa del sitio",
  fa: "نقشه سایت",
  fr: "Plan du site",
  he: "מפת האתר",
  it: "Mappa del sito",
  ja: "サイトマップ",
  ko: "사이트맵",
  nl: "Sitemap",
  pl: "Mapa strony",
  pt: "Mapa do site",
  ru: "Карта сайта",
  sv: "Webbplatskarta",
  tr: "Site haritası",
  uk: "Карта сайту",
  "zh-Hans": "网站地图",
  "zh-Hant": "網站地圖",
};

const STYLE = `:root{color-scheme:light dark;--link:#0a58b8;--faint:#57606a;--line:#d5dbe1}
@media screen and (prefers-color-scheme:dark){:root{--link:#8cbcff;--faint:#a2acb7;--line:#444c56}}
body{font:1rem/1.4 system-ui,sans-serif;max-width:64rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere;background:Canvas;color:CanvasText}
h1,h2,h3{margin:1.6em 0 .4em;break-after:avoid}h1{margin-top:0}h2{border-bottom:1px solid var(--line)}
a{color:var(--link);text-underline-offset:.15em}a,small{unicode-bidi:plaintext}
small{color:var(--faint);font-size:.85rem;font-weight:400}
ul{columns:18rem;gap:2.5rem;margin:.5rem 0;padding:0;list-style:none}li{break-inside:avoid}
li a{display:inline-block;min-width:1.5rem;padding:.25rem 0}
nav ul{display:flex;flex-wrap:wrap;gap:0 1.25rem;padding:.4rem .8rem;border:1px solid var(--line);border-radius:.4rem}
nav a{unicode-bidi:isolate}summary{padding:.3rem 0;cursor:pointer}
@media print{nav,details>summary{display:none}::details-content{content-visibility:visible}body{margin:0;font-size:9pt}ul{columns:2}}`;

const text = (raw: string): string => escapeXml(xmlSafe(raw));
const isolated = (raw: string): string => `<bdi>${text(raw)}</bdi>`;
const tally = (count: number): string => `<small>(${count})</small>`;
const attributesOf = ({ code, direction }: Language): string => ` lang="${code}" dir="${direction}"`;

function list(items: readonly Item[]): string {
  const rows = items.map(
    ({ loc, label, path }) =>
      `<li><a href="${escapeXml(loc)}">${text(label)}${path ? ` <small>${text(path)}</small>` : ""}</a></li>\n`,
  );
  return `<ul>\n${rows.join("")}</ul>\n`;
}

/** Each fold is named by its first and last title, as a dictionary's volumes are. The section's own page stays out. */
function folds(items: readonly Item[]): string {
  const start = (item: Item | undefined): string => isolated((item?.label ?? "").replace(/^(.{32}).+/su, "$1…"));
  const [first] = items;
  const rest = first?.isFront ? items.slice(1) : items;
  let html = first?.isFront ? list([first]) : "";
  const size = Math.ceil(rest.length / Math.ceil(rest.length / PER_FOLD));
  for (let at = 0; at < rest.length; at += size) {
    const part = rest.slice(at, at + size);
    html += `<details><summary>${start(part[0])} – ${start(part.at(-1))} ${tally(part.length)}</summary>\n${list(part)}</details>\n`;
  }
  return html;
}

function contents(label: string, rows: string[]): string {
  return `<nav aria-label="${text(label)}"><ul>\n${rows.map((row) => `<li>${row}</li>\n`).join("")}</ul></nav>\n`;
}

function sectionsHtml(sections: Section[], id: string, label: string, tag: string, isLarge: boolean): string {
  const parts = sections.map(({ heading, items }, index) => {
    const name = heading === undefined ? undefined : isolated(heading);
    const links = isLarge && items.length > SHORT_LIST ? folds(items) : list(items);
    return {
      row: name && `<a href="#${id}-${index}">${name} ${tally(items.length)}</a>`,
      html: name ? `<${tag} id="${id}-${index}">${name}</${tag}>\n${links}` : links,
    };
  });
  const rows = parts.flatMap(({ row }) => row ?? []);
  return (
    (rows.length >= MIN_SECTIONS_FOR_CONTENTS ? contents(label, rows) : "") + parts.map(({ html }) => html).join("")
  );
}

/** A static page of links for people, by language and then by section. It needs no script. */
export function htmlPage(entries: Collection, links: readonly PageLink[]): string {
  const { site } = entries;
  const host = new URL(site.base).host;
  const isLarge = links.length > MAX_UNFOLDED;
  const languages = byLanguage(
    entries,
    links.toSorted((a, b) => (a.loc < b.loc ? -1 : 1)),
  );
  const parts = languages.map(([language, own]) => {
    const sections = sectionsOf(own, site, language?.code);
    if (!language || languages.length === 1) return { html: sectionsHtml(sections, "section", host, "h2", isLarge) };
    const { code, name } = language;
    const inner = sectionsHtml(sections, code, name, "h3", isLarge);
    return {
      row: `<a href="#${code}"${attributesOf(language)}>${text(name)} ${tally(own.length)}</a>`,
      html: `<section id="${code}"${attributesOf(language)}>\n<h2>${text(name)}</h2>\n${inner}</section>\n`,
    };
  });
  const rows = parts.flatMap(({ row }) => row ?? []);
  const main = languages[0]?.[0];
  const translated = main && (HEADINGS[main.writing] ?? HEADINGS[main.writing.replace(/-.*/, "")]);
  const heading = translated ?? "Sitemap";
  return `<!doctype html>
<html${main ? attributesOf(main) : ' lang="en"'}>
<head>
<meta charset="utf-8">
${HTML_GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex, follow">
<title>${heading} · ${text(host)}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1${translated ? "" : ' lang="en"'}>${heading} <small>${text(host)}</small></h1>
${rows.length > 0 ? contents(heading, rows) : ""}${parts.map(({ html }) => html).join("")}</main>
</body>
</html>
`;
}
