import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { paths, project, rulesOf, SITE, setClock } from "../support/build.js";
import { cli } from "../support/cli.js";
import { folder, html, textOf, writeFiles } from "../support/folder.js";
import { lossesOf, movingSite, post } from "../support/moving-site.js";
import { serveRoutes } from "../support/server.js";

const NOINDEX = '<meta name="robots" content="noindex">';
const refresh = (target) => html({ head: `<meta http-equiv="refresh" content="0; url=${target}">` });

/** The losses of a site that had `/old/`, once it has these files. */
async function after(files, projectFiles, options) {
  const site = movingSite(projectFiles);
  await site.deploy({ "old/index.html": post("tea") });
  return lossesOf(await site.deploy(files, options));
}

describe("a page that has moved", () => {
  test("is named with its new address, and keeps its date", async () => {
    const site = movingSite();
    await site.deploy({});
    setClock("2026-03-01T00:00:00Z");
    await site.deploy({ "old/index.html": post("tea") });
    const date = site.lastmodOf("/old/");
    setClock("2026-04-01T00:00:00Z");
    const { lost, findings } = await site.deploy({ "new/index.html": post("tea"), "other.html": post("jam") });
    expect(lost).toEqual([{ url: `${SITE}/old/`, reason: "not-found", movedTo: `${SITE}/new/` }]);
    expect(findings).toMatchObject([
      { rule: "url-lost", severity: "warning", url: `${SITE}/old/`, target: `${SITE}/new/` },
    ]);
    expect([date, site.lastmodOf("/new/")]).toEqual([expect.stringMatching(/^2026-03-01/), date]);
    expect(site.lastmodOf("/other.html")).toMatch(/^2026-04-01/);
  });

  test("with a redirect is no loss, and does not pass for a new page", async () => {
    const site = movingSite();
    await site.deploy({ "old/index.html": post("tea") });
    const result = await site.deploy({ "new/index.html": post("tea"), "old/index.html": refresh("/new/") });
    expect([result.lost, result.findings, site.lastmodOf("/new/")]).toEqual([[], [], undefined]);
  });

  test("under another title and with another paragraph is found, and is dated as edited", async () => {
    const site = movingSite();
    await site.deploy({ "old.html": post("tea") });
    const edited = post("tea", { title: "All about tea", more: "<p>And here is what we have learnt since then.</p>" });
    expect(lossesOf(await site.deploy({ "new.html": edited }))).toEqual({ "/old.html": "not-found to /new.html" });
    expect(site.lastmodOf("/new.html")).toBeDefined();
  });

  test.each([
    ["two copies", { "a.html": post("tea"), "b.html": post("tea") }],
    ["two edited copies", { "a.html": post("tea", { title: "A" }), "b.html": post("tea", { title: "B" }) }],
    ["another page with its title", { "a.html": post("jam", { title: "tea" }) }],
  ])("is not guessed among %s", async (_, files) => {
    expect(await after(files)).toEqual({ "/old/": "not-found" });
  });

  test("is not told by the text that a whole section shares", async () => {
    const notice = ["Delivery", "Returns", "Care", "Prices"].map(
      (word) => `<p>${word}: see the terms of our shop.</p>`,
    );
    const product = (name) => html({ title: name, body: `<main><h1>${name}</h1>${notice.join("")}</main>` });
    const shop = (names) => Object.fromEntries([...names].map((name) => [`${name}.html`, product(name)]));
    const site = movingSite();
    await site.deploy(shop("abcdefg"));
    expect(lossesOf(await site.deploy(shop("bcdefgh")))).toEqual({ "/a.html": "not-found" });
  });

  test("is found when it turns up a build later, and followed when it moves again", async () => {
    const site = movingSite();
    await site.deploy({ "a.html": post("tea") });
    await site.deploy({});
    expect(lossesOf(await site.deploy({ "b.html": post("tea") }))).toEqual({ "/a.html": "not-found to /b.html" });
    expect(lossesOf(await site.deploy({ "c.html": post("tea") }))).toEqual({
      "/a.html": "not-found to /c.html",
      "/b.html": "not-found to /c.html",
    });
    expect(site.lastmodOf("/c.html")).toBeUndefined();
  });
});

describe("in a folder", () => {
  const moved = { "new/index.html": post("tea") };
  const netlify = { "netlify.toml": "" };

  test.each([
    ["a noindex", { "old/index.html": post("tea", { head: NOINDEX }) }, "noindex"],
    ["a Disallow", { "old/index.html": post("tea"), "robots.txt": "User-agent: *\nDisallow: /old/" }, "blocked"],
    ["a refresh to nothing", { "old/index.html": refresh("/none/") }, "redirect-broken"],
    ["a file that no longer answers there", { "old.html": post("jam") }, "not-found to /old.html"],
    ["a rule that leads nowhere", { _redirects: "/old/ /none/ 301" }, "redirect-broken"],
    ["a rule for another path", { ...moved, _redirects: "/older/ /new/ 301" }, "not-found to /new/"],
    ["an app's fallback", { ...moved, _redirects: "/* /index.html 200" }, "not-found to /new/"],
  ])("%s is a loss", async (_, files, loss) => {
    expect(await after(files)).toEqual({ "/old/": loss });
  });

  test.each([
    ["_redirects", { ...moved, _redirects: "/old/ /new/ 301" }],
    ["a pattern", { ...moved, _redirects: "/old/* /new/:splat 301" }],
    ["a redirect to another site", { _redirects: "/old/ https://other.test/ 301" }],
    ["a 410", { _redirects: "/old/ /index.html 410" }, netlify],
    ["vercel.json", moved, { "vercel.json": '{"redirects":[{"source":"/old/","destination":"/new/"}]}' }],
    ["a Redirect in .htaccess", { ...moved, ".htaccess": "Redirect 301 /old /new" }],
    ["a [G] in .htaccess", { ".htaccess": "RewriteEngine On\nRewriteRule ^old/ - [G]" }],
    ["a canonical", { ...moved, "old/index.html": post("tea", { head: '<link rel="canonical" href="/new/">' }) }],
    ["--exclude", { "old/index.html": post("tea") }, {}, { exclude: ["old"] }],
    ["--exclude, of a file that is gone", {}, {}, { exclude: ["old"] }],
    ["--unlist", { "old/index.html": post("tea") }, {}, { unlist: ["old"] }],
    [
      "transform",
      { "old/index.html": post("tea") },
      {},
      { transform: (entry) => (/old/.test(entry.loc) ? null : entry) },
    ],
  ])("%s accounts for a URL", async (_, files, projectFiles, options) => {
    expect(await after(files, projectFiles, options)).toEqual({});
  });

  test("a loss is shown by every build, whose state stays the same, until the page is back", async () => {
    const site = movingSite();
    await site.deploy({ "old.html": post("tea"), "jam.html": post("jam") });
    const first = await site.deploy({ "new.html": post("tea") });
    const state = site.text("site.state");
    const second = await site.again();
    expect([second.lost, second.findings, site.text("site.state")]).toEqual([first.lost, first.findings, state]);
    expect(first.lost).toHaveLength(2);
    const back = await site.deploy({ "old.html": post("tea"), "new.html": post("tea"), "jam.html": post("jam") });
    expect([back.lost, site.lastmodOf("/jam.html")]).toEqual([[], undefined]);
    expect(site.text("site.state")).not.toContain('"lost"');
  });

  test("a rule in a file that the host does not read saves nothing", async () => {
    const site = movingSite({}, { hosting: "github-pages", redirects: "r.conf" });
    await site.deploy({ "old.html": post("tea") });
    await site.deploy({ "new.html": post("tea"), ".htaccess": "Redirect 301 /old.html /new.html" });
    expect((await site.again()).findings).toMatchObject([
      { rule: "url-lost", hint: expect.stringContaining("GitHub Pages does not read that file") },
    ]);
  });

  test("a loss that was accepted once stays so, and the others stay shown", async () => {
    const site = movingSite();
    await site.deploy({ "a.html": post("a"), "b.html": post("b"), "news/c.html": post("c") });
    await site.deploy({});
    await site.again({ acceptLost: ["**"], dryRun: true });
    await site.again({ acceptLost: [`${SITE}/a.html`, "news"] });
    expect(lossesOf(await site.again())).toEqual({ "/b.html": "not-found" });
  });

  test("each cause is one finding", async () => {
    const posts = (prefix, count, options) =>
      Object.fromEntries(paths(count).map((path) => [`${prefix}${path}.html`, post(path, options)]));
    const site = movingSite();
    await site.deploy({ ...posts("blog", 4), "x.html": post("x"), "y.html": post("y") });
    const hidden = { "x.html": post("x", { head: NOINDEX }), "y.html": post("y", { head: NOINDEX }) };
    const { lost, findings } = await site.deploy({ ...posts("news", 4), ...hidden });
    expect(lost).toHaveLength(6);
    expect(findings.map(({ message }) => message)).toEqual([
      `4 URLs that were listed now lead nowhere, such as this one. Their pages have moved, this one to ${SITE}/news/p/0.html`,
      "2 URLs that were listed are now noindex, such as this one.",
    ]);
  });

  test("as an error it fails every build, and --explain names each URL", async () => {
    const cwd = folder({ "dist/index.html": post("home"), "dist/a.html": post("tea") });
    const run = (...flags) => cli(["build", "dist", "--site", SITE, ...flags], { cwd });
    await run();
    writeFiles(cwd, { "dist/a.html": post("tea", { head: NOINDEX }) });
    expect(await run("--strict")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('--accept-lost "/a.html"'),
    });
    expect(await run("--rule", "url-lost=error", "--explain")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`Lost:\n  ${SITE}/a.html: noindex\n`),
    });
  });

  test("the hint for a path with a $ is safe to paste, and accepts it", async () => {
    const site = movingSite();
    await site.deploy({ "$(tea).html": post("tea") });
    const [, glob] = /--accept-lost "(.*)"/.exec((await site.deploy({})).findings[0].hint);
    expect([glob.includes("$"), (await site.again({ acceptLost: [glob] })).lost]).toEqual([false, []]);
  });

  test("a state of version 2 opens with its losses, and with what tells a page that has moved", async () => {
    const site = movingSite({ "site.state": readFileSync(new URL("../fixtures/version-2.state", import.meta.url)) });
    const pages = { "tea.html": post("tea"), "jam.html": post("jam"), "figs.html": post("fig", { title: "Figs" }) };
    expect(lossesOf(await site.deploy(pages))).toEqual({
      "/fig.html": "not-found to /figs.html",
      "/old-jam.html": "not-found to /jam.html",
      "/old-tea.html": "not-found to /tea.html",
    });
    expect([site.lastmodOf("/tea.html"), site.lastmodOf("/jam.html")]).toEqual(Array(2).fill("2026-03-01T00:00:00Z"));
  });

  test("without a state, the last sitemap shows the loss once", async () => {
    const dist = folder({ "index.html": post("home"), "a.html": post("tea") });
    const run = () => build({ site: SITE, sources: [dist], state: false });
    await run();
    writeFiles(dist, { "a.html": post("tea", { head: NOINDEX }) });
    expect([lossesOf(await run()), lossesOf(await run())]).toEqual([{ "/a.html": "noindex" }, {}]);
  });
});

describe("on a server", () => {
  const answer = (status, headers) => (_, response) => response.writeHead(status, headers).end();

  async function crawled(routes) {
    const links = Object.keys(routes).map((path) => `<a href="${path}">${path}</a>`);
    routes["/"] = post("home", { more: links.join("") });
    const server = await serveRoutes(routes);
    const site = project({ site: server.origin });
    await site.build([server.origin]);
    routes["/"] = post("home", { more: '<a href="/new">new</a>' });
    async function losses(options, sources = [server.origin]) {
      const { lost, ...result } = await site.build(sources, options);
      return { ...result, lost: lost.map((loss) => Object.values(loss).join(" ").replaceAll(server.origin, "")) };
    }
    return { server, site, losses };
  }

  test("each build asks again, though no link is left, until there is a redirect or a 410", async () => {
    const routes = { "/a": post("a"), "/b": post("b") };
    const { losses, server } = await crawled(routes);
    Object.assign(routes, { "/a": undefined, "/b": undefined, "/new": post("a") });
    expect((await losses()).lost).toEqual(["/a not-found /new", "/b not-found"]);
    expect((await losses()).lost).toEqual(["/a not-found /new", "/b not-found"]);
    Object.assign(routes, { "/a": answer(301, { location: "/new" }), "/b": answer(410) });
    expect(await losses()).toMatchObject({ lost: [], findings: [] });
    server.requests.length = 0;
    await losses();
    expect(server.requests.filter(({ url }) => url === "/a" || url === "/b")).toEqual([]);
  });

  test("a redirect that is written but not in effect is still a loss", async () => {
    const routes = { "/a": post("a") };
    const { losses, site } = await crawled(routes);
    Object.assign(routes, { "/a": undefined, "/new": post("a") });
    const redirects = join(site.root, "redirects.conf");
    await losses({ redirects });
    expect(await losses({ redirects })).toMatchObject({
      lost: ["/a not-found /new"],
      findings: [{ hint: `${redirects} has the redirect now. Put it into effect.` }],
    });
    expect(textOf(redirects).match(/return 301/g)).toHaveLength(1);
  });

  test("an outage loses nothing, and clears no loss", async () => {
    const routes = Object.fromEntries(paths(30).map((path) => [path, post(path)]));
    const { losses } = await crawled(routes);
    Object.assign(routes, { "/p/0": undefined, "/new": post("new") });
    await losses();
    for (const path of paths(30)) routes[path] = undefined;
    const result = await losses();
    expect([result.lost, rulesOf(result)]).toEqual([["/p/0 not-found"], ["site-unavailable", "url-lost"]]);
  });

  test("the URLs of a sitemap that was built for another address are neither asked for nor remembered", async () => {
    const [former, server] = [await serveRoutes({}), await serveRoutes({ "/": post("home") })];
    const site = project({ site: server.origin });
    await site.build([["/a"]], { site: former.origin, state: false });
    await site.build([server.origin]);
    expect([(await site.build([server.origin])).lost, former.requests]).toEqual([[], []]);
  });

  test("a login is not called a loss", async () => {
    const routes = { "/a": post("a") };
    const { losses } = await crawled(routes);
    Object.assign(routes, { "/a": answer(403), "/new": post("new") });
    expect(await losses()).toMatchObject({ lost: ["/a unchecked"], findings: [] });
  });

  test("--verify asks for the URLs that have left a list, and does not list them", async () => {
    const routes = { "/a": post("a"), "/b": post("b"), "/c": post("c") };
    const { losses } = await crawled(routes);
    Object.assign(routes, { "/a": undefined, "/b": answer(410), "/new": post("a") });
    expect(await losses({ verify: true }, [["/", "/new"]])).toMatchObject({ urls: 2, lost: ["/a not-found /new"] });
  });
});

describe("of a list", () => {
  test("5,000 URLs that leave are one note, and are not remembered", async () => {
    const site = project();
    await site.build([paths(12_000)]);
    const { lost, findings, notes } = await site.build([paths(7000)]);
    expect([lost.length, lost[0], findings]).toEqual([5000, { url: `${SITE}/p/7000`, reason: "unchecked" }, []]);
    expect(notes.filter((note) => note.includes("--verify"))).toEqual([expect.stringMatching(/^5,000 URLs, such as/)]);
    expect(textOf(site.state)).not.toContain('"lost"');
  });

  test("a URL that robots.txt now blocks is a loss, and one that is excluded is not", async () => {
    const site = project();
    await site.build([["/", "/a", "/b"]]);
    writeFiles(site.out, { "robots.txt": "User-agent: *\nDisallow: /a" });
    for (let run = 0; run < 2; run++) {
      expect(lossesOf(await site.build([["/", "/a", "/b"]], { exclude: ["b"] }))).toEqual({ "/a": "blocked" });
    }
  });

  test("no more than 10,000 losses are remembered", async () => {
    const site = project({ force: true });
    const rows = [["/", ...paths(10_005)]];
    await site.build(rows);
    writeFiles(site.out, { "robots.txt": "User-agent: *\nDisallow: /p/" });
    const { lost, notes } = await site.build(rows);
    expect([lost.length, (await site.build(rows)).lost.length]).toEqual([10_005, 10_000]);
    expect(notes).toContain("Later builds will show 10,000 of these 10,005 lost URLs, and no more.");
  });
});
