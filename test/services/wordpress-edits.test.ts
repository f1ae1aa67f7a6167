import { afterAll, afterEach, beforeAll, test } from "vitest";
import { enterFolder } from "../support/crawl.js";
import { expectEditsToMoveTheirDates } from "../support/edit-suite.js";
import { startWordPress } from "../support/wordpress.js";

let wordpress = null;
beforeAll(async () => {
  wordpress = await startWordPress();
});
afterEach(() => wordpress.reset());
afterAll(() => wordpress?.stop());

/** Saves only what differs, as an editor would. */
const PUBLISH = `
  $save = function ($fields) {
    $old = get_posts(['name' => $fields['post_name'], 'post_type' => $fields['post_type']])[0] ?? null;
    if ($old?->post_content === $fields['post_content']) return $old->ID;
    $fields += ['ID' => $old?->ID ?? 0, 'post_status' => 'publish', 'post_author' => 1, 'comment_status' => 'open'];
    return wp_insert_post(wp_slash($fields));
  };
  foreach ($input['posts'] as $post) {
    $id = $save(['post_type' => 'post', 'post_name' => $post['slug'], 'post_title' => $post['title'], 'post_date' => $post['date'],
      'post_excerpt' => $post['summary'], 'post_content' => "<p>{$post['summary']}</p><p>{$post['text']}</p>"]);
    foreach (array_slice($post['comments'], get_comments_number($id)) as $words) {
      wp_insert_comment(['comment_post_ID' => $id, 'comment_author' => 'A reader', 'comment_content' => $words]);
    }
  }
  $shop = $save(['post_type' => 'page', 'post_name' => 'shop', 'post_title' => 'Shop', 'post_content' => '<!-- wp:page-list /-->']);
  foreach ($input['products'] as $item) {
    $save(['post_type' => 'page', 'post_name' => $item['slug'], 'post_title' => $item['title'], 'post_parent' => $shop,
      'post_content' => "<p>This {$item['slug']} is thrown by hand.</p><p>{$item['price']}</p>"]);
  }
  update_option('pottery', $input);`;

/** What plugins for related posts, view counts and notices add to the content itself. */
const PLUGIN = `
  $site = get_option('pottery');
  add_filter('post_class', fn($classes) => [$site['theme'], ...$classes]);
  add_filter('the_content', function ($content) use ($site) {
    if (!is_singular() || !$site) return $content;
    $link = fn($post) => '<li><a href="' . get_permalink($post) . '">' . $post->post_title . '</a></li>';
    $recent = implode('', array_map($link, get_posts(['numberposts' => 3, 'exclude' => get_the_ID()])));
    $views = $site['deploy'] * get_the_ID();
    return "$content<div class='{$site['theme']}-v'>$views views</div><div class='{$site['theme']}-r'><ul>$recent</ul></div>"
      . "<div class='{$site['theme']}-f'>{$site['footer']}</div>";
  }, 20);`;

test.each(["twentytwentyone", "twentytwentythree"])(
  "each edit moves exactly its own dates on WordPress with %s",
  async (theme) => {
    enterFolder();
    await wordpress.php(
      "$wpdb->query('delete from wp_posts'); $wpdb->query('delete from wp_comments'); switch_theme($input);",
      theme,
    );
    await wordpress.setPermalinks("/posts/%postname%/");
    wordpress.addPlugin("pottery", PLUGIN);
    async function deploy(data) {
      await wordpress.php(PUBLISH, data);
      return wordpress.url;
    }
    // The archives list the same posts as the home page.
    await expectEditsToMoveTheirDates(deploy, { exclude: ["/posts/{category,author,tag,2024}/**", "/page/**"] });
  },
  300_000,
);
