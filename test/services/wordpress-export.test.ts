import { expect, onTestFinished, test } from "vitest";
import { buildList } from "../support/lists.js";
import { startWordPress } from "../support/wordpress.js";

test("a real export gives the posts and pages that WordPress itself calls public", { timeout: 300_000 }, async () => {
  const wordpress = await startWordPress();
  onTestFinished(wordpress.stop);
  const { exported, pages } = await wordpress.php(`
    foreach (['draft', 'private', 'pending'] as $status) wp_insert_post(['post_title' => $status, 'post_status' => $status]);
    wp_update_nav_menu_item(wp_create_nav_menu('Export'), 0, ['menu-item-title' => 'Home', 'menu-item-status' => 'publish']);
    require_once ABSPATH . 'wp-admin/includes/export.php';
    ob_start();
    export_wp();
    $posts = get_posts(['numberposts' => -1, 'post_type' => ['post', 'page'], 'has_password' => false]);
    $row = fn($post) => wp_make_link_relative(get_permalink($post)) . get_post_modified_time(' Y-m-d\\\\TH:i:s\\\\Z', true, $post);
    return ['exported' => ob_get_clean(), 'pages' => array_map($row, $posts)];`);

  const { rows, skipped, findings } = await buildList(exported, { site: wordpress.url });

  expect(rows.map((row) => decodeURI(row.replace(wordpress.url, ""))).sort()).toEqual(pages.map(decodeURI).sort());
  expect([rows.length > 300, Object.keys(skipped).sort(), findings]).toEqual([true, ["not-a-page", "unpublished"], []]);
});
