import { readFileSync } from "node:fs";
import { audit } from "sitemapsmith";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { enterFolder } from "../support/crawl.js";
import { startWordPress } from "../support/wordpress.js";

let wordpress = null;
beforeAll(async () => {
  wordpress = await startWordPress();
});
afterEach(() => wordpress.reset());
afterAll(() => wordpress?.stop());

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
