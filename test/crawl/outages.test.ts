import { existsSync, rmSync } from "node:fs";
import { build } from "sitemapsmith";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { rulesOf, SITE, setClock } from "../support/build.js";
import { cli } from "../support/cli.js";
import { crawl, enterFolder, generated, page, redirect, reply, treePage } from "../support/crawl.js";
import { html, textOf, writeFiles } from "../support/folder.js";
import { shopAndBlog, themed, word } from "../support/outage-site.js";
import { serve } from "../support/server.js";

beforeEach(() => void enterFolder());

let serial = 0;
const NOINDEX = '<meta name="robots" content="noindex, nofollow">';
const AT_ONCE = { "retry-after": "0" };
const maintenance = html({ title: "Down for maintenance", body: "<h1>We will be back soon</h1>" });
const challenge = (path, head = "") =>
  html({
    title: "Just a moment",
    head,
    body: `<p>Checking your browser for ${path}</p><p>Ray ID: ${word(++serial)}7f</p>`,
  });
const loginForm = html({ title: "Sign in", body: '<form>Name, password</form><a href="/forgot">Forgot it?</a>' });
const login = ({ path }, status = 302) =>
  ({ "/login": loginForm, "/forgot": page("Reset") })[path] ??
  redirect(`/login?next=${encodeURIComponent(path)}`, status);

const isPage = ({ path, site }) => site.paths.includes(path);
const pages = (answer) => (request) => request.path !== "/robots.txt" && answer(request);
const late = (answer) => pages((request) => request.isLate && answer(request));
const shop = (answer) => (request) => request.isShop && answer(request);

const OUTAGES = {
  "a maintenance page everywhere": () => maintenance,
  "a maintenance page on real addresses only": (request) => isPage(request) && maintenance,
  "a maintenance page from halfway": late(() => maintenance),
  "a maintenance page in one section": shop(() => maintenance),
  "a maintenance page behind a cached home page": pages(({ path }) => path !== "/" && maintenance),
  "a maintenance page in Japanese, in the theme": pages(() =>
    themed("メンテナンス中", "<p>しばらくお待ちください。</p>"),
  ),
  "a long parked-domain page": pages(({ path }) =>
    html({ title: "For sale", body: `<p>${"Buy it. ".repeat(400)}${path}</p>` }),
  ),
  "a challenge everywhere": ({ path }) => challenge(path),
  "a challenge from halfway": late(({ path }) => challenge(path)),
  "a noindex challenge from halfway": late(({ path }) => challenge(path, NOINDEX)),
  "a challenge for every other request": (request) =>
    isPage(request) && request.path !== "/" && request.site.asked % 2 && challenge("/"),
  "Cloudflare's 403 everywhere": ({ path }) => reply(403, { "cf-mitigated": "challenge" }, challenge(path)),
  "Cloudflare's 403 in one section": shop(({ path }) => reply(403, { "cf-mitigated": "challenge" }, challenge(path))),
  "AWS WAF's 202 from halfway": late(() => reply(202, { "x-amzn-waf-action": "challenge" })),
  "an unmarked 405 captcha from halfway": late(({ path }) => reply(405, {}, challenge(path))),
  "an empty body from halfway": late(() => reply(200)),
  "an app shell in place of every page": pages(() => html({ title: "App", body: '<script src="/a.js"></script>' })),
  "a proxy's plain text with status 200": late(() =>
    reply(200, { "content-type": "text/plain" }, "no healthy upstream"),
  ),
  "a proxy's 404 everywhere": () => reply(404, {}, "default backend"),
  "a proxy's 404 from halfway": late(() => reply(404, {}, "default backend")),
  "404 in one section": shop(() => reply(404)),
  "403 in one section": shop(() => reply(403)),
  "403 from halfway": late(() => reply(403)),
  "401 in one section": shop(() => reply(401)),
  "500 in one section": shop(() => reply(500, AT_ONCE)),
  "502 from halfway": late(() => reply(502, AT_ONCE)),
  "503 everywhere, robots.txt too": () => reply(503, AT_ONCE, maintenance),
  "a section that says not found with status 200": shop(() => themed("Page not found", "<h1>Page not found</h1>")),
  "an error under each page's own title and heading": shop(({ path, site }) => {
    const title = `On ${word(site.paths.indexOf(path))}`;
    return themed(title, `<h1>${title}</h1><p>Etwas ist schiefgelaufen.</p>`);
  }),
  "a login wall": pages(login),
  "a login wall by 301": pages((request) => login(request, 301)),
  "a redirect to a maintenance page from halfway": late(({ path }) =>
    path === "/wait" ? maintenance : redirect("/wait", 302),
  ),
  "a redirect of everything to the home page": pages(({ path }) => (path === "/" ? maintenance : redirect("/", 302))),
  "a waiting room on another host": shop(({ path }) => redirect(`https://queue.test${path}`, 307)),
  "a redirect to itself for a cookie": shop(({ path }) => redirect(path, 302)),
  "staging's noindex from halfway": late(({ path, site }) => site.pageAt(path, { head: NOINDEX })),
  "a broken section that the home page leaves out": ({ path, isShop, site }) =>
    isShop ? reply(404) : site.pageAt(path, { text: path === "/" ? "No products" : "" }),
};

const OPTIONS = { site: SITE, state: "site.state" };
const outcome = (site, options) => crawl(site.origin, { ...OPTIONS, ...options }).catch((error) => error);
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);

/** The files of two builds, which have left dates and a pending change. */
async function twoBuilds(site) {
  setClock("2025-01-01T00:00:00Z");
  site.answer = ({ path }) => path === site.paths[4] && site.pageAt(path, { text: "A typo" });
  await outcome(site);
  site.answer = undefined;
  const { xml, pending } = await outcome(site);
  expect(pending).toBe(1);
  return { xml, state: textOf("site.state") };
}

const builtBySize = {};

async function builtSite(size) {
  const site = await shopAndBlog(size);
  builtBySize[size] ??= await twoBuilds(site);
  const { xml, state } = builtBySize[size];
  writeFiles(".", { "out/sitemap.xml": xml, "site.state": state });
  setClock("2025-02-01T00:00:00Z");
  site.asked = 0;
  return { site, xml, state };
}

describe.each([10, 120])("on a site of %i pages", (size) => {
  test.each(Object.keys(OUTAGES))("%s loses no entry and moves no date", async (name) => {
    const { site, xml, state } = await builtSite(size);
    site.answer = OUTAGES[name];
    expect(errorsOf(await outcome(site))).toContain("site-unavailable");
    expect(textOf("out/sitemap.xml")).toBe(xml);
    expect(textOf("site.state").replace(/,"held":".*?"/g, "")).toBe(state);
    site.answer = undefined;
    expect(await outcome(site)).toMatchObject({ xml, findings: [] });
    expect(textOf("site.state")).toBe(state);
  });

  const inShop = Math.floor(size / 3);
  const moved = (path) => (path === "/" ? path : `/new${path}`);

  test.each([
    ["one page that is deleted", ({ path, site }) => path === site.paths[1] && reply(404), { removed: 1 }],
    ["a section that answers 410", shop(() => reply(410)), { removed: inShop }],
    [
      "a section that becomes noindex",
      shop(({ path, site }) => site.pageAt(path, { head: NOINDEX })),
      { removed: inShop },
    ],
    ["a section that is merged into one page", shop(() => redirect("/")), { removed: inShop }],
    [
      "an edit of every page",
      ({ path, site }) => site.pageAt(path, { text: `Now with ${word(++serial)}` }),
      { changed: size },
    ],
    ["one title on every page", ({ path, site }) => site.pageAt(path, { title: "My site" }), { changed: size }],
    [
      "a new theme",
      ({ path, site }) =>
        site.pageAt(path)?.replace("Made by hand", "<b>New look</b>").replace("<main>", '<main class="x">'),
      {},
    ],
  ])("%s goes through at once", async (_, answer, changes) => {
    const { site } = await builtSite(size);
    site.answer = answer;
    const result = await outcome(site);
    expect(errorsOf(result)).toEqual([]);
    expect(result.changes).toEqual({ added: 0, changed: 0, removed: 0, ...changes });
  });

  test.each([301, 302])("a migration by %i goes through at once", async (status) => {
    const { site } = await builtSite(size);
    site.answer = ({ path }) => {
      if (path === "/" || path.startsWith("/new/"))
        return site.pageAt(path.replace("/new", ""), { links: site.paths.map(moved) });
      return site.paths.includes(path) && redirect(moved(path), status);
    };
    const result = await outcome(site, { maxShrink: "100%" });
    expect([errorsOf(result), result.paths]).toEqual([[], site.paths.map(moved).sort()]);
  });

  test("a section that answers 404 goes with --force", async () => {
    const { site } = await builtSite(size);
    site.answer = shop(() => reply(404));
    expect(await outcome(site, { force: true })).toMatchObject({
      findings: [{ rule: "url-lost" }],
      changes: { removed: inShop },
    });
  });

  test.each(["a challenge everywhere", "a login wall", "a redirect of everything to the home page"])(
    "a first crawl does not publish %s",
    async (name) => {
      const site = await shopAndBlog(size);
      site.answer = OUTAGES[name];
      expect(await outcome(site)).toMatchObject({ code: "empty", findings: [{ rule: "site-unavailable" }] });
      expect([existsSync("out/sitemap.xml"), existsSync("site.state")]).toEqual([false, false]);
    },
  );

  test.each([
    "a challenge from halfway",
    "a redirect to a maintenance page from halfway",
    "a proxy's 404 from halfway",
  ])("after a first crawl that met %s, the other pages are not taken for new", async (name) => {
    const site = await shopAndBlog(size);
    site.answer = OUTAGES[name];
    const first = await outcome(site);
    expect(errorsOf(first)).toEqual(["site-unavailable"]);
    expect(site.paths).toEqual(expect.arrayContaining(first.paths));
    site.answer = undefined;
    expect((await outcome(site)).xml.match(/<lastmod>(?!2024-05-01)/g)).toBeNull();
  });
});

describe("an answer that persists", () => {
  async function onDays(site, days) {
    const results = [];
    for (const day of days) {
      setClock(`2025-02-${day}T00:00:00Z`);
      const result = await outcome(site);
      results.push([result.urls, ...errorsOf(result).slice(0, 1)]);
    }
    return results;
  }
  const HELD = [30, "site-unavailable"];

  test("is believed after three days, however many builds there were", async () => {
    const { site } = await builtSite(30);
    site.answer = shop(() => reply(404));
    expect(await onDays(site, ["01", "01", "03", "04", "05"])).toEqual([HELD, HELD, HELD, [20], [20]]);
  });

  test("starts anew after a recovery", async () => {
    const { site } = await builtSite(30);
    const results = [];
    for (const [day, answer] of [
      ["01", OUTAGES["404 in one section"]],
      ["02"],
      ["09", OUTAGES["404 in one section"]],
    ]) {
      site.answer = answer;
      results.push(...(await onDays(site, [day])));
    }
    expect(results).toEqual([HELD, [30], HELD]);
  });

  test("removes no page that fails or is challenged, and then lets edits elsewhere through", async () => {
    const { site } = await builtSite(30);
    const edit = ({ path }) => path === site.paths[1] && site.pageAt(path, { text: "Edited" });
    site.answer = (request) => edit(request) || OUTAGES["Cloudflare's 403 in one section"](request);
    expect(await onDays(site, ["01", "05", "06"])).toEqual([HELD, [30], [30]]);
    expect(textOf("out/sitemap.xml")).toContain(`${site.paths[1]}</loc><lastmod>2025-02-05`);
  });

  test("holds up no edit for longer where more pages go every day", async () => {
    const { site } = await builtSite(120);
    const edit = ({ path }) => path === site.paths[1] && site.pageAt(path, { text: "Edited" });
    const results = [];
    for (const [day, last] of [
      ["01", 40],
      ["03", 70],
      ["04", 100],
    ]) {
      site.answer = (request) => edit(request) || (site.paths.slice(10, last).includes(request.path) && reply(404));
      results.push(...(await onDays(site, [day])));
    }
    expect(results.map(([urls]) => urls)).toEqual([120, 120, 90]);
    expect(textOf("out/sitemap.xml")).toContain(`${site.paths[1]}</loc><lastmod>2025-02-04`);
  });

  test("is never believed of the whole site", async () => {
    const { site } = await builtSite(30);
    site.answer = OUTAGES["a maintenance page everywhere"];
    expect(await onDays(site, ["01", "28"])).toEqual([HELD, HELD]);
  });
});

describe("during an outage", () => {
  test("the command names an example, exits with 1 and stops early", async () => {
    const { site } = await builtSite(400);
    site.answer = () => maintenance;
    const { code, stderr } = await cli(
      ["build", site.origin, "--site", SITE, "--out", "out", "--state", "site.state"],
      {
        cwd: process.cwd(),
      },
    );
    expect(code).toBe(1);
    expect(stderr).toMatch(/\/(?:blog|shop)\/\w+: .*titled "Down for maintenance".*\[site-unavailable\]/);
    expect(site.asked).toBeLessThan(200);
  });

  test("a 503 at the start is exit 1 too", async () => {
    const { origin } = await serve(reply(503, AT_ONCE));
    expect(await cli(["build", origin])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/site-unavailable[\s\S]*503/),
    });
  });

  test("a 410 still goes through, and an edit waits for the recovery", async () => {
    const { site } = await builtSite(30);
    const real = ({ path }) =>
      path === site.paths[1] ? reply(410) : path === site.paths[3] && site.pageAt(path, { text: "New" });
    site.answer = (request) => real(request) || OUTAGES["403 in one section"](request);
    expect((await outcome(site)).changes).toEqual({ added: 0, changed: 0, removed: 1 });
    site.answer = real;
    expect((await outcome(site)).changes).toEqual({ added: 0, changed: 1, removed: 0 });
  });

  test("a build without a state keeps the old files", async () => {
    const site = await shopAndBlog(10);
    const { xml } = await outcome(site, { state: false });
    Object.assign(site, { asked: 0, answer: OUTAGES["a proxy's 404 from halfway"] });
    expect(await outcome(site, { state: false })).toMatchObject({
      code: "shrink",
      findings: [{ rule: "site-unavailable" }],
    });
    expect(textOf("out/sitemap.xml")).toBe(xml);
  });

  test.each(["a maintenance page everywhere", "403 from halfway", "404 in one section"])(
    "--verify keeps all under %s",
    async (name) => {
      const site = await shopAndBlog(120);
      const options = {
        ...OPTIONS,
        site: site.origin,
        sources: [[...site.paths, "/long-gone"]],
        out: "out",
        verify: true,
      };
      await build(options);
      const before = textOf("out/sitemap.xml");
      Object.assign(site, { asked: 0, answer: OUTAGES[name] });
      expect(await build(options)).toMatchObject({ counts: { "site-unavailable": 1 }, pending: 0 });
      expect(textOf("out/sitemap.xml")).toBe(before);
    },
  );

  test("a state of release 1, which has only titles, is enough", async () => {
    const { site, xml, state } = await builtSite(30);
    writeFiles(".", { "site.state": state.replace(/,"gist":"\w+"|,"long":true/g, "") });
    site.answer = OUTAGES["a maintenance page in one section"];
    expect(await outcome(site)).toMatchObject({ xml, counts: { "site-unavailable": 1 } });
  });

  test("with the rule off, every answer counts", async () => {
    const { site } = await builtSite(30);
    site.answer = OUTAGES["404 in one section"];
    expect(await outcome(site, { rules: { "site-unavailable": "off" } })).toMatchObject({
      urls: 20,
      findings: [{ rule: "url-lost" }],
    });
  });
});

describe("a section that keeps answering 429", () => {
  /** Each of its replies takes this long on the clock that paces requests. */
  function slowRefusal(seconds) {
    const realNow = performance.now.bind(performance);
    let skipped = 0;
    const spy = vi.spyOn(performance, "now").mockImplementation(() => realNow() + skipped);
    onTestFinished(() => spy.mockRestore());
    return () => {
      skipped += seconds * 1000;
      return reply(429);
    };
  }

  test("is given up after a minute, which is said, and the rest is still crawled", async () => {
    const { site, xml } = await builtSite(120);
    const [asked, waits] = [{ shop: 0, blog: 0 }, []];
    const refuse = slowRefusal(5);
    site.answer = ({ path, isShop }) => {
      asked[path.split("/")[1]]++;
      return isShop && refuse();
    };
    const result = await outcome(site, { onProgress: ({ stage, detail }) => stage === "wait" && waits.push(detail) });
    expect([result.xml, rulesOf(result), asked.blog]).toEqual([xml, ["site-unavailable"], 79]);
    expect(result.findings[0].message).toMatch(/40 pages.*\/shop\/ was given up/);
    expect(asked.shop).toBeLessThan(25);
    expect(waits).toEqual([expect.stringContaining("429 Too Many Requests")]);
  });

  test("is not given up while some of its pages answer", async () => {
    const { site, xml } = await builtSite(30);
    const [refuse, refused] = [slowRefusal(10), new Set()];
    site.answer = ({ path, isShop }) => isShop && !refused.has(path) && refused.add(path) && refuse();
    expect(await outcome(site, { crawl: { concurrency: 1 } })).toMatchObject({ xml, findings: [] });
  });
});

describe("too few pages for an outage by their number", () => {
  function onceFor(paths, answer) {
    const left = new Set(paths);
    return ({ path }) => left.delete(path) && answer;
  }

  test.each([
    ["404", reply(404)],
    ["a challenge", challenge("/")],
  ])("are asked again after %s, and one that is back loses nothing", async (_, answer) => {
    const { site, xml } = await builtSite(120);
    site.answer = onceFor([site.paths[50]], answer);
    expect(await outcome(site)).toMatchObject({ xml, findings: [] });
    site.answer = onceFor(site.paths.slice(50, 55), answer);
    const result = await outcome(site);
    expect([result.xml, rulesOf(result)]).toEqual([xml, ["site-unavailable"]]);
  });

  test("are kept if the home page has come to give the same answer", async () => {
    const { site, xml } = await builtSite(120);
    site.answer = () => site.asked > 119 && maintenance;
    expect(await outcome(site)).toMatchObject({ xml, counts: { "site-unavailable": 1 } });
  });

  test("go when they are a day's deletions all over a large site", async () => {
    const { site } = await builtSite(120);
    site.answer = ({ path }) => site.paths.indexOf(path) % 8 === 1 && reply(404);
    expect(await outcome(site)).toMatchObject({ findings: [{ rule: "url-lost" }], changes: { removed: 15 } });
  });
});

describe("pages that differ only in their numbers", () => {
  test("are all edited at once, and still show an outage", async () => {
    let change = (text) => text;
    const { origin } = await serve(generated((url) => treePage(40, url) && change(treePage(40, url))));
    await crawl(origin);
    change = (text) => text.replace("</p>", " is in stock</p>");
    const edited = await crawl(origin);
    expect([errorsOf(edited), edited.changes.changed]).toEqual([[], 40]);
    change = () => maintenance;
    expect(await crawl(origin)).toMatchObject({ xml: edited.xml, counts: { "site-unavailable": 1 } });
  });
});

test("a home page that answers at several addresses can be renamed", async () => {
  let title = "Home";
  const links = ["/index.html", "/?a=1", "/?a=2", "/?a=3", "/about"];
  const pageAt = ({ pathname }) =>
    ({ "/": page(title, links), "/index.html": page(title, links), "/about": page("About") })[pathname];
  const { origin } = await serve(generated(pageAt));
  await crawl(origin);
  title = "Welcome";
  expect(errorsOf(await crawl(origin))).toEqual([]);
});

test("files that leave a folder go at once, although a crawl beside it asks for them", async () => {
  const site = await shopAndBlog(10);
  const files = ["a", "b", "c", "d", "e"].map((name) => [`dist/old/${name}.html`, page(word(name.charCodeAt(0)))]);
  writeFiles(".", { ...Object.fromEntries(files), "dist/stays.html": page("Stays") });
  await outcome(site, { sources: ["dist", site.origin] });
  rmSync("dist/old", { recursive: true });
  expect(await outcome(site, { sources: ["dist", site.origin] })).toMatchObject({
    findings: [{ rule: "url-lost" }],
    changes: { removed: 5 },
  });
});

test("a real site of one short page on a host that answers for every address needs --force once", async () => {
  let text = "My links";
  const { origin } = await serve(generated(() => html({ title: "Me", body: `<p>${text}</p>` })));
  await expect(crawl(origin)).rejects.toMatchObject({ findings: [{ hint: expect.stringContaining("--force") }] });
  await crawl(origin, { force: true });
  text = "My new links";
  expect(await crawl(origin)).toMatchObject({ paths: ["/"], findings: [], changes: { changed: 1 } });
});
