import { build } from "sitemapsmith";
import { expect } from "vitest";
import { project, SITE } from "./build.js";
import { dateWatcher } from "./moved-dates.js";

const post = (slug, day) => ({
  slug,
  title: `On ${slug}`,
  date: `2024-03-${10 + day}`,
  // Lists show its start, so that the typo is on one page.
  summary: `How I work with ${slug}, and what I wish that I had known before my first firing.`,
  text: `Weigh the ${slug} twice, sieve it, and write down teh recipe before you forget how it went.`,
  comments: day % 4 === 0 ? ["This helped, thank you."] : [],
});

/** What a pottery's blog and shop say. `deploy` counts the deploys, for view counts and ages to move with. */
function pottery() {
  return {
    deploy: 0,
    theme: "light",
    footer: "Made in Bath",
    posts: ["ash", "borax", "cobalt", "dolomite", "enamel", "flint"].map(post),
    products: ["bowl", "mug", "vase", "jug"].map((slug) => ({ slug, title: `A ${slug}`, price: "€20" })),
  };
}

const EDITS = [
  ["a rebuild with no edit", () => {}, []],
  ["a new post", (site) => site.posts.push(post("gypsum", 7)), ["/", "/posts/gypsum/"]],
  ["a new comment", (site) => [0, 1].map((index) => site.posts[index].comments.push("Does it craze?")), []],
  ["a changed footer", (site) => Object.assign(site, { footer: "Made in Wells" }), []],
  ["a changed theme class", (site) => Object.assign(site, { theme: "dark" }), []],
  [
    "a typo fixed",
    ({ posts }) => Object.assign(posts[2], { text: posts[2].text.replace("teh", "the") }),
    ["/posts/cobalt/"],
  ],
  ["a price changed", (site) => Object.assign(site.products[1], { price: "€24" }), ["/shop/mug/"]],
];

/**
 * Makes each edit in turn, and expects it to move exactly the right dates. `deploy` publishes the data, and gives the
 * folder or address to read. The home page lists the posts and the products' names.
 */
export async function expectEditsToMoveTheirDates(deploy, options = {}) {
  const data = pottery();
  const site = project();
  const movedBy = dateWatcher(site);
  async function publish() {
    data.deploy++;
    const sources = [await deploy(data)];
    return movedBy(() => build({ site: SITE, sources, out: site.out, state: site.state, ...options }));
  }
  await publish();
  expect(site.listed()).toEqual(expect.arrayContaining(["/", "/posts/ash/", "/shop/mug/"]));
  const moved = {};
  for (const [name, edit] of EDITS) {
    edit(data);
    moved[name] = await publish();
  }
  expect(moved).toEqual(Object.fromEntries(EDITS.map(([name, , paths]) => [name, paths])));
}
