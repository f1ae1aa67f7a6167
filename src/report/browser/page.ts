import type { View } from "../html/links.js";
import { type Data, loadData } from "./data.js";
import { find, onClick } from "./dom.js";
import { findingsView } from "./findings-view.js";
import { lookupView } from "./lookup.js";
import { oldUrlsTable } from "./old-urls-table.js";
import { pagesTable } from "./pages-table.js";
import { type Adjust, type Draw, parseRoute, type Route, remember } from "./route.js";
import { tableView } from "./table-view.js";
import { enableTree } from "./tree.js";

const { body } = document;
const ask = document.querySelector<HTMLInputElement>("#ask input");
const rules = [...document.querySelectorAll(".rule")].map(({ id }) => id);
/** Empty until the lists have loaded. What is asked for meanwhile is in the address, and is drawn then. */
const draws = new Map<View, Draw>();
let route = parseRoute(location.hash, rules);

function show(next: Route): void {
  route = next;
  body.dataset.view = route.view;
  for (const view of document.querySelectorAll(".view")) view.classList.toggle("open", view.id === route.view);
  for (const tab of document.querySelectorAll<HTMLAnchorElement>("#tabs a")) {
    tab.setAttribute("aria-current", tab.hash === `#${route.view}` ? "page" : "false");
  }
  if (ask && route.view === "lookup") ask.value = route.settings.url ?? "";
  draws.get(route.view)?.(route.settings, false);
}

const adjust: Adjust = (changes, isTyping) => {
  show({ view: route.view, settings: { ...route.settings, ...changes } });
  remember(route, isTyping);
};

/** The address changes first, so that the browser keeps the place to come back to. */
function go(next: Route, movesFocus: boolean): void {
  remember(next);
  show(next);
  scrollTo(0, 0);
  if (movesFocus) document.querySelector<HTMLElement>(".view.open h2")?.focus({ preventScroll: true });
}

function enable(data: Data): void {
  const offer = (view: View, make: (element: HTMLElement) => Draw): void => {
    const element = document.getElementById(view);
    if (element) draws.set(view, make(element));
  };
  offer("findings", (view) => findingsView(view, data, adjust));
  offer("pages", (view) => tableView(view, pagesTable(data), data.site, adjust));
  offer("known", (view) => findingsView(view, data, adjust));
  offer("old-urls", (view) => tableView(view, oldUrlsTable(data), data.site, adjust));
  offer("lookup", (view) => lookupView(view, data));
  enableTree(body, data);
  const typed = document.querySelector<HTMLInputElement>(".view.open [name=q]")?.value;
  if (typed) adjust({ q: typed }, true);
  else show(route);
  body.classList.add("ready");
}

/** From the overview, the findings are printed too. Afterwards all is as it was. */
function prepareForPrint(): void {
  const view = route.view === "overview" ? "findings" : route.view;
  const list = document.querySelector(`#${view} > .list`);
  const onScreen = [...(list?.childNodes ?? [])];
  if (view !== "lookup") draws.get(view)?.(view === route.view ? route.settings : {}, true);
  const closed = [...document.querySelectorAll("details")].filter(({ open }) => !open);
  for (const details of closed) details.open = true;
  const restore = (): void => {
    for (const details of closed) details.open = false;
    list?.replaceChildren(...onScreen);
  };
  addEventListener("afterprint", restore, { once: true });
}

onClick(body, '.live a[href^="#"]', (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(parseRoute(link.getAttribute("href") ?? "", rules), !link.closest("#tabs"));
});
addEventListener("submit", (event) => {
  event.preventDefault();
  if (ask && event.target === ask.form) go({ view: "lookup", settings: { url: ask.value.trim() } }, true);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  (document.querySelector<HTMLInputElement>(".view.open [name=q]") ?? ask)?.focus();
});
addEventListener("popstate", () => show(parseRoute(location.hash, rules)));
addEventListener("beforeprint", prepareForPrint);
addEventListener("DOMContentLoaded", () =>
  loadData().then(enable, () => {
    body.classList.remove("live");
    find("#unloaded", HTMLElement).hidden = false;
  }),
);
body.classList.add("live");
show(route);
