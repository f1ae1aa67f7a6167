import { execFile } from "node:child_process";
import { existsSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { locsIn, writeFiles } from "./folder.js";
import { findProgram, freePort, listening, serverHome, startMariaDb, startNginx, startProcess } from "./services.js";

const DEBIAN_WORDPRESS = "/usr/share/wordpress";
const BLOG = readFileSync(new URL("wordpress-blog.php", import.meta.url), "utf8").replace("<?php", "");
// Left alone, PHP would run a plugin's old code for two more seconds.
const PHP_SETTINGS = ["sendmail_path=/bin/true", "allow_url_fopen=0", "opcache.revalidate_freq=0"].flatMap(
  (setting) => ["-d", setting],
);
const run = promisify(execFile);

/** WordPress still lets itself reach its own host, so a hook can call another loopback server. */
const wpConfig = (url, database) => `<?php
  define('DB_HOST', '127.0.0.1:${database.port}');
  define('DB_NAME', 'shop');
  define('DB_USER', 'tester');
  define('DB_PASSWORD', '${database.password}');
  define('DB_CHARSET', 'utf8mb4');
  define('WP_HOME', '${url}');
  define('WP_SITEURL', '${url}');
  define('WP_DEFAULT_THEME', 'twentytwentyone');
  define('WP_HTTP_BLOCK_EXTERNAL', true);
  define('DISABLE_WP_CRON', true);
  define('AUTOMATIC_UPDATER_DISABLED', true);
  $table_prefix = 'wp_';
  require_once ABSPATH . 'wp-settings.php';`;

const fpmConfig = (port) => `[global]
daemonize = no
error_log = fpm.log
[www]
listen = 127.0.0.1:${port}
pm = static
pm.max_children = 4`;

const nginxDirectives = (home, phpPort, rules) => `root ${home}/site;
  index index.php;
  ${rules}
  location / { try_files $uri $uri/ /index.php?$args; }
  location ~ \\.php$ {
    try_files $uri =404;
    include /etc/nginx/fastcgi.conf;
    fastcgi_param HTTP_HOST $http_host;
    fastcgi_pass 127.0.0.1:${phpPort};
  }`;

const script = (url, code, installing) => `<?php
  $_SERVER['HTTP_HOST'] = '${new URL(url).host}';
  ${installing ? "define('WP_INSTALLING', true);" : ""}
  require 'site/wp-load.php';
  require_once ABSPATH . 'wp-admin/includes/upgrade.php';
  kses_remove_filters();
  echo json_encode((function ($input) { global $wpdb, $wp_rewrite;
    ${code}
  })(json_decode($argv[1], true)));`;

async function locsAt(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return locsIn(await response.text()).map((loc) => loc.replaceAll("&amp;", "&"));
}

/** Keeps a copy of every table, and gives the function that puts them back. */
async function snapshot({ query }) {
  const tables = (await query("show tables")).map((row) => Object.values(row)[0]);
  const forEach = (statement) => query(`set sql_mode = ''; ${tables.map(statement).join(";")}`);
  await forEach((table) => `create table saved_${table} select * from ${table}`);
  return () => forEach((table) => `delete from ${table}; insert into ${table} select * from saved_${table}`);
}

/**
 * Debian's WordPress behind nginx, holding the blog that wordpress-blog.php describes. It reaches no other host, and
 * runs no cron. Start one for a file of tests, `reset()` it after each, and await `stop()`.
 */
export async function startWordPress() {
  const php = findProgram("php", "php-cli");
  if (!existsSync(DEBIAN_WORDPRESS)) throw new Error("This test needs WordPress. .ci/run names its Debian packages.");
  const version = (await run(php, ["-r", "echo PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION;"])).stdout;
  const fpm = findProgram(`php-fpm${version}`, "php-fpm");
  const { home, spawning } = serverHome();
  const running = {};
  async function stop() {
    await Promise.all(Object.values(running).map((server) => server.stop()));
    rmSync(home, { recursive: true, force: true });
  }

  try {
    running.database = await startMariaDb({ "innodb-flush-log-at-trx-commit": 0 });
    const [port, phpPort] = [await freePort(), await freePort()];
    const url = `http://127.0.0.1:${port}`;
    const accessLog = join(home, "access.log");

    async function evaluate(code, input, installing = false) {
      writeFiles(home, { "script.php": script(url, code, installing) });
      const args = [...PHP_SETTINGS, "script.php", JSON.stringify(input ?? null)];
      const { stdout } = await run(php, args, spawning);
      return JSON.parse(stdout);
    }
    async function nginxRules(rules) {
      await running.nginx?.stop();
      running.nginx = await startNginx(home, port, nginxDirectives(home, phpPort, rules), spawning);
    }
    async function setPermalinks(structure) {
      await evaluate("$wp_rewrite->set_permalink_structure($input);", structure);
      // A second run, because taxonomies take their rules from the structure when WordPress loads.
      await evaluate("flush_rewrite_rules(false);");
    }

    // A copy, because Debian's own wp-config.php reads its settings from /etc.
    await run("cp", ["-RL", DEBIAN_WORDPRESS, "site"], spawning);
    writeFiles(home, { "site/wp-config.php": wpConfig(url, running.database), "fpm.conf": fpmConfig(phpPort) });
    const fpmArgs = [...PHP_SETTINGS, "-p", home, "-y", join(home, "fpm.conf")];
    running.php = await startProcess(fpm, fpmArgs, { ...spawning, ready: () => listening(phpPort) });
    await nginxRules("");
    await evaluate("wp_install('Clay Notes', 'anna', 'anna@example.com', true, '', 'wp-test-secret');", null, true);
    await setPermalinks("/%year%/%monthnum%/%postname%/");
    await evaluate(BLOG);
    const restoreTables = await snapshot(running.database);
    const plugins = join(home, "site/wp-content/mu-plugins");

    return {
      /** The origin, without a slash. */
      url,
      /** The file to which nginx logs each request, in the combined format. */
      accessLog,
      /** Runs a PHP function body inside WordPress, with `input` as `$input`, and gives what it returns. */
      php: (code, input) => evaluate(code, input),
      /** Restarts nginx with these directives in its `server` block. Throws with nginx's words if they do not load. */
      nginxRules,
      /** Adds PHP that runs on every request, for hooks and filters. */
      addPlugin: (name, code) => writeFiles(plugins, { [`${name}.php`]: `<?php ${code}` }),
      /** Publishes a post with these fields of `wp_insert_post`, and gives its `{ id, url }`. */
      addPost: (fields) =>
        evaluate(
          `$id = wp_insert_post(wp_slash($input + ['post_status' => 'publish', 'post_author' => 1]));
           return ['id' => $id, 'url' => get_permalink($id)];`,
          fields,
        ),
      addComment: (id, text) =>
        evaluate("return wp_insert_comment(wp_slash($input));", {
          comment_post_ID: id,
          comment_author: "A reader",
          comment_content: text,
        }),
      /** Takes a structure such as `/%postname%/`, or "" for `?p=1`. */
      setPermalinks,
      /** Takes twentytwentyone, a classic theme, or twentytwentythree, a block theme. */
      setTheme: (name) => evaluate("switch_theme($input);", name),
      /** Every URL that WordPress lists in wp-sitemap.xml, which has this address under any permalinks. */
      sitemapUrls: async () => (await Promise.all((await locsAt(`${url}/?sitemap=index`)).map(locsAt))).flat(),
      /** Stops MariaDB for good, so it comes last in a file. */
      stopDatabase: () => running.database.stop(),
      /** Undoes every change to the database, the plugins and nginx, and empties the log. */
      async reset() {
        rmSync(plugins, { recursive: true, force: true });
        await Promise.all([restoreTables(), nginxRules("")]);
        truncateSync(accessLog);
      },
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
