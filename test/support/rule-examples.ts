import { readFileSync } from "node:fs";

const page = readFileSync(new URL("../../docs/rules.md", import.meta.url), "utf8");

const groupOf = (text) =>
  page
    .slice(0, page.indexOf(text))
    .match(/(?<=^## ).*/gm)
    ?.at(-1);

/** The section of each rule in docs/rules.md. */
export const sections = page
  .split(/^### /m)
  .slice(1)
  .map((text) => ({ id: text.split("\n")[0], text, group: groupOf(text) }));

export const numberIn = (text) => Number(text.replaceAll(",", ""));

/** The code blocks of a section's Wrong or Right example, each with the file that its caption names. */
export function blocksOf(text, side) {
  return [...text.matchAll(/^((?:With|Wrong|Right)[^\n]*):\n\n```\w+\n(.*?)\n```/gms)]
    .filter(([, caption]) => caption.startsWith("With") || caption.startsWith(side))
    .map(([, caption, code]) => ({
      caption,
      name: /`(\w+\.\w+|_redirects)`/.exec(caption)?.[1],
      code: code.replace(/\{([\d,]+) letters\}/, (_, count) => "a".repeat(numberIn(count))),
    }));
}
