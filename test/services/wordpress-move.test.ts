import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { folder, textOf } from "../support/folder.js";
import { startWordPress } from "../support/wordpress.js";

let wordpress = null;
beforeAll(async () => {
  wordpress = await startWordPress();
});
afterEach(() => wordpress.reset());
afterAll(() => wordpress?.stop());

const TITLES = ["Tea bowl", "Tea bowl glazes", "Raku firing", "Salt pots", "Open studio", "Winter sale"];
const [GUESSED, ...OTHER_DELETED] = ["/2022/03/tea-bowl/", "/2022/03/open-studio/", "/2022/03/winter-sale/"];
const DELETED = [GUESSED, ...OTHER_DELETED];
// WordPress remembers the old slug of a post renamed in its editor. It does not for a page, or after an import.
const [RENAMED_BY_IMPORT, RENAMED_PAGE] = ["/2022/03/salt-pots/", "/contact/"];
const EDITS = `$id = fn($slug, $type = 'post') => get_page_by_path($slug, OBJECT, $type)->ID;
  wp_update_post(['ID' => $id('raku-firing'), 'post_name' => 'how-to-fire-raku']);
  $wpdb->update($wpdb->posts, ['post_name' => 'soda-and-salt'], ['ID' => $id('salt-pots')]);
  wp_update_post(['ID' => $id('contact', 'page'), 'post_name' => 'write-to-us']);
  wp_delete_post($id('tea-bowl'), true);
  wp_delete_post($id('open-studio'), true);
  wp_trash_post($id('winter-sale'));`;

const pathOf = (url) => decodeURI(url.replace(wordpress.url, ""));
const without = (paths, others) => paths.filter((path) => !others.includes(path));

/** By each post's, page's, term's and author's own id, the path that WordPress gives it. */
async function addresses() {
  const urls = await wordpress.php(`$urls = ['home' => home_url('/')];
    foreach (get_posts(['post_type' => ['post', 'page'], 'numberposts' => -1]) as $post) $urls["post $post->ID"] = get_permalink($post);
    foreach (get_terms(['taxonomy' => ['category', 'post_tag']]) as $term) $urls["term $term->term_id"] = get_term_link($term);
    foreach (get_users() as $user) $urls["user $user->ID"] = get_author_posts_url($user->ID);
    return $urls;`);
  return new Map(Object.entries(urls).map(([id, url]) => [id, pathOf(url)]));
}

/** Moves a small blog. Gives a folder with its old sitemap, and the path that each old one now has, if any. */
async function move(permalinks) {
  await wordpress.php(`foreach (array_slice(get_posts(['numberposts' => -1, 'order' => 'ASC', 'fields' => 'ids']), 10) as $id)
      $wpdb->query("delete from wp_posts where ID = $id or post_parent = $id");
    foreach (['category', 'post_tag'] as $taxonomy)
      wp_update_term_count_now(get_terms(['taxonomy' => $taxonomy, 'fields' => 'tt_ids']), $taxonomy);`);
  for (const title of TITLES) {
    await wordpress.addPost({ post_title: title, post_content: `About ${title}.`, post_date: "2022-03-05 09:00:00" });
  }
  const before = await addresses();
  const entries = (await wordpress.sitemapUrls()).map((url) => `<url><loc>${url}</loc></url>`);
  const cwd = folder({
    "old-sitemap.xml": `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join("")}</urlset>`,
  });
  await wordpress.setPermalinks(permalinks);
  await wordpress.php(EDITS);
  const after = await addresses();
  return { cwd, now: new Map(Array.from(before, ([id, path]) => [path, after.get(id)])) };
}

const auditIn = (cwd, ...flags) => cli(["audit", wordpress.url, "--against", "old-sitemap.xml", ...flags], { cwd });

/** The old paths by outcome, and where each ends up or is proposed to. */
async function sortOldUrls(cwd, ...flags) {
  const { code, stdout } = await auditIn(cwd, "--format", "json", ...flags);
  const [outcomes, targets] = [{}, new Map()];
  for (const { url, outcome, movedTo, finalUrl } of JSON.parse(stdout).against) {
    outcomes[outcome] = new Set(outcomes[outcome]).add(pathOf(url));
    const target = outcome === "kept" || outcome === "moved" ? finalUrl : movedTo;
    targets.set(pathOf(url), target && pathOf(target));
  }
  return { code, outcomes, targets };
}

const sets = (outcomes) => Object.fromEntries(Object.entries(outcomes).map(([name, paths]) => [name, new Set(paths)]));

it("saves every post and archive that new permalinks leave at 404, and then finds only the deleted posts", async () => {
  const { cwd, now } = await move("/blog/%postname%/");
  const kept = ["/", "/about/", "/about/team/", "/о-нас/", "/thank-you/"];
  const changed = without([...now.keys()], kept);

  const first = await sortOldUrls(cwd, "--redirects", "redirects.conf");
  const { stdout } = await auditIn(cwd);
  await wordpress.nginxRules(textOf(join(cwd, "redirects.conf")));
  const second = await sortOldUrls(cwd);

  expect(changed).toEqual(expect.arrayContaining(["/2021/01/привет-мир/", "/category/glazes/", "/author/ben/"]));
  expect(first).toEqual({ code: 1, outcomes: sets({ kept, lost: changed }), targets: now });
  expect(second).toEqual({
    code: 1,
    outcomes: sets({ kept, moved: without(changed, DELETED), lost: DELETED }),
    targets: now,
  });
  const firstShown = stdout.split("\n").slice(1, 4).map(pathOf);
  expect(firstShown.sort()).toEqual(DELETED.map((path) => `  ${path} answers 404 Not Found.`).sort());
  expect(stdout).toContain(`${changed.length - 3} have a proposed target, and 3 need your decision.`);
});

it("accepts WordPress's own redirects but not its wrong guess, and passes once the deleted posts answer 410", async () => {
  // Under these permalinks WordPress takes an old address for a post's, and looks for its slug.
  const { cwd, now } = await move("/%category%/%postname%/");
  const kept = [...now.keys()].filter((path) => now.get(path) === path);
  const renamed = [RENAMED_BY_IMPORT, RENAMED_PAGE];
  const moved = without([...now.keys()], [...kept, ...renamed, ...DELETED]);

  const first = await sortOldUrls(cwd, "--redirects", "redirects.conf");
  const rules = textOf(join(cwd, "redirects.conf"));
  await wordpress.nginxRules(rules);
  const second = await sortOldUrls(cwd);
  await wordpress.nginxRules(rules + DELETED.map((path) => `location = ${path} { return 410; }`).join(""));
  const third = await sortOldUrls(cwd);

  expect(moved).toContain("/2022/03/raku-firing/");
  expect(rules.trim().split("\n")).toHaveLength(renamed.length);
  expect(first).toEqual({
    code: 1,
    outcomes: sets({ kept, moved, lost: [...renamed, ...OTHER_DELETED], "redirect-broken": [GUESSED] }),
    targets: now,
  });
  expect(second).toEqual({
    code: 1,
    outcomes: sets({ kept, moved: [...moved, ...renamed], lost: OTHER_DELETED, "redirect-broken": [GUESSED] }),
    targets: now,
  });
  expect(third).toEqual({
    code: 0,
    outcomes: sets({ kept, moved: [...moved, ...renamed], gone: DELETED }),
    targets: now,
  });
});
