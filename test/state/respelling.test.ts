import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { paths, project, SITE, setClock } from "../support/build.js";
import { folder, writeFiles } from "../support/folder.js";

const [MONDAY, TUESDAY, FRIDAY] = ["2024-03-04T10:00:00Z", "2024-03-05T10:00:00Z", "2024-03-08T10:00:00Z"];

const page = (text) => `<!doctype html><title>${text}</title><main>Page ${text}</main>`;
const twenty = (name) => Object.fromEntries(Array.from({ length: 20 }, (_, index) => [name(index), page(index)]));

test.each([
  ["another URL style", (index) => `Page-${index}.html`, { urlStyle: "slash" }, "/Page-7/"],
  ["lower case", (index) => `page-${index}/index.html`, {}, "/page-7/"],
])("the pages of the first release's state keep their dates in %s", async (_, name, options, path) => {
  const site = project();
  const state = readFileSync(new URL("../fixtures/version-1-pages.state", import.meta.url));
  writeFiles(site.root, { "state/site.state": state });
  setClock(FRIDAY);
  const result = await site.build([folder(twenty(name))], options);
  expect(site.lastmodOf(path)).toBe(TUESDAY);
  expect(site.text()).not.toContain(FRIDAY);
  expect(result.changes).toEqual({ added: 20, changed: 0, removed: 20 });
  expect(result.notes).toContain("Of the removed URLs, 20 are still listed, in another spelling.");
});

test("of two pages that differ only in their ending, each keeps its own date", async () => {
  const [site, dist] = [project(), folder({ "index.html": page("home") })];
  for (const [time, files] of [
    [MONDAY, {}],
    [MONDAY, { "ü.html": page("file") }],
    [TUESDAY, { "ü/index.html": page("folder") }],
  ]) {
    setClock(time);
    writeFiles(dist, files);
    await site.build([dist]);
  }
  setClock(FRIDAY);
  await site.build([dist], { urlCharset: "iso-8859-1" });
  expect([site.lastmodOf("/%FC.html"), site.lastmodOf("/%FC/")]).toEqual([MONDAY, TUESDAY]);
});

test.each([{}, { state: false }])("the shrink guard names only what is gone, with %j", async (options) => {
  const site = project(options);
  const spelt = (count, ending) => paths(count).map((path) => `${path}&'${ending}`);
  await site.build([spelt(40, "/index.php")]);
  await expect(site.build([spelt(10, "/")])).rejects.toThrow(`(75%). The old files were kept. Lost:\n${SITE}/p/10&'/`);
  expect((await site.build([spelt(20, "/")])).urls).toBe(20);
});

test("many URLs that collapse into one are lost", async () => {
  const site = project();
  const urls = paths(30).map((_, index) => `/item?id=${index}`);
  await site.build([urls]);
  await expect(site.build([urls], { dropParam: ["id"] })).rejects.toThrow("loses 29 of the last build's 30");
});
