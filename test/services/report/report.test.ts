import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { SITE, sitemap } from "../../audit/site.js";
import { PHONE, pdfText, seriousViolations, sharedBrowser } from "../../support/browser.js";
import { cli } from "../../support/cli.js";
import { redirect, reply } from "../../support/crawl.js";
import { folder } from "../../support/folder.js";
import { serveRoutes } from "../../support/server.js";
import { exported, lookUp, MARKUP, search, sharedReports, tally, texts } from "./reports.js";

const openAddress = await sharedBrowser();
const open = sharedReports(openAddress);
const shownRules = (page) => page.locator(".view.open .rule").evaluateAll((rules) => rules.map(({ id }) => id));
const follow = (page, name) => page.getByRole("link", { name }).first().click();

describe.each([
  ["a desktop", {}],
  ["a dark phone", { ...PHONE, colorScheme: "dark" }],
])("on %s", (_, screen) => {
  test("the look-up tells a healthy page from an excluded one and from one never seen", async () => {
    const page = await open("shop", "", screen);
    for (const spelling of ["/de/über", "de/u\u0308ber", ` ${SITE}/de/%c3%bcber#top`, "example.com/de/%C3%BCber"]) {
      expect(await lookUp(page, spelling)).toMatchObject({
        answer: "Listed and indexable",
        Title: "Über uns",
        Sitemap: "Listed in sitemap.xml, line 5",
        Canonical: "Itself",
        Translations: "en /about de /de/über",
        Depth: "2 clicks from the home page",
        "Linked from": "/about",
      });
    }
    expect(await lookUp(page, "/cart")).toMatchObject({
      answer: "Not listed, and need not be",
      why: "Its robots meta tag says noindex.",
    });
    expect(await lookUp(page, "/nowhere")).toMatchObject({ answer: "Not seen in this audit" });
    expect(await lookUp(page, "/sitemap.xml")).toMatchObject({ answer: "A sitemap file" });
    expect(await lookUp(page, "/new")).toMatchObject({ answer: "Missing from the sitemap" });
    expect(await lookUp(page, "/orphan")).toMatchObject({ answer: "Listed and indexable, with findings" });
    expect(await lookUp(page, "/shop/sale")).toMatchObject({
      answer: "Listed, but it cannot be indexed",
      "Redirects to": "/shop/offers answers 301 /about",
    });
    await lookUp(page, "http://www.example.com/About/?utm_source=mail");
    expect(await texts(page, "#near a")).toEqual(["/about"]);
  });

  test("the tree leads from the worst section to its pages", async () => {
    const page = await open("shop", "", screen);
    const rows = () => texts(page, ".tree tbody tr");
    expect(await rows()).toEqual(["/shop/ 63 1 62 0", "Top-level pages 3 3 0 2", "/de/ 1 1 0 0"]);
    await page.getByRole("button", { name: "/shop/" }).click();
    expect((await rows()).slice(1, 4)).toEqual([
      "/shop/boots/ 60 0 60 0",
      "Directly in /shop/ 2 0 2 0",
      "/shop/hats/ 1 1 0 0",
    ]);
    await page.getByRole("row", { name: "Directly in" }).locator(".faulty a").click();
    expect(await texts(page, ".by-url .url")).toEqual(["/shop/hidden", "/shop/sale"]);
    await page.goBack();
    await page.getByRole("button", { name: "/shop/" }).click();
    expect(await rows()).toHaveLength(3);
  });

  test("the table sorts, turns its pages and exports what matches", async () => {
    const page = await open("shop", "#pages", screen);
    await page.getByRole("button", { name: "Links in" }).click();
    await page.getByRole("button", { name: "Links in" }).click();
    expect((await texts(page, ".by-url .url")).slice(0, 2)).toEqual(["/about", "/dead"]);
    await page.getByLabel("Verdict").selectOption("Not found");
    await page.getByRole("button", { name: "Next" }).click();
    expect(await texts(page, ".more span")).toEqual(["Showing 51 to 61 of 61."]);
    expect((await exported(page)).rows).toHaveLength(61);
    await page.getByLabel("Verdict").selectOption("Any verdict");
    await search(page, "ÜBER uns");
    expect(await texts(page, ".by-url .url")).toEqual(["/de/über"]);
  });

  test("a search for an address finds the findings about it, and no others", async () => {
    const page = await open("shop", "#findings", screen);
    const found = async (text) => {
      await search(page, text);
      return shownRules(page);
    };
    expect(await found(`${SITE}/`)).toEqual([]);
    expect(await found(`${SITE}/about`)).toEqual(["loc-duplicate"]);
    await search(page, "/shop/boots/1");
    expect((await exported(page)).rows).toMatchObject([{ rule: "page-status", url: `${SITE}/shop/boots/1` }]);
    await page.getByRole("button", { name: "Include what lies below it" }).click();
    expect(await tally(page)).toBe("11 of 67 findings.");
    expect(await found("NOINDEX hidden")).toEqual(["page-noindex"]);
  });

  test("back and reload restore the view", async () => {
    const page = await open("shop", "", screen);
    await follow(page, /^Findings/);
    await page.locator("#findings [name=q]").pressSequentially("boots/5");
    await page.getByRole("radio", { name: "Warnings" }).check();
    expect(page.url()).toMatch(/#findings\?q=boots\/5&severity=warning$/);
    expect(await tally(page)).toBe("0 of 67 findings.");
    await page.goBack();
    await page.reload();
    await expect.poll(() => tally(page)).toBe("11 of 67 findings.");
    expect(await page.locator("#findings [name=q]").inputValue()).toBe("boots/5");
    await page.goBack();
    expect(await tally(page)).toBe("67 findings.");
  });

  test("lost URLs, their redirects and broken links are shown", async () => {
    const page = await open("full", "", screen);
    expect((await texts(page, ".priorities li"))[0]).toContain("7 clicks");
    await page.locator("#moves").getByRole("link", { name: "Lost" }).click();
    expect(await texts(page, "tbody tr")).toEqual([
      "/catalogue Lost 404 No page 7",
      "/2020/felt Lost 404 No page /shop/hats/felt by its slug",
      "/cart Lost 200 A noindex page",
    ]);
    expect((await exported(page)).rows[1]).toMatchObject({ outcome: "lost", movedTo: `${SITE}/shop/hats/felt` });
    expect(await lookUp(page, "/catalogue")).toMatchObject({ answer: "Lost" });
    expect(await lookUp(page, "/team")).toMatchObject({ "Old URL": expect.stringContaining("301 to /about") });
    expect(await lookUp(page, "/dead")).toMatchObject({ "Linked from": "example.com/ /about" });
    expect(await shownRules(page)).toEqual(["lookup-link-broken"]);
  });

  test("what the engines did is shown, and unknown is never no", async () => {
    const page = await open("full", "", screen);
    expect(await texts(page, ".steps dd")).toEqual(["67", "3 (4%) 64 not fetched", "1 1 not indexed, 65 unknown"]);
    await follow(page, "64 not fetched");
    expect(await tally(page)).toMatch(/^64 of/);
    await follow(page, "Search engines");
    expect((await texts(page, "#funnel-sections tbody th")).sort()).toEqual(["/de/", "/shop/", "Top-level pages"]);
    expect(await texts(page, "#funnel-files tbody th")).toEqual(["sitemap.xml"]);
    await page.locator("#reasons").getByRole("link", { name: "Crawled - currently not indexed" }).click();
    expect(await texts(page, ".by-url .url")).toEqual(["/orphan"]);
    expect(await lookUp(page, "/orphan")).toMatchObject({
      "Indexed by Google": "No “Crawled - currently not indexed”, by a Search Console export of 2025-03-01.",
    });
    expect(await lookUp(page, "/")).toMatchObject({
      "Fetched by Googlebot": "Yes 2 visits, the last on 2025-03-02, answered 200.",
      "Indexed by Google": "Unknown Google has said nothing of this URL.",
    });
  });

  test("a baseline's new, known and gone findings stand apart", async () => {
    const page = await open("baseline", "", screen);
    expect(await texts(page, "#verdict h2")).toEqual(["There are new errors"]);
    expect(await texts(page, "#baseline .figure")).toEqual(["1", "66", "1"]);
    await page.getByText("What is gone (1)").click();
    expect(await texts(page, "#baseline li")).toEqual([expect.stringContaining("/mended")]);
    await follow(page, /^Known/);
    expect(await tally(page)).toBe("66 findings.");
    await lookUp(page, "/shop/hidden");
    expect(await texts(page, ".rule .badge")).toEqual(["Known"]);
  });
});

describe.each([
  ["a desktop", {}],
  ["a dark phone", { ...PHONE, colorScheme: "dark" }],
])("on %s, nothing overflows and axe-core finds nothing serious", (_, screen) => {
  test.each([
    ["full", "#overview"],
    ["capped", "#findings?q=o"],
    ["full", "#pages?q=o&section=/"],
    ["full", "#old-urls"],
    ["full", "#engines"],
    ["full", "#lookup?url=/shop/sale"],
    ["baseline", "#overview"],
  ])("in the %s report at %s", async (name, hash) => {
    const page = await open(name, hash, screen);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(Math.max(...background.match(/\d+/g)) < 50).toBe(screen.colorScheme === "dark");
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
    expect(await seriousViolations(page)).toEqual([]);
  });
});

test("a tablet shows the pages as a table, unless the engines' columns leave no room", async () => {
  for (const [name, view, width, display] of [
    ["shop", "#pages", 920, "table-row"],
    ["moved", "#old-urls", 920, "table-row"],
    ["full", "#pages", 920, "flex"],
    ["full", "#pages", 1130, "table-row"],
  ]) {
    const page = await open(name, view, { viewport: { width, height: 700 } });
    const row = page.locator(`${view} tbody tr`).first();
    expect(await row.evaluate((element) => getComputedStyle(element).display)).toBe(display);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }
});

test("after a move, the verdict is about the old URLs, and each remedy is said once", async () => {
  const page = await open("moved");
  expect(await texts(page, "#verdict h2")).toEqual(["Old URLs need attention"]);
  expect(await texts(page, ".figures div")).toContain("Lost URLs 4");
  await follow(page, /^Findings/);
  expect(await texts(page, "#url-lost :is(.hint, .aside, .message)")).toEqual([
    expect.stringMatching(/^What to do.*answer 410/),
    expect.stringMatching(/^.2020.gone /),
    expect.stringMatching(/^.2020.sold /),
    expect.stringMatching(/^What to do.*--redirects/),
    expect.stringMatching(/^.2020.bowl .* is .pots.bowl$/),
    expect.stringMatching(/^.2020.mug .* is .pots.mug$/),
  ]);
});

test("the first things to mend name the small section in which they gather", async () => {
  expect(await texts(await open("moved"), ".priorities li")).toEqual([
    expect.stringMatching(/out of search 4 errors$/),
    expect.stringMatching(/harder to find · all in .pots. 2 warnings$/),
  ]);
});

test("each count of the overview leads to just so many rows", async () => {
  const page = await open("shop");
  const links = page.locator("#overview a[href*='?']");
  const counts = await links.evaluateAll((all) =>
    all.map((link) => /\d+/.exec(link.closest(".bars") ? link.closest("tr").cells[2].textContent : link.text)[0]),
  );
  expect(counts.length).toBeGreaterThan(20);
  for (const [at, count] of counts.entries()) {
    await links.nth(at).dispatchEvent("click");
    expect(await tally(page)).toMatch(new RegExp(`^${count} of`));
  }
  expect(await page.locator("#files .caption").first().textContent()).toContain("Of the 68 entries, 1 is a repeat");
});

test("the verdict, the sections and the first findings need no script", async () => {
  const page = await open("shop", "", { javaScriptEnabled: false });
  expect(await page.locator("h2:visible").allInnerTexts()).toEqual([
    "The sitemap needs fixing",
    "Sitemap against site",
    "Sections of the site",
    "Status of the listed URLs",
    "Last modified",
    "Files",
    "Findings",
  ]);
  expect(await page.locator("#verdict .figure").allInnerTexts()).toEqual(["62", "5", "1", "67", "1"]);
  expect(await page.locator("#coverage .figure").allInnerTexts()).toEqual(["62", "5", "2"]);
  expect(await page.locator("#lastmod .unseen", { hasText: ": 1 URL" }).allTextContents()).toEqual([
    "Dec 2024: 1 URL",
    "Mar 2025: 1 URL",
  ]);
  expect(await page.locator("#page-status li:visible").count()).toBe(10);
  expect(await page.locator("input:visible").count()).toBe(0);
});

test("a file that was cut short says so, and offers no search", async () => {
  const page = await open("shop");
  const cut = new URL("cut.html", page.url());
  const text = readFileSync(new URL(page.url()), "utf8");
  writeFileSync(cut, text.slice(0, text.lastIndexOf("<script")));
  const other = await openAddress(cut.href);
  await other.getByText("The file is not whole").waitFor();
  expect(await other.locator("input:visible").count()).toBe(0);
});

test("a clean check has a verdict and nothing to search", async () => {
  const page = await open("clean");
  expect(await texts(page, "h2")).toEqual(["The sitemap is in good order", "Last modified", "Files"]);
  expect(await page.locator("input").count()).toBe(0);
});

test.each([
  [200, ".arrival", /^Answered 302 → 200, application.xml, .*real.xml$/],
  [403, "#verdict", /^✕ No sitemap could be read.*A firewall or login/],
])("a remote file that answers %i says how it arrived", async (status, selector, expected) => {
  const { origin } = await serveRoutes({
    "/sitemap.xml": redirect("/real.xml", 302),
    "/real.xml": reply(status, { "content-type": "application/xml" }, sitemap(SITE, ["/"])),
  });
  const file = join(folder(), "report.html");
  await cli(["check", `${origin}/sitemap.xml`, "--report", file]);
  const page = await openAddress(pathToFileURL(file).href, PHONE);
  expect(await texts(page, selector)).toEqual([expect.stringMatching(expected)]);
});

test("one syntax error comes first, and is found by its URL", async () => {
  const page = await open("damaged");
  expect((await texts(page, ".priorities li a"))[0]).toBe("XML is not well-formed");
  await follow(page, /^Findings/);
  for (const url of [`${SITE}/find?a=1&b=2`, "/find?a=1&amp;b=2"]) {
    await search(page, url);
    expect(await shownRules(page)).toEqual(["xml-syntax"]);
  }
});

test("past --max-findings, search, export and look-up say what they lack", async () => {
  const page = await open("capped", "#findings?q=/shop/boots/40");
  expect(await texts(page, ".caveat")).toEqual([expect.stringContaining("55 more findings were counted but not kept")]);
  await search(page, "");
  expect(await tally(page)).toBe("12 of 67 findings.");
  expect(await exported(page)).toMatchObject({ name: "sitemap-findings-partial.csv", rows: { length: 12 } });
  await page.getByRole("radio", { name: "Warnings" }).check();
  expect(await texts(page, ".caveat")).toEqual([]);
  expect(await lookUp(page, "/shop/boots/40")).toMatchObject({ answer: "Listed, but it cannot be indexed" });
  expect(await texts(page, ".caveat")).toEqual([expect.stringContaining("only some findings of page-status")]);
});

test("a sample says so, and calls no page missing or unlisted", async () => {
  const page = await open("sample");
  expect(await texts(page, "#verdict .caveat")).toEqual([expect.stringContaining("Only a part")]);
  expect(await texts(page, ".tree tfoot")).toEqual([expect.stringMatching(/^Whole sample 4 .* Unknown$/)]);
  expect((await lookUp(page, "/new")).why).toContain("a sample of the sitemap");
});

test("a PDF holds every row and names its filter, and the screen is as before", async () => {
  const page = await open("shop", "", { colorScheme: "dark" });
  const whole = await pdfText(page);
  for (const text of ["The sitemap needs fixing", "Sections of the site", "/shop/boots/59 ", "/orphan is in"]) {
    expect(whole).toContain(text);
  }
  await follow(page, /^Findings/);
  await search(page, "boots/5");
  const filtered = await pdfText(page);
  expect(filtered).toContain("11 of 67 findings. Filtered by: “boots/5”.");
  expect(filtered.match(/\/shop\/boots\/\d+/g)).toHaveLength(11);
  expect(await texts(page, ".rows li")).toHaveLength(10);
  await page.goto(page.url().replace(/#.*/, "#pages?show=faulty"));
  expect(await pdfText(page)).toMatch(/62 of 71 pages. Filtered by: Listed and faulty.*boots\/59/);
  await lookUp(page, "/cart");
  expect(await pdfText(page)).toContain("Not listed, and need not be");
});

test("every job works by keyboard, and nothing covers the focus", async () => {
  const page = await open("shop", "", { viewport: { width: 1100, height: 400 } });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const isUncovered = () => {
    const { x, y, height } = document.activeElement.getClientRects()[0];
    return document.activeElement.contains(document.elementFromPoint(x + 3, y + height / 2));
  };
  async function tabTo(text, key = "Tab") {
    for (let presses = 0; presses < 80; presses++) {
      await press(key);
      expect(await page.evaluate(isUncovered)).toBe(true);
      if ((await page.locator(":focus").innerText()).startsWith(text)) return;
    }
    throw new Error(`${text} cannot be reached.`);
  }

  await press("/");
  await page.keyboard.type("/cart\n");
  expect(await page.locator(":focus").innerText()).toBe("Not listed, and need not be");
  await tabTo("Findings", "Shift+Tab");
  await press("Enter");
  await tabTo("Show more");
  await press("Enter");
  expect(await page.locator(":focus").innerText()).toContain("/shop/boots/10 ");
  await tabTo("Export", "Shift+Tab");
  expect((await exported(page, () => press("Enter"))).rows).toHaveLength(67);
  await press("/", "Tab", "ArrowRight");
  expect(await tally(page)).toBe("62 of 67 findings.");
  await tabTo("Overview", "Shift+Tab");
  await press("Enter");
  await tabTo("/shop/");
  await press("Enter");
  await tabTo("60");
  await press("Enter");
  await tabTo("Page");
  await press("Enter", "Enter");
  expect((await texts(page, ".by-url .url"))[0]).toBe("/shop/boots/9");
});

test("text from the sitemap, the pages and the address stays text", async () => {
  const damaged = await open("damaged", "#findings?q=onerror+lastmod");
  await damaged.getByRole("button", { name: "Show more" }).click();
  expect(await damaged.locator(".message", { hasText: MARKUP }).count()).toBe(12);
  await search(damaged, "");
  expect(await damaged.locator("#files").textContent()).toContain("<svg onload=alert(1)>");

  const shop = await open("shop", `#pages?${new URLSearchParams({ q: MARKUP, section: MARKUP, show: "constructor" })}`);
  expect(await texts(shop, ".matches")).toEqual([expect.stringContaining(MARKUP)]);
  expect(await lookUp(shop, "/shop/hats/felt")).toMatchObject({ Title: MARKUP });
  await lookUp(shop, `javascript:${MARKUP}`);
  for (const page of [damaged, shop]) expect(await page.locator("img, svg, a[href^=javascript]").count()).toBe(0);
});

test("thousands of rows make a small document, and all can be found and exported", async () => {
  const page = await open("large", "#findings?q=/part29/item8999");
  expect(await tally(page)).toMatch(/^1 of 9,00\d findings/);
  await search(page, "item");
  expect(await page.locator("*").count()).toBeLessThan(1500);
  expect((await exported(page)).rows).toHaveLength(9000);
  await follow(page, "Overview");
  await page.getByRole("button", { name: "20 more sections" }).click();
  expect(await texts(page, ".tree tbody tr")).toHaveLength(30);
});
