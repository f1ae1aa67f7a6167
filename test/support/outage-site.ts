import { generated, reply } from "./crawl.js";
import { html } from "./folder.js";
import { serve } from "./server.js";

/** A made-up word for each number, since pages that differ only in their numbers are a case of their own. */
export const word = (number) => [...String(number * 7919 + 1000)].map((digit) => "bakemilost"[digit]).join("");

const link = (href) => `<a href="${href}">More</a>`;

/** The site's layout around some content. */
export const themed = (title, content, head = "") =>
  html({ title, head, body: `<nav>${link("/")}</nav><main>${content}</main><footer>Made by hand</footer>` });

/**
 * A site of `size` pages, of which about a third are under /shop/. Half have little text, and each declares its date.
 * Set `answer` to a function of a request to answer in the site's place: it gives a body, a route, or nothing.
 */
export async function shopAndBlog(size) {
  const paths = Array.from({ length: size }, (_, at) =>
    at === 0 ? "/" : `/${at % 3 === 2 ? "shop" : "blog"}/${word(at)}`,
  );
  const site = {
    paths,
    answer: undefined,
    /** Requests for pages since it was last set to 0. */
    asked: 0,
    pageAt(path, { text = "", head = "", title = `On ${word(paths.indexOf(path))}`, links = paths } = {}) {
      const at = paths.indexOf(path);
      if (at < 0) return undefined;
      const words = `<h1>${title}</h1><p>${`All about ${word(at)}. `.repeat(at % 2 ? 1 : 120)}${text}</p>`;
      const date = '<meta property="article:modified_time" content="2024-05-01">';
      return themed(title, words + (at === 0 ? links.map(link).join("") : ""), head + (at % 4 ? date : ""));
    },
  };
  const server = await serve(
    generated(({ pathname: path, search }) => {
      if (paths.includes(path)) site.asked++;
      const request = { path, search, isLate: site.asked > size * 0.6, isShop: path.startsWith("/shop/"), site };
      return site.answer?.(request) || site.pageAt(path) || reply(404, {}, "Not found");
    }),
  );
  return Object.assign(site, { origin: server.origin });
}
