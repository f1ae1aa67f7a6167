import { chmodSync, readFileSync } from "node:fs";
import { audit, build, check } from "sitemapsmith";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { found } from "../audit/site.js";
import { crawl, enterFolder } from "../support/crawl.js";
import { folder } from "../support/folder.js";
import { startWordPress } from "../support/wordpress.js";

let wordpress = null;
beforeAll(async () => {
  wordpress = await startWordPress();
});
afterEach(() => wordpress.reset());
afterAll(() => wordpress?.stop());

const CRAWLS = { timeout: 600_000 };

it.each([
  ["twentytwentyone", "/%year%/%monthnum%/%postname%/", ["page-orphan /thank-you/"]],
  // This theme's menu links to every page, but only an author's own later pages link to that author.
  // With plain permalinks, WordPress makes no robots.txt.
  ["twentytwentythree", "", ["page-orphan /?author=1", "page-orphan /?author=2", "robots-no-sitemap"]],
])(
  "lists what WordPress lists, and finds little fault with it, in %s with permalinks %j",
  CRAWLS,
  async (theme, permalinks, faults) => {
    enterFolder();
    await wordpress.setTheme(theme);
    await wordpress.setPermalinks(permalinks);
    const theirs = (await wordpress.sitemapUrls()).map((url) => decodeURI(url.replace(wordpress.url, "")));
    const edits = await wordpress.php(`return array_map(
    fn($post) => [get_permalink($post), get_post_modified_time('Y-m-d\\TH:i:s\\Z', true, $post)],
    get_posts(['numberposts' => -1, 'exclude' => 1]));`);

    const built = await crawl(wordpress.url, { without: ["pagination", "date-archives", "attachments"] });
    const audited = await audit(wordpress.url);

    expect(theirs.length).toBeGreaterThan(340);
    expect(built.paths.map(decodeURI).sort()).toEqual(theirs.sort());
    expect(built.findings).toEqual([]);
    expect(edits).toHaveLength(300);
    for (const [url, date] of edits) expect(built.xml).toContain(`<loc>${url}</loc><lastmod>${date}</lastmod>`);
    // Posts hold the addresses that their pictures' pages had when they were written. With plain permalinks, those
    // show the home page.
    const written = await wordpress.php(`preg_match_all('/<figure><a href="([^"]+)"/',
    implode(wp_list_pluck(get_posts(['numberposts' => -1]), 'post_content')), $links); return $links[1];`);
    const dead = [];
    for (const url of written) {
      if (!/<title>Pot \d/.test(await (await fetch(url)).text())) dead.push(url.replace(wordpress.url, ""));
    }
    expect(dead).toHaveLength(permalinks === "" ? 30 : 0);
    expect(found(audited, wordpress.url)).toEqual([...dead.sort().map((path) => `link-broken ${path}`), ...faults]);
  },
);

it("finds the listed posts that nginx redirects or a plugin marks noindex, whatever the permalinks", async () => {
  enterFolder();
  await wordpress.php("$wpdb->query(\"delete from wp_posts where post_type = 'post' and ID > 20\");");
  await wordpress.setPermalinks("/%postname%/");
  const moved = await wordpress.addPost({ post_title: "Moved", post_content: "A bowl." });
  const hidden = await wordpress.addPost({ post_title: "Hidden", post_content: "A mug." });
  await wordpress.addComment(hidden.id, "What a mug!");
  await wordpress.nginxRules("location = /moved/ { return 301 /about/; }");
  wordpress.addPlugin("hide", "add_filter('wp_robots', fn($robots) => $robots + ['noindex' => is_single('hidden')]);");

  const { findings } = await audit(wordpress.url);

  const faults = findings.filter(({ rule }) => rule === "page-redirect" || rule === "page-noindex");
  expect(faults.map(({ rule, url }) => [rule, url]).sort()).toEqual([
    ["page-noindex", hidden.url],
    ["page-redirect", moved.url],
  ]);
  expect(await wordpress.sitemapUrls()).toContain(`${wordpress.url}/moved/`);
  expect(readFileSync(wordpress.accessLog, "utf8")).toContain('"GET /moved/ HTTP/1.1" 301');
});

it("puts the sitemaps of WordPress's index into a shop's own, which then passes check", async () => {
  enterFolder();
  const out = folder();
  const addSitemap = [`${wordpress.url}/wp-sitemap.xml`];
  const { findings } = await build({ site: wordpress.url, sources: [["/shop/bowl"]], out, state: false, addSitemap });
  await wordpress.nginxRules(`location ~ ^/sitemap(-1)?\\.xml$ { root ${out}; }`);
  chmodSync(out, 0o755);

  const { summary } = await check(`${wordpress.url}/sitemap.xml`);

  expect(findings).toEqual([]);
  expect(summary).toMatchObject({ urls: (await wordpress.sitemapUrls()).length + 1, errors: 0, warnings: 0 });
});
