import { gzipSync } from "node:zlib";
import { check } from "sitemapsmith";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { RULES } from "../../src/findings/rules.js";
import { folder } from "../support/folder.js";
import { blocksOf, numberIn, sections } from "../support/rule-examples.js";
import { indexOf, urlset } from "../support/sitemaps.js";

function contentOf(caption, code) {
  const times = numberIn(/([\d,]*\d) times/.exec(caption)?.[1] ?? "1");
  const repeat = (text) => Array.from({ length: times }, (_, n) => text.replaceAll("{n}", n + 10)).join("\n");
  let text = code;
  text = caption.includes("the image") ? text.replace(/<image:image>.*/, repeat) : repeat(text);
  if (text.startsWith("<url>")) text = urlset(text);
  if (text.startsWith("<sitemap>")) text = indexOf(text);
  return caption.includes("gzipped") ? gzipSync(text).subarray(0, caption.includes("cut") ? -20 : undefined) : text;
}

/** The folder and the options for a section's Wrong or Right example. */
function example(text, side): [string, object] {
  const used = blocksOf(text, side);
  const files = used.map(({ caption, name = "sitemap.xml", code }) => [name, contentOf(caption, code)]);
  const site = used.some(({ caption }) => caption.includes("without `--site`")) ? undefined : "https://example.com";
  return [folder(Object.fromEntries(files)), { site }];
}

beforeAll(() => vi.stubEnv("SOURCE_DATE_EPOCH", String(Date.parse("2026-03-01T12:00:00Z") / 1000)));
afterAll(() => vi.unstubAllEnvs());

test("the page has every rule, with its severity", () => {
  const documented = sections.map(({ id, text }) => [id, /^\w+(?=[.,])/m.exec(text)[0].toLowerCase()]);
  expect(documented).toEqual(Object.entries(RULES).map(([id, { severity }]) => [id, severity]));
});

const shown = sections.filter(({ text, group }) => !["Audit", "Build"].includes(group) && text.includes("\nWrong"));

describe.each(shown)("$id", ({ id, text }) => {
  test("the wrong example breaks this rule alone", async () => {
    const { counts, findings } = await check(...example(text, "Wrong"));
    expect(counts).toEqual({ [id]: 1 });
    expect(findings[0]).toMatchObject({ severity: RULES[id].severity, hint: expect.any(String) });
  });

  test("the right example breaks none", async () => {
    expect((await check(...example(text, "Right"))).findings).toEqual([]);
  });

  if (!text.includes(", repairable.")) return;
  test("the wrong example is repaired", async () => {
    const [root, options] = example(text, "Wrong");
    const { findings, fixed } = await check(root, { ...options, fix: true });
    expect([findings, Object.keys(fixed[0].repairs)]).toEqual([[], [id]]);
  });
});
