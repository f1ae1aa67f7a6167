import { build } from "sitemapsmith";
import { SITE } from "./build.js";
import { folder } from "./folder.js";

/** Each page's title in English, Swedish and Arabic. */
const TITLES = {
  "": ["Home", "Hem", "الرئيسية"],
  "about/": ["About us", "Om oss", "من نحن"],
  "blog/": ["Journal", "Dagbok", "المدونة"],
  "blog/a/": ["Part 10", "Ägg", "يوم في الورشة"],
  "blog/b/": ["Part 2", "Zink", "أول حريق (2024)"],
  "blog/c/": ["apples &amp; <pears>", "Aska", "Raku 101!"],
  "shop/bowl/": ["Bowl", "Skål", "وعاء"],
  "shop/mug/": ["Mug", "Mugg", "كوب"],
  "help/returns/": ["Returns", "Returer", "الإرجاع"],
  "help/care/": ["Care", "Skötsel", "العناية"],
};
const FOLDERS = { en: "", sv: "sv/", ar: "ar/" };

/** A pottery's site in three languages, built into its own folder. Gives that folder and the result. */
export async function peopleSite(options) {
  const files = Object.entries(TITLES).flatMap(([path, titles]) => {
    const links = Object.entries(FOLDERS).map(
      ([code, prefix]) => `<link rel="alternate" hreflang="${code}" href="/${prefix}${path}">`,
    );
    const date = `<meta property="article:modified_time" content="2024-0${1 + (path.length % 9)}-05">`;
    return Object.entries(FOLDERS).map(([code, prefix], index) => [
      `${prefix}${path}index.html`,
      `<!doctype html><html lang="${code}"><meta charset="utf-8"><title>${titles[index]} | Kiln</title>${links.join("")}${date}
      <main><p>${code} ${path}</p>${path.startsWith("shop") ? `<img src="/${path}photo.jpg" alt="A photo">` : ""}</main>`,
    ]);
  });
  const dist = folder({ ...Object.fromEntries(files), "shop/bowl/photo.jpg": "JFIF", "shop/mug/photo.jpg": "JFIF" });
  return { dist, result: await build({ site: SITE, sources: [dist], state: false, images: true, ...options }) };
}
