import { describe, expect, test } from "vitest";
import { project, rulesOf } from "../support/build.js";
import { folder, html } from "../support/folder.js";
import { dateWatcher } from "../support/moved-dates.js";

const NAMES = ["ash", "bowl", "clay", "delft", "enamel", "flux", "glaze", "hump"];
const ALL = NAMES.slice(0, 7).map((name) => `/${name}.html`);
const prose = (name) => `How I work with ${name}, told at some length so that it reads like the start of a post.`;
const link = (name) => `<a href="/${name}.html">On ${name}</a>`;

/** A blog whose posts come from `layout`. Its classes mean nothing, and `theme` changes them all. */
function blog(layout, { count = 7, theme = "a", edited = {}, ...facts } = {}) {
  const names = NAMES.slice(0, count);
  const files = {
    "index.html": html({ body: `<main><h1>Posts</h1><ul><li>${names.map(link).join("<li>")}</ul></main>` }),
  };
  for (const [index, name] of names.entries()) {
    const others = names.filter((other) => other !== name).reverse();
    const text = `<h1>On ${name}</h1><p>${edited[name] ?? prose(name)}</p>`;
    const body = layout({ ...facts, name, index, text, others, names }).replaceAll('class="', `class="${theme}-`);
    files[`${name}.html`] = html({
      title: `On ${name} | ${facts.siteName ?? "Pots"}`,
      head: facts.head,
      body: `<main>${body}</main>`,
    });
  }
  return files;
}

async function moves(before, after, options?) {
  const site = project(options);
  const movedBy = dateWatcher(site);
  await movedBy(() => site.build([folder(before)]));
  return movedBy(() => site.build([folder(after)]));
}

const each = (items, write) => items.map(write).join("");

describe.each([
  [
    "related posts in an aside",
    ({ text, others }) => `<article>${text}</article><aside>Related: ${link(others[0])}</aside>`,
  ],
  [
    "a bare list of recent posts",
    ({ text, others }) => `${text}<ul>${each(others.slice(0, 3), (name) => `<li>${link(name)}`)}</ul>`,
  ],
  [
    "recent posts before the text",
    ({ text, names }) => `<div class="x">${each(names.slice(-3), link)}</div><div class="y">${text}</div>`,
  ],
  [
    "a list of all other posts, each with a note",
    ({ text, others }) => `${text}<ul class="l">${each(others, (name) => `<li>${link(name)} ${name.length} May`)}</ul>`,
  ],
  [
    "cards within the article",
    ({ text, others }) =>
      `<article>${text}<div class="q"><h2>More</h2>${each(
        others.slice(0, 2),
        (name) => `<div class="r"><img src="/${name}.png"><h3>${link(name)}</h3><p>${prose(name)}</p></div>`,
      )}</div></article>`,
  ],
  [
    "previous and next links",
    ({ text, names, index }) =>
      `${text}${index > 0 ? `<p>Older: ${link(names[index - 1])}</p>` : ""}${names[index + 1] ? `<p>Newer: ${link(names[index + 1])}</p>` : ""}`,
  ],
  [
    "a tag cloud with counts",
    ({ text, names }) => `${text}<div class="z"><a href="/tag/pots">pots</a> (${names.length})</div>`,
  ],
  ["a count of all posts", ({ text, names }) => `${text}<div class="z">This blog has ${names.length} pieces</div>`],
])("with %s", (_, layout) => {
  const before = blog(layout);

  test("a new post moves its own date and that of the list", async () => {
    expect(await moves(before, blog(layout, { count: 8 }))).toEqual(["/", "/hump.html"]);
  });

  test("one word moves one date, even while the theme changes and a post is added", async () => {
    const after = blog(layout, { count: 8, theme: "b", edited: { ash: prose("ash").replace("start", "end") } });
    expect(await moves(before, after)).toEqual(["/", "/ash.html", "/hump.html"]);
  });

  test("the same sentence added to every post moves them all", async () => {
    const edited = Object.fromEntries(NAMES.map((name) => [name, `${prose(name)}</p><p>Wear a mask.`]));
    expect(await moves(before, blog(layout, { edited }))).toEqual(ALL);
  });
});

describe("what every page says", () => {
  const layout = ({ text, footer = "Made in Bath" }) => `<div class="a">${text}</div><div class="b">${footer}</div>`;

  test.each([{ footer: "Made in Wells" }, { footer: "" }, { siteName: "Pans" }])("may change to %j", async (change) => {
    expect(await moves(blog(layout), blog(layout, change))).toEqual([]);
  });

  test("counts where one page departs from it", async () => {
    const soldOut = (page) => layout({ ...page, footer: page.name === "bowl" ? "Sold out" : undefined });
    expect(await moves(blog(layout), blog(soldOut))).toEqual(["/bowl.html"]);
    expect(await moves(blog(soldOut), blog(layout))).toEqual(["/bowl.html"]);
  });

  test("counts if it is a price", async () => {
    expect(await moves(blog(layout, { footer: "20 EUR" }), blog(layout, { footer: "25 EUR" }))).toEqual(ALL);
  });

  test("counts if the pages say nothing else", async () => {
    const bare = ({ name, footer }) => `<h1>${name}</h1><p>${footer}</p>`;
    expect(await moves(blog(bare, { footer: "Soon" }), blog(bare, { footer: "Never" }))).toEqual(ALL);
  });

  test("counts within --content", async () => {
    expect(await moves(blog(layout), blog(layout, { footer: "Gone" }), { content: "main" })).toHaveLength(7);
  });

  test("moves no date when the site grows large enough to show it", async () => {
    expect(await moves(blog(layout, { count: 2 }), blog(layout, { count: 3 }))).toEqual(["/", "/clay.html"]);
  });
});

describe("a figure with a name that we do not know", () => {
  const layout = ({ text, index, more = () => 0 }) =>
    `${text}<div class="n">Lesendur: ${index * 10 + more(index)}</div>`;

  test("is a counter if it changes on most pages at once, and that is said", async () => {
    const site = project();
    await site.build([folder(blog(layout))]);
    const result = await site.build([folder(blog(layout, { more: (index) => index }))]);
    expect([result.dated, rulesOf(result)]).toEqual([0, []]);
    expect(result.notes.join()).toMatch(/changed on 6 pages, such as .*bowl\.html.*--content/);
  });

  test("is the content of a page that says nothing else", async () => {
    const bare = ({ name, index, others, more = 0 }) =>
      `<h1>${name}</h1><div class="n">Batch ${index + more}</div><div class="r">${link(others[0])}</div>`;
    expect(await moves(blog(bare), blog(bare, { more: 10 }))).toEqual(ALL);
    expect(await moves(blog(bare), blog(bare, { count: 8 }))).toEqual(["/", "/hump.html"]);
  });

  test("is not the content of a page that is a list of others", async () => {
    const list = ({ name, index, others, more = 0 }) =>
      `<h1>${name}</h1>${each(others, (other) => `<article>${link(other)}</article>`)}<div class="n">Run ${index + more}</div>`;
    expect(await moves(blog(list), blog(list, { more: 10 }))).toEqual([]);
  });

  test("is found in a long byline too", async () => {
    const byline = ({ text, index, more = 0 }) =>
      `<div class="n">${each(["Written by Ann", "in the north studio", "filed under glazes"], (words) => `<i>${words}</i>&nbsp;&middot;&nbsp;`)}<i>${index + more} ord</i></div>${text}`;
    expect(await moves(blog(byline), blog(byline, { more: 1 }))).toEqual([]);
  });

  test("was edited if it changes on one", async () => {
    expect(await moves(blog(layout), blog(layout, { more: (index) => Number(index === 1) }))).toEqual(["/bowl.html"]);
  });
});

describe("a comment", () => {
  const form = "<form><textarea></textarea></form>";
  const dated = (text) => `<li><b>Ann</b> <time>1 May</time><p>${text}</p>`;
  const on = (name, comments, write) => each(comments[name] ?? [], write);

  test.each([
    [
      "after the article",
      ({ text, name, comments }) =>
        `<article>${text}</article><div class="k">${on(name, comments, (words) => `<p>${words}`)}</div>`,
    ],
    [
      "above a form",
      ({ text, name, comments }) => `${text}<div class="k"><ol>${on(name, comments, dated)}</ol>${form}</div>`,
    ],
    [
      "in microdata",
      ({ text, name, comments }) =>
        text + on(name, comments, (words) => `<div itemtype="https://schema.org/Comment">${words}</div>`),
    ],
  ])("%s moves no date", async (_, layout) => {
    const after = blog(layout, { comments: { ash: ["Fine.", "Thanks!"], bowl: ["First!"] } });
    expect(await moves(blog(layout, { comments: { ash: ["Fine."] } }), after)).toEqual([]);
  });

  test("is told from what follows every article", async () => {
    const layout = ({ text, name, size = "small" }) =>
      `<article>${text}</article><div class="k">A ${name === "bowl" ? size : "small"} ${name}</div>`;
    expect(await moves(blog(layout), blog(layout, { size: "large" }))).toEqual(["/bowl.html"]);
  });

  test.each([
    ["after the article", (more) => `<article><p>A recipe.</p></article><div>${more}</div>`],
    ["by its name", (more) => `<p>A recipe.</p><div id="comments">${more}</div>`],
  ])("%s leaves a declared date alone, and the same change counts when that date moves", async (_, layout) => {
    const post = (date, more) => ({
      "index.html": html({
        head: `<meta property="article:modified_time" content="${date}">`,
        body: `<main>${layout(more)}</main>`,
      }),
    });
    expect(await moves(post("2023-03-01", ""), post("2023-03-01", "Nice post!"))).toEqual([]);
    expect(await moves(post("2023-03-01", ""), post("2023-04-01", "Serves four."))).toEqual(["/"]);
  });
});

test("a price beside links to other products moves its own page, and not those that show it", async () => {
  const layout = ({ text, name, others, sale }) => {
    const price = (product) => `<p>${product === sale ? "€15" : "€20"}</p>`;
    const more = each(others.slice(0, 2), (other) => `<div class="o"><h3>${link(other)}</h3>${price(other)}</div>`);
    return `${text}<div class="v"><p>${link(others[0])}</p>${price(name)}</div><section>${more}</section>`;
  };
  expect(await moves(blog(layout), blog(layout, { sale: "glaze" }))).toEqual(["/glaze.html"]);
});

test("a list of links that the author wrote counts", async () => {
  const layout = ({ text, name, names, pick = 1 }) =>
    `${text}<ul><li>${link(names[name === "ash" ? pick : 0])}</ul><p>${prose(name)}</p>`;
  expect(await moves(blog(layout), blog(layout, { pick: 2 }))).toEqual(["/ash.html"]);
});

test("what a page says around its own links counts", async () => {
  const layout = ({ text, name, others, word = "good" }) =>
    text +
    each(
      others.slice(0, 2),
      (other) =>
        `<section><p>${link(other)}</p><p>With ${name}, ${other} is ${name === "ash" ? word : "good"}.</p></section>`,
    );
  expect(await moves(blog(layout), blog(layout, { word: "bad" }))).toEqual(["/ash.html"]);
});

test("tags that list the same posts all move with a new one", async () => {
  const tags = (count) => ({
    ...blog(({ text }) => text, { count }),
    ...Object.fromEntries(
      ["x", "y", "z"].map((tag) => [
        `${tag}.html`,
        html({
          title: tag,
          body: `<main><h1>${tag}</h1><div class="t">${each(NAMES.slice(0, count), link)}</div></main>`,
        }),
      ]),
    ),
  });
  expect(await moves(tags(7), tags(8))).toEqual(["/", "/hump.html", "/x.html", "/y.html", "/z.html"]);
});
