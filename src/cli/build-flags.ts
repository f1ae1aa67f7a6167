import { LASTMOD_MODES } from "../generate/options.js";
import { CHANGEFREQS } from "../protocol/fields.js";
import { URL_STYLES } from "../protocol/url-style.js";
import { SOURCE_KINDS } from "../sources/source.js";
import type { Flag } from "./command.js";
import { CRAWL_FLAGS, JSON_FLAG, SITE_FLAG } from "./common-flags.js";

export const BUILD_FLAGS: Record<string, Flag[]> = {
  "Site and output": [
    SITE_FLAG,
    {
      spec: "--out <dir>",
      help: "a folder, - for stdout, or s3://bucket/prefix (default: the source folder, else the current one)",
    },
    { spec: "--name <file>", help: "the entry point (default: sitemap.xml)" },
    { spec: "--format <format>", choices: ["xml", "txt"], help: "the kind of sitemap" },
    { spec: "--gzip", help: "compress the files under the index" },
    { spec: "--max-urls <n>", type: "integer", help: "URLs in one file, up to 50,000" },
    { spec: "--max-bytes <size>", type: "number-or-text", help: "size of one file, up to 50MB" },
    {
      spec: "--split-by <key>",
      choices: ["language", "folder"],
      richInConfig: true,
      help: "one sitemap for each group",
    },
    { spec: "--robots", help: "add or correct the Sitemap: line in robots.txt" },
    { spec: "--html", help: "also write sitemap.html for people" },
    { spec: "--stylesheet <url>", help: "name an XSL or CSS file that shows the sitemap in browsers" },
    { spec: "--files-url <url>", help: "where the files are served, if not at the site's address" },
    { spec: "--protocol <version>", choices: ["0.9", "0.84"], help: "the protocol's version" },
  ],
  "What is listed": [
    { spec: "--include <glob>", type: "list", help: "list only these paths; repeatable" },
    { spec: "--exclude <glob>", type: "list", help: "leave these paths out; repeatable" },
    { spec: "--documents", help: "also list PDFs and office documents" },
    { spec: "--images", help: "list each page's images" },
    { spec: "--videos", help: "list each page's videos" },
    { spec: "--news <name>", help: "write news sitemaps for the publication of this name" },
    {
      spec: "--languages <codes>",
      type: "words",
      richInConfig: true,
      help: "pair equal paths under these language folders, as in en,it",
    },
    { spec: "--x-default <code>", help: "the language for visitors whose own is missing" },
    {
      spec: "--changefreq <value>",
      choices: CHANGEFREQS,
      help: "for entries that have none; Google and Bing ignore it",
    },
    {
      spec: "--priority <value>",
      type: "number-or-text",
      help: '0.0 to 1.0, or "depth", for entries that have none; Google and Bing ignore it',
    },
  ],
  "How URLs are spelt": [
    {
      spec: "--url-style <style>",
      choices: URL_STYLES,
      help: "a.html as its canonical says, or as /a.html, /a or /a/",
    },
    { spec: "--drop-param <name>", type: "words", help: "also remove this query parameter; repeatable" },
    { spec: "--keep-param <name>", type: "words", help: "keep this session or tracking parameter; repeatable" },
    { spec: "--url-charset <charset>", choices: ["utf-8", "iso-8859-1"], help: "how characters such as ü are escaped" },
  ],
  "Dates and state": [
    {
      spec: "--lastmod <source>",
      choices: LASTMOD_MODES,
      help: "where pages' dates come from; auto follows their content",
    },
    { spec: "--content <selector>", help: "the part of a page that counts as its content" },
    { spec: "--state <file|url>", help: "what is remembered between builds (default: under .sitemapsmith/)" },
    { spec: "--no-state", help: "remember nothing" },
    { spec: "--init-state", help: "ignore the existing state and start a new one" },
    {
      spec: "--max-shrink <share>",
      type: "number-or-text",
      help: "refuse to lose more than this share of 20 or more URLs (default: 50%)",
    },
    { spec: "--force", help: "publish however many URLs are lost" },
  ],
  "Lists and databases": [
    { spec: "--from <kind>", choices: SOURCE_KINDS, help: "the kind of source, if it is detected wrongly" },
    {
      spec: "--column <field=name>",
      type: "pairs",
      help: "the column that holds a field, as in loc=Address; repeatable",
    },
    { spec: "--sheet <name>", help: "the sheet of an xlsx file" },
    { spec: "--date-order <order>", choices: ["dmy", "mdy"], help: "how to read 01/02/2026" },
    { spec: "--timezone <zone>", help: "the zone of times that name none, as in Europe/Rome" },
    { spec: "--query <sql>", help: "the query for a database" },
    { spec: "--verify", help: "fetch each URL of a list and judge it as a page" },
  ],
  Crawls: CRAWL_FLAGS,
  Running: [
    { spec: "--strict", help: "fail when a row is skipped or a field is dropped" },
    { spec: "--dry-run", help: "write nothing" },
    { spec: "--explain", help: "print each page that was left out, and why" },
    { spec: "--watch", help: "build again whenever a source folder or file changes" },
    JSON_FLAG,
  ],
};
