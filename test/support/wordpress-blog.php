<?php
// A healthy blog, the same at each run: 300 posts by 2 authors from 2021 to 2023, in 9 categories and with 24 tags.
// Every 10th has a picture with its own attachment page, every 7th has comments, and every 5th was edited later.
// Of the pages, only /thank-you/ has no link to it.

mt_srand(1);
$wpdb->query('start transaction');
wp_defer_term_counting(true);
// Avatars would send a browser to another host.
update_option('show_avatars', 0);
update_option('default_pingback_flag', 0);
update_option('blogdescription', 'Notes from a pottery');

$words = explode(' ', 'clay glaze kiln wheel bowl mug vase slip ash oxide cone trim wedge fire cool crack rim foot handle lid '
    . 'stone sand river salt smoke brush sponge wire shelf batch copper iron cobalt matte gloss thin heavy warm slow even');
$text = fn($count) => ucfirst(implode(' ', array_map(fn() => $words[mt_rand(0, count($words) - 1)], range(1, $count))));
$paragraphs = fn($count) => implode("\n\n", array_map(fn() => "<p>{$text(18)}. {$text(14)}. {$text(16)}.</p>", range(1, $count)));
$term = fn($name, $taxonomy, $parent = 0) => wp_insert_term($name, $taxonomy, ['parent' => $parent])['term_id'];

$authors = [1, wp_insert_user(['user_login' => 'ben', 'user_pass' => 'wp-test-secret', 'role' => 'author'])];
$categories = array_map(fn($name) => $term($name, 'category'), ['Glazes', 'Kilns', 'Tools', 'Shows', 'Керамика', '陶芸']);
$categories[] = $term('Ash glazes', 'category', $categories[0]);
$categories[] = $term('Wood kilns', 'category', $categories[1]);
// A tag and some slugs look like archives or pagination, and are not.
$tags = [...array_slice($words, 0, 20), 'πηλός', 'خزف', 'café', '2022'];
$titles = [3 => 'Привет, мир', 13 => '日本の陶器', 23 => 'Καλημέρα κόσμε', 33 => 'فن الخزف', 43 => 'Grüße aus Köln',
    53 => 'Emoji 🏺 day', 63 => 'Page 2', 73 => '1984', 83 => 'Attachment theory', 93 => 'Top 10'];

foreach (range(1, 300) as $number) {
    $time = strtotime('2021-01-01 09:00 UTC') + $number * 3.5 * DAY_IN_SECONDS;
    $date = gmdate('Y-m-d H:i:s', $time);
    $content = $paragraphs(3) . ($number === 50 ? "<!--nextpage-->{$paragraphs(3)}" : '');
    $id = wp_insert_post([
        'post_title' => $titles[$number] ?? $text(4),
        'post_content' => $content,
        'post_status' => 'publish',
        'post_date' => $date,
        'post_author' => $authors[$number % 2],
        'post_category' => [$categories[$number % 8]],
        'tags_input' => [$tags[$number % 24], $tags[mt_rand(0, 23)]],
    ]);
    if ($number % 10 === 0) {
        $file = wp_upload_dir(gmdate('Y/m', $time))['path'] . "/pot-$number.png";
        imagepng(imagecreatetruecolor(120, 90), $file);
        $fields = ['post_title' => "Pot $number", 'post_mime_type' => 'image/png', 'post_date' => $date, 'post_author' => 1];
        $picture = wp_insert_attachment($fields, $file, $id);
        wp_update_attachment_metadata($picture, wp_generate_attachment_metadata($picture, $file));
        $figure = '<figure><a href="' . get_attachment_link($picture) . '">' . wp_get_attachment_image($picture, 'full') . '</a></figure>';
        $wpdb->update($wpdb->posts, ['post_content' => $figure . $content], ['ID' => $id]);
    }
    if ($number % 5 === 0) {
        $edited = gmdate('Y-m-d H:i:s', $time + 40 * DAY_IN_SECONDS);
        $wpdb->update($wpdb->posts, ['post_modified' => $edited, 'post_modified_gmt' => $edited], ['ID' => $id]);
    }
    if ($number % 7 === 0) {
        $comment = ['comment_post_ID' => $id, 'comment_author' => 'A reader', 'comment_date' => $date];
        $first = wp_insert_comment($comment + ['comment_content' => $text(12)]);
        wp_insert_comment($comment + ['comment_content' => $text(9), 'comment_parent' => $first]);
    }
}

$page = fn($title, $parent = 0) => wp_insert_post(['post_type' => 'page', 'post_title' => $title, 'post_parent' => $parent,
    'post_content' => $paragraphs(2), 'post_status' => 'publish', 'post_date' => '2021-01-01 09:00:00', 'post_author' => 1]);
$about = $page('About');
$menu = wp_create_nav_menu('Main');
foreach ([$about, $page('Team', $about), $page('Contact'), $page('О нас')] as $id) {
    wp_update_nav_menu_item($menu, 0, ['menu-item-type' => 'post_type', 'menu-item-object' => 'page',
        'menu-item-object-id' => $id, 'menu-item-status' => 'publish']);
}
set_theme_mod('nav_menu_locations', ['primary' => $menu]);
$page('Thank you');
wp_delete_post(get_page_by_path('sample-page')->ID, true);
wp_update_post(['ID' => 1, 'post_date' => '2021-01-01 09:00:00', 'post_date_gmt' => '2021-01-01 09:00:00']);
wp_insert_post(['post_title' => 'A draft', 'post_content' => $paragraphs(1)]);
wp_insert_post(['post_title' => 'A private post', 'post_content' => $paragraphs(1), 'post_status' => 'private']);

// WordPress's own first widgets: search, recent posts, recent comments, archives by month and categories.
update_option('sidebars_widgets', ['sidebar-1' => ['block-2', 'block-3', 'block-4', 'block-5', 'block-6'], 'array_version' => 3]);
wp_defer_term_counting(false);
$wpdb->query('commit');
