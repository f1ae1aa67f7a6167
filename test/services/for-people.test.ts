import { build } from "sitemapsmith";
import { describe, expect, onTestFinished, test } from "vitest";
import { PHONE, pdfText, seriousViolations, sharedBrowser } from "../support/browser.js";
import { paths, SITE } from "../support/build.js";
import { folder } from "../support/folder.js";
import { peopleSite } from "../support/people-site.js";
import { freePort, startNginx } from "../support/services.js";

const open = await sharedBrowser();
const VIEWS = [
  ["on a desktop", {}],
  ["in dark mode", { colorScheme: "dark" }],
  ["on a phone", { ...PHONE, isMobile: true }],
  ["in a narrow window", PHONE],
];

async function served(dist) {
  const port = await freePort();
  onTestFinished((await startNginx(dist, port, "root .;")).stop);
  return `http://127.0.0.1:${port}`;
}

const show = async (path, options, settings) => open((await served((await peopleSite(options)).dist)) + path, settings);
const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > globalThis.innerWidth);
const boxOf = (page, selector) =>
  page.evaluate((name) => document.querySelector(name).getBoundingClientRect().toJSON(), selector);

/** WCAG's ratio of an element's text to the page. axe-core does not run in an XML document. */
const contrastOf = (page, selector) =>
  page.evaluate((name) => {
    const colours = [
      getComputedStyle(document.querySelector(name)).color,
      getComputedStyle(document.documentElement).backgroundColor,
    ];
    const [text, paper] = colours.map((colour) =>
      colour.match(/\d+/g).reduce((sum, part, at) => sum + [0.2126, 0.7152, 0.0722][at] * (part / 255) ** 2.2, 0.05),
    );
    return { ratio: Math.max(text / paper, paper / text), isDark: paper < text };
  }, selector);

describe("a styled sitemap", () => {
  test.each(VIEWS)("with hreflang is a table %s", async (_, settings) => {
    const page = await show("/sitemap.xml", { styled: true }, settings);
    const [loc, date, link, next] = await Promise.all(
      ["loc", "lastmod", "link", "url + url"].map((name) => boxOf(page, name)),
    );
    if (settings.viewport) expect(date.top).toBeGreaterThanOrEqual(loc.bottom - 1);
    else expect([date.top, date.left > loc.right]).toEqual([loc.top, true]);
    expect([link.height > 0, link.top >= loc.bottom - 1, next.top > link.bottom]).toEqual([true, true, true]);
    expect(await overflows(page)).toBe(false);
    // As large as it comes out on the screen.
    const size = await page.evaluate(
      () => Number.parseFloat(getComputedStyle(document.querySelector("loc")).fontSize) * visualViewport.scale,
    );
    expect(size).toBeGreaterThan(12);
    const { ratio, isDark } = await contrastOf(page, "link");
    expect([ratio > 4.5, isDark]).toEqual([true, settings.colorScheme === "dark"]);
  });

  test("prints its headings, translations and images, from a language's folder too", async () => {
    const text = await pdfText(
      await show("/sv/sitemap.xml", { styled: true, splitBy: "language" }, { colorScheme: "dark" }),
    );
    expect(text).toContain(`XML sitemap URL Last modified ${SITE}/sv/ 2024-01-05`);
    for (const part of [`ar ${SITE}/ar/shop/mug/`, `Image ${SITE}/shop/mug/photo.jpg`]) expect(text).toContain(part);
  });

  test("shows an index, and scrolls by keyboard", async () => {
    const page = await show("/sitemap.xml", { styled: true, maxUrls: 1 });
    expect(await pdfText(page)).toContain(`XML sitemap index Sitemap Last modified ${SITE}/sitemap-1.xml 2024-01-05`);
    await page.keyboard.press("End");
    await expect.poll(() => page.evaluate(() => globalThis.scrollY), { timeout: 10_000 }).toBeGreaterThan(0);
  });
});

describe("sitemap.html", () => {
  test.each(VIEWS)("is accessible, and runs in each language's direction, %s", async (_, settings) => {
    const page = await show("/sitemap.html", { html: true }, settings);
    expect([await seriousViolations(page), await overflows(page)]).toEqual([[], false]);
    const [arabic, swedish] = [await boxOf(page, "#ar > ul a"), await boxOf(page, "#sv > ul a")];
    const middle = page.viewportSize().width / 2;
    expect([arabic.left > middle, swedish.right < middle]).toEqual([true, true]);
  });

  test("leads by keyboard to a language, a section and a page", async () => {
    const page = await show("/sitemap.html", { html: true });
    for (const key of ["Tab", "Tab", "Tab", "Enter", "Tab", "Enter", "Tab", "Tab"]) await page.keyboard.press(key);
    expect(await page.evaluate(() => [document.activeElement.textContent, document.activeElement.href])).toEqual([
      "Aska",
      `${SITE}/sv/blog/c/`,
    ]);
  });

  test("of a large site starts short, unfolds by keyboard, and prints whole", async () => {
    const out = folder({});
    await build({ site: SITE, sources: [paths(1201)], out, state: false, html: true });
    const page = await open(`${await served(out)}/sitemap.html`);
    const shown = () => page.evaluate(() => [...document.links].filter((link) => link.checkVisibility()).length);
    expect([await shown(), await seriousViolations(page)]).toEqual([0, []]);
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    expect(await shown()).toBe(401);
    expect(new Set((await pdfText(page)).match(/\/p\/\d+/g)).size).toBe(1201);
  });
});
