import { expect, test } from "vitest";
import { buildList, H } from "../support/lists.js";
import { fileWith, readAll } from "../support/sitemaps.js";

const field = (name, value) => `<w:${name}><![CDATA[${value}]]></w:${name}>`;
const meta = (key, value) => `<w:postmeta>${field("meta_key", key)}${field("meta_value", value)}</w:postmeta>`;
const item = (path, type = "post", status = "publish", more = "") =>
  `<item><link>${H}${path}</link><pubDate>Tue, 02 Jan 2024 10:00:00 +0000</pubDate>${field("status", status)}${field("post_type", type)}${more}</item>`;
const exported = (...items) =>
  `<rss version="2.0" xmlns:w="http://wordpress.org/export/1.2/"><channel>\n${items.join("\n")}\n</channel></rss>`;

const BLOG = exported(
  item("/hello/", "post", "publish", field("post_modified_gmt", "2024-03-01 08:30:00")),
  item("/about/", "page", "publish", field("post_modified_gmt", "0000-00-00 00:00:00") + field("post_password", "")),
  ...["draft", "private", "future", "pending", "trash"].map((status) => item(`/${status}/`, "post", status)),
  item("/members/", "page", "publish", field("post_password", "secret")),
  item("/hello/photo/", "attachment", "inherit"),
  item("/2024/01/02/31/", "nav_menu_item"),
  item("/2024/01/02/styles/", "wp_global_styles"),
  item("/?post_type=acf-field&#038;p=9", "acf-field"),
  item("/thanks/", "page", "publish", meta("_yoast_wpseo_meta-robots-noindex", 1)),
  item("/cart/", "page", "publish", meta("rank_math_robots", 'a:1:{i:0;s:7:"noindex";}')),
);

test("only the public pages of a WordPress export are listed, with their dates of change", async () => {
  expect(await buildList(BLOG)).toMatchObject({
    rows: ["/hello/ 2024-03-01T08:30:00Z", "/about/ 2024-01-02T10:00:00Z"],
    skipped: { unpublished: 6, "not-a-page": 4, noindex: 2 },
    findings: [],
  });
  expect((await readAll(fileWith(BLOG))).locs).toEqual(["/hello/", "/about/"]);
});

test("a plugin's post type is listed, with one warning", async () => {
  const { urls, problems } = await buildList(
    exported(item("/a/"), item("/slide/1/", "slide"), item("/slide/2/", "slide")),
  );
  expect([urls, problems]).toEqual([3, ["post-type-unknown:3"]]);
});

test("the same names in another namespace mean nothing", async () => {
  expect((await buildList(BLOG.replace("wordpress.org", "e.test"))).urls).toBe(14);
});
