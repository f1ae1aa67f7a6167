import { isRouteFile } from "../protocol/suspect-url.js";
import type { Markup } from "./markup.js";
import type { FragmentSign } from "./page.js";
import { isShell } from "./placeholders.js";
import { Region } from "./regions.js";

const FRAME = /<(?:!doctype|html|head|body|frameset)[\s>]/i;
/** A server or the host's generator puts the frame around these. */
const GETS_FRAME = /^\s*---\r?\n|<!--#include\s|<\?php\s/;
const TEMPLATE_TAG = /\{[{%#]|<%/;
const TEMPLATE_TITLE = /^(?:\{[{%]|<%)[^}]*(?:[}%]\}|%>)$/;
const PARTS_FOLDER = /\/_?(?:inc|includes?|partials?|fragments?|snippets?|components?|templates?|layouts?|slices)\//i;
/** What frameworks and service workers show in place of any page. */
const FALLBACK_NAME = /\/(?:[\w-]*(?:app-shell|spa)-fallback|app-?shell|_shell|index\.csr|offline)(?:\/index)?\.html$/i;
/** Less text than this, with nothing else that marks a page, is a piece of one. */
const MIN_BARE_TEXT = 300;

/**
 * Why a file looks like no whole page, if it does. That is only a doubt: one link to it outweighs it. `path` is below
 * the site.
 */
export function fragmentSignOf(path: string, markup: Markup, callsItselfCanonical: boolean): FragmentSign | undefined {
  if (path === "/" || path === "/index.html") return undefined;
  if (isRouteFile(path)) return "route";
  const { title } = markup;
  if (callsItselfCanonical) return undefined;
  const hasUnfilledCanonical = markup.relations.some(
    ({ rel, href }) => rel.includes("canonical") && TEMPLATE_TAG.test(href),
  );
  if (hasUnfilledCanonical || TEMPLATE_TITLE.test(title)) return "template";
  if (FALLBACK_NAME.test(path) && textOf(markup).length < MIN_BARE_TEXT) return "fallback";
  if (title !== "") return undefined;
  if (FRAME.test(markup.html)) return isShell(markup) ? "shell" : undefined;
  return isTersePage(path, markup) ? undefined : "bare";
}

function textOf(markup: Markup): string {
  return markup.compactText(markup.inContent, MIN_BARE_TEXT);
}

/** HTML lets a page leave out its whole frame, and people who write it by hand do. */
function isTersePage(path: string, markup: Markup): boolean {
  if (PARTS_FOLDER.test(path)) return false;
  if (GETS_FRAME.test(markup.html)) return true;
  const text = textOf(markup);
  if (TEMPLATE_TAG.test(text.slice(0, 2)) && !markup.meta.has("viewport")) return false;
  const hasHeading =
    markup.compactText((regions) => markup.inContent(regions) && (regions & Region.heading) !== 0, 1) !== "";
  const hasHead = markup.meta.size + markup.relations.length > 0 || /<meta\s+charset/i.test(markup.html);
  const shows = text !== "" || markup.images.length > 0;
  return hasHeading || text.length >= MIN_BARE_TEXT || (shows && (hasHead || /\/(?:index\.\w+)?$/.test(path)));
}
