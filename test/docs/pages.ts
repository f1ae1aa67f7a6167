import { readdirSync, readFileSync } from "node:fs";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
].map((path) => ({ path, text: readFileSync(path, "utf8") }));

/** The fenced blocks of one language, as `{ path, code }`. */
export function blocksOf(language) {
  const fence = new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms");
  return PAGES.flatMap(({ path, text }) => [...text.matchAll(fence)].map(([, code]) => ({ path, code })));
}
