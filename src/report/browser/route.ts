import { type View, viewAddress } from "../html/links.js";

/** A view's filters, order and page. The address holds them, so that it can be shared, reloaded and gone back to. */
export type Settings = Record<string, string | undefined>;

export interface Route {
  view: View;
  settings: Settings;
}

/** `#page-status` is short for that rule's findings, and works without the script too. */
export function parseRoute(hash: string, rules: readonly string[] = []): Route {
  const [, name = "", query = ""] = /^#?([^?]*)\??(.*)/.exec(hash) ?? [];
  if (rules.includes(name)) return { view: "findings", settings: { rule: name } };
  const isView = document.getElementById(name)?.classList.contains("view");
  return { view: isView ? (name as View) : "overview", settings: Object.fromEntries(new URLSearchParams(query)) };
}

/** Each word that is typed would otherwise be a step back of its own. */
export function remember({ view, settings }: Route, isTyping = false): void {
  const address = viewAddress(view, settings);
  if (address === location.hash) return;
  history[isTyping && history.state === "typing" ? "replaceState" : "pushState"](isTyping && "typing", "", address);
}

/** Draws one view as the settings say. On paper it holds more rows. */
export type Draw = (settings: Settings, forPrint: boolean) => void;

/** Changes some settings of the open view. */
export type Adjust = (changes: Settings, isTyping?: boolean) => void;
