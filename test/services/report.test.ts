import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { page as htmlPage, robots, SITE, sitemap } from "../audit/site.js";
import { PHONE, pdfText, seriousViolations, sharedBrowser } from "../support/browser.js";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";

const open = await sharedBrowser();

const paths = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

/** 25 missing pages, a noindex page, an orphan and two unlisted pages. */
const SHOP = {
  "robots.txt": robots(SITE),
  "sitemap.xml": sitemap(SITE, [
    ["/", "<lastmod>2025-03-01</lastmod>"],
    ["/orphan", "<lastmod>2024-12-24</lastmod>"],
    "/hidden",
    "/caf%C3%A9",
    ...paths("/boots/", 24),
  ]),
  "index.html": htmlPage("Home", { links: ["/new", "/newer"] }),
  "orphan.html": htmlPage("Orphan"),
  "hidden.html": htmlPage("Hidden", { head: '<meta name="robots" content="noindex">' }),
  "new.html": htmlPage("New"),
  "newer.html": htmlPage("Newer"),
};

/** Writes a report with the CLI and opens the file. The test fails on any request, dialog or error in the page. */
async function openReport(files, { command = "audit", ...settings } = {}) {
  const cwd = folder(files);
  const { stderr } = await cli([command, ".", "--site", SITE, "--report", "report.html"], { cwd });
  expect(stderr).toContain("The report is in");
  const file = join(cwd, "report.html");
  return { page: await open(pathToFileURL(file).href, settings), file };
}

const shownRules = (page) => page.locator(".rule:visible").evaluateAll((rules) => rules.map(({ id }) => id));

async function exported(page, trigger = () => page.getByRole("button", { name: "Export CSV" }).click()) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger()]);
  return parse(readFileSync(await download.path()), { columns: true, bom: true });
}

test("the verdict, the charts and the first findings need no script", async () => {
  const { page } = await openReport(SHOP, { javaScriptEnabled: false });
  expect(await page.locator("h2").allInnerTexts()).toEqual([
    "The sitemap needs fixing",
    "Sitemap against site",
    "Status of the listed URLs",
    "Last modified",
    "Files",
    "Findings",
  ]);
  expect(await page.locator("#verdict .figure").allInnerTexts()).toEqual(["26", "3", "28", "1"]);
  expect(await page.locator("#coverage .figure").allInnerTexts()).toEqual(["27", "1", "2"]);
  expect(await page.getByRole("row", { name: "Not found" }).innerText()).toMatch(/25\s+89%/);
  expect(await page.locator("#lastmod .unseen", { hasText: ": 1 URL" }).allTextContents()).toEqual([
    "Dec 2024: 1 URL",
    "Mar 2025: 1 URL",
  ]);
  expect(await page.locator("#page-status li:visible").count()).toBe(10);
  expect(await page.getByRole("search").isVisible()).toBe(false);
});

test("a clean check has a verdict and nothing to search", async () => {
  const { page } = await openReport({ "sitemap.xml": sitemap(SITE, ["/"]) }, { command: "check" });
  expect(await page.locator("h2").allInnerTexts()).toEqual(["The sitemap is in good order", "Last modified", "Files"]);
});

test("search and filters narrow the findings and the export", async () => {
  const { page } = await openReport(SHOP);
  const search = page.getByRole("searchbox");
  await search.fill("BOOTS/1 file");
  expect(await page.getByRole("status").innerText()).toBe("11 of 29 findings");
  expect(await shownRules(page)).toEqual(["page-status"]);
  expect(await exported(page)).toHaveLength(11);

  await search.fill("café");
  expect(await exported(page)).toMatchObject([{ rule: "page-status", url: `${SITE}/caf%C3%A9`, line: "6" }]);
  await search.fill("nothing-like-it");
  expect(await page.getByRole("status").innerText()).toBe("No finding matches.");

  await search.fill("");
  await page.getByRole("radio", { name: "Warnings" }).check();
  expect(await shownRules(page)).toEqual(["page-unlisted", "page-orphan"]);
  await page.getByRole("combobox").selectOption("page-orphan");
  expect(await page.locator(".message:visible").allInnerTexts()).toEqual([expect.stringContaining("/orphan")]);

  await page.getByRole("link", { name: "Listed page is noindex" }).click();
  expect(await page.locator("#page-noindex .message").isVisible()).toBe(true);
});

test("every control works by keyboard", async () => {
  const { page } = await openReport(SHOP);
  await page.getByRole("search").waitFor();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = () => page.locator(":focus").innerText();

  await press("Tab");
  expect(await focused()).toBe("Skip to the findings");
  await press("/");
  await page.keyboard.type("com/");
  expect(await page.getByRole("searchbox").inputValue()).toBe("com/");
  await press("Enter", "Tab", "ArrowRight");
  expect(await shownRules(page)).toEqual(["page-status", "page-noindex"]);
  expect(await exported(page, () => press("Tab", "Tab", "Enter"))).toHaveLength(26);

  await press("Tab", "Enter");
  expect(await page.locator("#page-status li:visible").count()).toBe(0);
  await press("Enter", ...Array(11).fill("Tab"));
  expect(await focused()).toBe("Show more");
  await press("Enter");
  expect(await page.locator("#page-status li:visible").count()).toBe(25);
  expect(await focused()).toContain("/boots/9 ");
});

test("text from the sitemap stays text, in the rows that the script draws too", async () => {
  const markup = "</script><img src=x onerror=alert(1)>\"'<!--";
  const rows = paths("/", 12).map((path) => [path, `<lastmod><![CDATA[${markup}]]></lastmod>`]);
  const xml = sitemap(SITE, rows).replace("<url>", "<url><loc>javascript:alert(1)</loc></url><url>");
  const { page } = await openReport({ "sitemap<svg onload=alert(1)>.xml": xml }, { command: "check" });
  await page.getByRole("searchbox").fill("onerror");
  await page.getByRole("button", { name: "Show more" }).click();
  expect(await page.locator(".message:visible", { hasText: markup }).count()).toBe(12);
  await page.getByRole("searchbox").fill("");
  expect(await page.locator("#files").innerText()).toContain("<svg onload=alert(1)>");
  expect(await page.locator("img, svg, a[href^=javascript]").count()).toBe(0);
});

test("a phone needs no sideways scrolling, and gets dark colours when it asks", async () => {
  const files = { ...SHOP, [`${"long".repeat(50)}.html`]: htmlPage("Long") };
  const { page } = await openReport(files, { ...PHONE, colorScheme: "dark" });
  await page.getByRole("searchbox").fill("example");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(Math.max(...background.match(/\d+/g))).toBeLessThan(50);
  expect(await seriousViolations(page)).toEqual([]);
  expect(await pdfText(page)).toContain("The sitemap needs fixing");
});

test("100,000 findings make a small file and a small document, and all can be found and exported", async () => {
  const { page, file } = await openReport({
    "robots.txt": `Sitemap: ${SITE}/a.xml\nSitemap: ${SITE}/b.xml`,
    "a.xml": sitemap(SITE, paths("/a/", 50_000)),
    "b.xml": sitemap(SITE, paths("/b/", 50_000)),
  });
  expect(statSync(file).size).toBeLessThan(3_000_000);
  await page.getByRole("searchbox").fill("/b/49999");
  expect(await page.getByRole("status").innerText()).toBe("1 of 100,000 findings");
  await page.getByRole("searchbox").fill("example");
  expect(await page.locator("*").count()).toBeLessThan(1000);
  expect(await exported(page)).toHaveLength(100_000);
});
