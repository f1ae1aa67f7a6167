export const URL_STYLES = ["auto", "file", "clean", "slash"] as const;
export type UrlStyle = (typeof URL_STYLES)[number];

// A name that is only dots would become a dot segment once its extension is gone.
const PAGE_EXTENSION = /(?<!(?:^|\/)(?:\.|%2e){0,2})\.html?$/i;
const INDEX_FILE = /(^|\/)index\.s?html?$/i;
const OTHER_EXTENSION = /\.[a-z][a-z\d]{1,4}$/i;

/** A path without the endings that hosts treat as the same page: `a.html`, `a/` and `a/index.html` are all `a`. */
export function barePath(path: string): string {
  let bare = path;
  for (let before = ""; bare !== before; ) {
    before = bare;
    bare = bare.replace(INDEX_FILE, "$1").replace(PAGE_EXTENSION, "");
    while (bare.endsWith("/")) bare = bare.slice(0, -1);
  }
  return bare;
}

/** Respells a path below the site, given without its leading slash and query. */
export function styledPath(path: string, style: Exclude<UrlStyle, "auto">): string {
  if (style === "clean") return barePath(path);
  const folder = path.replace(INDEX_FILE, "$1");
  if (folder === "" || folder.endsWith("/")) return folder;
  if (style === "file") return OTHER_EXTENSION.test(folder) ? folder : `${folder}.html`.replace(INDEX_FILE, "$1");
  if (PAGE_EXTENSION.test(folder)) return `${folder.replace(PAGE_EXTENSION, "")}/`;
  return OTHER_EXTENSION.test(folder) ? folder : `${folder}/`;
}
