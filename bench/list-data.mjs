import { date, lines, SITE, slug } from "./data.mjs";

export const LANGUAGES = ["en", "it", "de", "fr", "es", "pt", "nl", "pl", "sv", "ja"];

/** One URL in fifty needs escapes. */
function plainRow(number) {
  const ending = number % 50 === 0 ? [" größe", "?a=1&b=2"][(number / 50) % 2] : "";
  return { url: `${SITE}/${slug(number)}${ending}`, lastmod: date(number) };
}

export const plainList = (count) => lines(`urls-${count}.jsonl`, count, (number) => JSON.stringify(plainRow(number)));

export const csvList = (count) =>
  lines(`urls-${count}.csv`, count + 1, (number) =>
    number === 0 ? "url,lastmod" : Object.values(plainRow(number - 1)).join(),
  );

/** Pages in three languages, each with three alternates and two images, in the item shape that both tools take. */
export function richList(count) {
  return lines(`translated-${count}.jsonl`, count, (number) => {
    const page = slug(Math.floor(number / 3));
    const links = LANGUAGES.slice(0, 3).map((lang) => ({ lang, url: `${SITE}/${lang}/${page}` }));
    const img = [1, 2].map((view) => ({ url: `https://cdn.example.com/${page}-${view}.jpg` }));
    return JSON.stringify({ url: links[number % 3].url, lastmod: date(number), links, img });
  });
}

export const languageList = (count) =>
  lines(
    `language-folders-${count}.txt`,
    count,
    (number) => `${SITE}/${LANGUAGES[number % 10]}/${slug(Math.floor(number / 10))}`,
  );
