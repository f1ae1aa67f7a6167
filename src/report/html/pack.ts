import { gzipSync } from "node:zlib";
import type { PageRow } from "../../audit/pages/row.js";
import type { PackedPage, Part } from "./about.js";
import { Html, html } from "./markup.js";

/** The script reads one part at a time, and the page answers in between. */
const ITEMS_PER_PART = 4000;

/** A list for the script. Compressed, 100,000 items still fit in an email. Base64 cannot close its element. */
export function* pack<Item extends object>(
  list: string,
  items: readonly Item[],
  shorten: (item: Item) => object = (item) => item,
): Generator<Html> {
  for (let at = 0; at < items.length; at += ITEMS_PER_PART) {
    const data = gzipSync(JSON.stringify(partOf(items.slice(at, at + ITEMS_PER_PART).map(shorten))));
    yield html`<script data-list="${list}" type="application/gzip">${new Html(data.toString("base64"))}</script>\n`;
  }
}

function partOf(items: object[]): Part<object> {
  const same = Object.entries(items[0] ?? {}).filter(([key, value]) =>
    items.every((item) => Reflect.get(item, key) === value),
  );
  const blanks = Object.fromEntries(same.map(([key]) => [key, undefined]));
  return { shared: Object.fromEntries(same), items: items.map((item) => ({ ...item, ...blanks })) };
}

export function packPages(pages: readonly PageRow[]): Generator<Html> {
  const places = new Map(pages.map(({ url }, at) => [url, at]));
  return pack(
    "pages",
    pages,
    (row): PackedPage => ({ ...row, linkedFrom: row.linkedFrom?.map((url) => places.get(url) ?? url) }),
  );
}
