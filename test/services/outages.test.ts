import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { crawl, enterFolder } from "../support/crawl.js";
import { html, textOf, writeFiles } from "../support/folder.js";
import { themed, word } from "../support/outage-site.js";
import { freePort, startNginx } from "../support/services.js";
import { startWordPress } from "../support/wordpress.js";

const OPTIONS = { state: "site.state", images: true };

async function expectOutage(origin, { xml, state }, options = {}) {
  const { findings } = await crawl(origin, { ...OPTIONS, ...options }).catch((error) => error);
  expect(findings.map(({ rule }) => rule)).toContain("site-unavailable");
  expect(textOf("out/sitemap.xml")).toBe(xml);
  expect(textOf("site.state").replace(/,"held":".*?"/g, "")).toBe(state);
}

async function firstBuild(origin) {
  const { xml } = await crawl(origin, OPTIONS);
  return { xml, state: textOf("site.state") };
}

describe("nginx", () => {
  const paths = Array.from({ length: 40 }, (_, at) => `${at % 2 ? "shop" : "blog"}/${word(at)}.html`);
  const files = {
    "index.html": themed("Home", paths.map((path) => `<a href="/${path}">More</a>`).join("")),
    ...Object.fromEntries(paths.map((path, at) => [path, themed(word(at), `<p>All about ${word(at + 50)}.</p>`)])),
    "wartung.html": html({ title: "Wartungsarbeiten", body: "<p>Wir sind gleich zurück.</p>" }),
  };

  it.each([
    ["a rewrite of everything to a maintenance page", "rewrite ^ /wartung.html break;"],
    ["a redirect of everything to it", "location = /wartung.html {} location / { return 302 /wartung.html; }"],
    ["a 503 with that page", "error_page 503 /wartung.html; location = /wartung.html {} location / { return 503; }"],
    ["a section's root gone", "location /shop/ { root missing; }"],
    ["a section denied", "location /shop/ { deny all; }"],
    ["a password on a section", "location /shop/ { auth_basic Staff; auth_basic_user_file users; }"],
    ["a section's upstream down", "location /shop/ { proxy_pass http://unix:missing.sock; }"],
    [
      "that error hidden behind status 200",
      "location /shop/ { proxy_pass http://unix:missing.sock; error_page 502 =200 /wartung.html; }",
    ],
    ["a section's connections closed", "location /shop/ { return 444; }"],
  ])("with %s changes nothing", async (_, rules) => {
    const [home, port] = [enterFolder(), await freePort()];
    const origin = `http://127.0.0.1:${port}`;
    writeFiles(join(home, "site"), files);
    let nginx = await startNginx(home, port, "root site;");
    onTestFinished(() => nginx.stop());
    const before = await firstBuild(origin);
    await nginx.stop();
    nginx = await startNginx(home, port, `root site; ${rules}`);
    await expectOutage(origin, before);
  });
});

describe("WordPress", { timeout: 180_000 }, () => {
  let [wordpress, before, root] = [null, null, ""];
  beforeAll(async () => {
    wordpress = await startWordPress();
    await wordpress.php("$wpdb->query(\"delete from wp_posts where post_type = 'post' and ID > 20\");");
    root = await wordpress.php("return ABSPATH;");
  });
  afterAll(() => wordpress?.stop());
  beforeEach(async () => {
    enterFolder();
    before ??= await firstBuild(wordpress.url);
    writeFiles(".", { "out/sitemap.xml": before.xml, "site.state": before.state });
  });

  /** Options under which something happens once the crawl is under way. */
  const midway = (happen) => ({ onProgress: ({ stage, done }) => stage === "crawl" && done === 12 && void happen() });

  function plugin(code) {
    wordpress.addPlugin("outage", code);
    onTestFinished(() => wordpress.addPlugin("outage", ""));
  }

  // Its 503s slow the crawl down, which then waits a minute before it gives up.
  it("in its maintenance mode, from the start or from midway, changes nothing", async () => {
    const start = () => writeFiles(root, { ".maintenance": "<?php $upgrading = time();" });
    onTestFinished(() => rmSync(join(root, ".maintenance"), { force: true }));
    await expectOutage(wordpress.url, before, midway(start));
    await expectOutage(wordpress.url, before);
  }, 240_000);

  it.each([
    ["a coming-soon page", "wp_die('Wir sind bald wieder da.', 'Demnächst', ['response' => 200]);"],
    ["a forced login", "if (!is_robots()) auth_redirect();"],
    ["a fatal error on posts", "if (is_single()) missing_function();"],
    ["a blank screen on posts", "if (is_single()) exit;"],
  ])("with %s changes nothing", async (_, code) => {
    plugin(`add_action('template_redirect', function () { ${code} });`);
    await expectOutage(wordpress.url, before);
  });

  it("that has lost its rewrite rules changes nothing", async () => {
    await wordpress.nginxRules('location ~ "^/[0-9]{4}/" { try_files $uri =404; }');
    onTestFinished(() => wordpress.nginxRules(""));
    await expectOutage(wordpress.url, before);
  });

  it("has not changed after all that", async () => {
    expect((await crawl(wordpress.url, OPTIONS)).xml).toBe(before.xml);
  });

  it("whose new permalinks leave the old ones at 404 goes through with force", async () => {
    await wordpress.setPermalinks("/%postname%/");
    await expectOutage(wordpress.url, before);
    const { findings, paths } = await crawl(wordpress.url, { ...OPTIONS, force: true });
    expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(paths.filter((path) => /^\/\d{4}\/\d\d\/(?!page)[a-z]/.test(path))).toEqual([]);
    expect(paths).toContain("/vase-copper-smoke-vase/");
    before = { xml: textOf("out/sitemap.xml"), state: textOf("site.state") };
  });

  it("whose database stops, midway or before the start, changes nothing", async () => {
    await expectOutage(wordpress.url, before, midway(wordpress.stopDatabase));
    await expectOutage(wordpress.url, before);
  });
});
