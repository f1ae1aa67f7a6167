import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchBrowser } from "../../src/site/crawl/render/browser.js";

export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

/**
 * One Chromium for a test file. Gives the function that opens an address with Playwright's context settings. The test
 * fails on any dialog or error in the page, and on any request but to that file or that server.
 */
export async function sharedBrowser() {
  const browser = await launchBrowser();
  afterAll(() => browser.close());
  return async (address, settings = {}) => {
    const isFile = address.startsWith("file:");
    const own = isFile ? address.replace(/#.*/, "") : `${new URL(address).origin}/`;
    const context = await browser.newContext({ offline: isFile, ...settings });
    const page = await context.newPage();
    const incidents = [];
    context.on("request", (request) => request.url().startsWith(own) || incidents.push(request.url()));
    page.on("pageerror", (error) => incidents.push(error.message));
    page.on("console", (message) => message.location().url.endsWith("/favicon.ico") || incidents.push(message.text()));
    page.on("dialog", (dialog) => incidents.push(dialog.message()));
    onTestFinished(async () => {
      await context.close();
      expect(incidents).toEqual([]);
    });
    await page.goto(address);
    return page;
  };
}

/** What axe-core finds serious or critical in the page as it stands, as `rule: element`. */
export async function seriousViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

/** The text of the page as printed on A4, with each run of white space as one space. */
export async function pdfText(page) {
  const input = await page.pdf({ format: "A4" });
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input, encoding: "utf8" }).replace(/\s+/g, " ");
}
