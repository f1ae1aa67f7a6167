import { generated, reply } from "./crawl.js";
import { html } from "./folder.js";

const ROUTES = {
  "/": { text: "Home", links: ["/about", "/account", "/copy", "/moved", "/old-route", "/unknown"] },
  "/about": { text: "About us", links: ["/café"] },
  "/caf%C3%A9": { text: "Café" },
  "/account": { text: "Account", head: '<meta name="robots" content="noindex">' },
  "/copy": { text: "About us", head: '<link rel="canonical" href="/about">' },
  "/moved": { go: "/new" },
  "/new": { text: "New" },
  "/old-route": { text: "Routed", replace: "/routed" },
  "/routed": { text: "Routed" },
};

const APP = `
  const reply = await fetch("/api" + location.pathname);
  const { text = "Nothing to see", links = [], head = "", go, replace } = reply.ok ? await reply.json() : {};
  if (go) location.href = go;
  if (replace) history.replaceState(null, "", replace);
  await new Promise((resolve) => setTimeout(resolve, 100));
  document.head.insertAdjacentHTML("beforeend", head);
  const anchors = links.map((href) => '<a href="' + href + '">link</a>').join("");
  document.querySelector("#app").innerHTML = '<img src="/logo.png"><h1>' + text + "</h1>" + anchors;`;

/** A listener that gives every address the same empty shell, whose script then fetches the route's content. */
export function singlePageApp() {
  const shell = html({ body: '<div id="app"></div><script type="module" src="/app.js"></script>' });
  return generated(({ pathname }) => {
    if (pathname === "/app.js") return reply(200, { "content-type": "text/javascript" }, APP);
    if (!pathname.startsWith("/api/")) return shell;
    const route = ROUTES[pathname.slice(4)];
    return route && reply(200, { "content-type": "application/json" }, JSON.stringify(route));
  });
}
