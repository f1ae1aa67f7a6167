import { refreshTarget } from "./headers.js";
import type { Markup } from "./markup.js";
import { Region } from "./regions.js";
import { type Tag, type TagSink, walkTags } from "./tags.js";

/** A stub says no more than that the visitor is being sent on. */
const MAX_STUB_TEXT = 200;
const MAX_STUB_SCRIPT = 2000;
const SAYS_REDIRECT = /^(?:page)?(?:redirect(?:ing|ion)?(?:to.*|\W*)$|youarebeingredirected)/i;

const COMMENT = /\/\*.*?\*\/|(?<=^|[\s;])\/\/[^\n]*|<!--|-->/gs;
const STRING = /(["'`])((?:(?!\1)[^\\$]|\\\/)*)\1/.source;
const NAVIGATION =
  /(?:(?:window|document|self|top)\.)?(?<!\w)location(?:\.href ?=(?!=)| ?=(?!=)|\.(?:replace|assign) ?\() ?/.source;
const NAVIGATES = new RegExp(NAVIGATION);
/** A whole address, or one that only takes the visitor's query and fragment along. */
const GOES_TO = new RegExp(`${NAVIGATION}${STRING}(?: ?\\+ ?[\\w.]*(?:search|hash))*(?! ?[+.])`);
const NAMED_ADDRESS = /^ ?(?:var|let|const) (\w+) ?= ?("[^"]*"|'[^']*') ?;(.*)/;
/** All that may stand before a navigation that always happens: a delay, or waiting for the page to load. */
const ALWAYS =
  /^ ?(?:(?:window\.)?(?:setTimeout ?\(|onload ?=|addEventListener ?\(["']load["'],) ?(?:function ?\(\)|\(\) ?=>) ?\{? ?)*$/;

/** What a page would do when it loads. Few pages are short enough to be asked, so this is not part of `Markup`. */
class OnLoad implements TagSink {
  readonly scripts: string[] = [];
  /** The target of a refresh inside `<noscript>`, since `Markup` has any other. */
  refresh: string | undefined;
  hasForm = false;
  readonly #html: string;
  #inScript = false;

  constructor(html: string) {
    this.#html = html;
    walkTags(html, this);
  }

  open(tag: Tag): void {
    this.#inScript = tag.name === "script";
    this.hasForm ||= tag.name === "input" || tag.name === "canvas";
    if (tag.name === "body") this.#addScript(tag.attribute("onload") ?? "");
    if (tag.attribute("http-equiv")?.toLowerCase() === "refresh") {
      this.refresh ??= refreshTarget(tag.attribute("content") ?? "");
    }
  }

  text(start: number, end: number): void {
    if (this.#inScript) this.#addScript(this.#html.slice(start, end));
    this.#inScript = false;
  }

  #addScript(code: string): void {
    if (code.length > MAX_STUB_SCRIPT) return;
    const plain = code.replace(COMMENT, "").replace(/\s+/g, " ");
    const [, name, address = "", rest] = NAMED_ADDRESS.exec(plain) ?? [];
    this.scripts.push(rest?.replace(new RegExp(`\\b${name}\\b`), () => address) ?? plain);
  }
}

/**
 * Where a page that has nothing else to show sends its visitors, by script or from `<noscript>`. A script that may not
 * navigate, such as a login check, counts only if the page says in another way that it redirects.
 */
export function stubTarget(markup: Markup): string | undefined {
  const text = markup.compactText((regions) => (regions & Region.svg) === 0, MAX_STUB_TEXT);
  if (text.length > MAX_STUB_TEXT || !/location|refresh/i.test(markup.html)) return undefined;
  const { scripts, refresh, hasForm } = new OnLoad(markup.html);
  if (hasForm) return undefined;
  const found = scripts.flatMap((code) => {
    const match = GOES_TO.exec(code);
    return match ? [{ target: match[2]?.replaceAll("\\/", "/"), always: ALWAYS.test(code.slice(0, match.index)) }] : [];
  });
  const certain = found.find(({ always }) => always);
  if (certain) return certain.target;
  const navigates = scripts.some((code) => NAVIGATES.test(code));
  const saysSo = [markup.title.replaceAll(" ", ""), text].some((words) => SAYS_REDIRECT.test(words));
  // An app's shell may send only the visitors without scripts elsewhere.
  if (refresh !== undefined && (navigates || saysSo || (!markup.hasScript && text === ""))) return refresh;
  return navigates && saysSo ? (found[0]?.target ?? markup.anchors[0]?.href) : undefined;
}
