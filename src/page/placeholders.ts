import { spellHreflang } from "../protocol/language.js";
import { barePath } from "../protocol/url-style.js";
import type { Markup } from "./markup.js";

/** Files that prove ownership to Google, Yandex, Baidu, Naver, Pinterest and Zoho. */
const VERIFICATION_NAME =
  /\/(?:google[\da-f]{12,}|yandex_[\da-f]{12,}|baidu_verify_[\w-]+|naver[\da-f]{24,}|pinterest-[\da-f]{5}|verifyforzoho)(?:\.html?)?$/i;
const VERIFICATION_TEXT = /^(?:google-site-verification:|naver-site-verification:|Verification:[\da-f]{12,}$)/;

/** What hosts and frameworks look for at the top of a site or of one of its languages. */
const TOP_ERROR_PATH =
  /^(?:\/([a-z]{2})(?:[-_][a-z]{2,4})?)?\/(?:40[0134]|410|50[0234x]|[_+]not-found|_global-error|_error)$|^\/200$/i;
const SAYS_ERROR = /^(?:(?:server )?error|[45]\d\d|(?:oops\W+)?something went wrong)\W*(?:$| [-–—|:] |: )/i;
const STATUS_NAME = /\/[45]\d\d$/;

const NOT_FOUND = [
  "(?:(?:the |this |that )?(?:page|file|product|article|post|content) )?(?:was |is |could |can)?(?:not|n't|'t) (?:be )?found",
  "(?:the |this |that )?page (?:does not|doesn't|no longer) exists?",
  "nothing found",
  "(?:seite )?nicht gefunden",
  "page (?:introuvable|non trouvée)",
  "p[aá]gina (?:non trovata|no encontrada|não encontrada|niet gevonden)",
  "nie znaleziono strony",
  "страница не найдена",
  "ページが見つかりません(?:でした)?",
  "页面(?:未找到|不存在)",
].join("|");
const CODE = "(?:(?:error|fehler|erreur|errore|erro) )?404(?: error)?";
const ERROR_LABEL = new RegExp(`^(?:(?:oops|sorry)\\W{1,2})?(?:${CODE}|(?:${CODE}\\W{1,2})?(?:${NOT_FOUND}))[.!]?$`);

/** A page with more text than this is about its subject, even if that subject is the 404 status. */
const MAX_ERROR_TEXT = 1000;
const MAX_SHELL_TEXT = 40;
const anywhere = (): boolean => true;

/** `path` is below the site. */
export function isVerificationFile(path: string, markup: Markup): boolean {
  if (VERIFICATION_NAME.test(path)) return true;
  if (markup.html.length > 500) return false;
  const text = markup.compactText(anywhere, 500);
  // Facebook's file holds nothing but its own name.
  return VERIFICATION_TEXT.test(text) || (text.length >= 24 && barePath(path) === `/${text}`);
}

/** Deep in a site, `/page/404/` and `/orders/500.html` are ordinary numbers unless the page reads as an error. */
export function isErrorPage(path: string, markup: Markup): boolean {
  const bare = barePath(path);
  const top = TOP_ERROR_PATH.exec(bare);
  if (top && (top[1] === undefined || spellHreflang(top[1]) !== undefined)) return true;
  if (bare === "/error") return isShort(markup) && [markup.title, markup.heading].some((text) => SAYS_ERROR.test(text));
  if (/\/404\.html?$/i.test(path)) return isShort(markup) || errorLabel(markup) !== undefined;
  return STATUS_NAME.test(bare) && notFoundLabel(markup) !== undefined;
}

/** The title or heading of a short page that says only that there is no such page. */
export function notFoundLabel(markup: Markup): string | undefined {
  const label = errorLabel(markup);
  return label !== undefined && isShort(markup) ? label : undefined;
}

function errorLabel(markup: Markup): string | undefined {
  return [markup.title, markup.heading].find((text) =>
    text
      .toLowerCase()
      .replaceAll("’", "'")
      .split(/ [-–—|·•»:]{1,2} |: /, 2)
      .some((part) => ERROR_LABEL.test(part)),
  );
}

function isShort(markup: Markup): boolean {
  return markup.compactText(markup.inContent, MAX_ERROR_TEXT).length <= MAX_ERROR_TEXT;
}

/** Whether the page is the frame of an app that scripts fill in. */
export function isShell(markup: Markup): boolean {
  if (!markup.hasScript || markup.anchors.length > 0) return false;
  const text = markup.compactText(anywhere, MAX_SHELL_TEXT);
  return (text === "" && markup.images.length === 0) || (text.length <= MAX_SHELL_TEXT && /^loading/i.test(text));
}
