import { afterAll, beforeAll, expect, it } from "vitest";
import { blocksOf } from "../docs/pages.js";
import { locsIn } from "../support/folder.js";
import { startServe, TOKEN } from "../support/served.js";
import { startWordPress } from "../support/wordpress.js";

let wordpress = null;
beforeAll(async () => {
  wordpress = await startWordPress();
});
afterAll(() => wordpress?.stop());

it("the recipe of the docs keeps the sitemap true as a post is published, moved, withdrawn and deleted", async () => {
  const { url: site, php } = wordpress;
  const { origin } = await startServe([`${site}/wp-sitemap.xml`], { site });
  const recipe = (language) =>
    blocksOf(language)
      .find(({ path }) => path === "docs/frameworks.md")
      .code.replace("http://127.0.0.1:8080", origin);
  await wordpress.nginxRules(recipe("nginx"));
  wordpress.addPlugin("sitemapsmith", `define('SITEMAPSMITH_TOKEN', '${TOKEN}');${recipe("php").replace("<?php", "")}`);
  const textAt = async (path) => (await fetch(site + path)).text();
  const before = await wordpress.sitemapUrls();
  async function added() {
    const listed = locsIn(await textAt("/sitemap.xml"));
    expect(listed.length).toBeGreaterThanOrEqual(before.length);
    const known = new Set(before.map((url) => decodeURI(url)));
    return listed.filter((url) => !known.has(decodeURI(url))).sort();
  }
  expect(await textAt("/robots.txt")).toContain(`Sitemap: ${site}/sitemap.xml`);
  expect(await added()).toEqual([]);

  const fields = { post_title: "Raku day", post_content: "Smoke and sawdust.", tags_input: ["raku"] };
  const { id, url } = await wordpress.addPost(fields);
  const tag = `${site}/tag/raku/`;
  expect(await added()).toEqual([url, tag]);
  expect(await textAt("/sitemap.xml")).toContain(`<loc>${url}</loc><lastmod>`);

  const update = (changes) => php("wp_update_post($input);", { ID: id, ...changes });
  const moved = url.replace("raku-day", "raku-night");
  await update({ post_name: "raku-night" });
  expect(await added()).toEqual([moved, tag]);
  await update({ post_status: "draft" });
  expect(await added()).not.toContain(moved);
  await update({ post_status: "publish" });
  expect(await added()).toContain(moved);
  await php("wp_trash_post($input);", id);
  expect(await added()).not.toContain(moved);

  const other = await wordpress.addPost({ post_title: "Brief", post_content: "Soon gone." });
  expect(await added()).toContain(other.url);
  await php("wp_delete_post($input, true);", other.id);
  expect(await added()).not.toContain(other.url);
});
