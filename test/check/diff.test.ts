import { diff } from "sitemapsmith";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { alternate, fileWith, H, index, url, urlset } from "../support/sitemaps.js";

const dated = (path, date) => url(path, `<lastmod>${date}</lastmod>`);
const OLD = urlset(url("/same"), url("/gone"), dated("/edited", "2024-01-01"));
const NEW = urlset(url("/new"), url("/edited", "<priority>0.5</priority>"), url("/same"));

test("added, removed and changed URLs", async () => {
  expect(await diff(fileWith(OLD), fileWith(NEW))).toStrictEqual({
    added: [`${H}/new`],
    removed: [`${H}/gone`],
    changed: [{ loc: `${H}/edited`, fields: { lastmod: { old: "2024-01-01" }, priority: { new: 0.5 } } }],
    unchanged: 1,
  });
});

test("order, division into files, escapes and time zones make no difference", async () => {
  const links = [alternate("en", "/b"), alternate("it", "/it")];
  const whole = fileWith(urlset(dated("/é", "2024-01-01T11:00:00+01:00"), url("/b", links.join(""))));
  const split = folder({
    "sitemap.xml": index("/1.xml", "/2.xml"),
    "1.xml": urlset(url("/b", links.toReversed().join(""))),
    "2.xml": urlset(dated("/%c3%a9", "2024-01-01T10:00:00Z")),
  });
  expect(await diff(whole, split)).toEqual({ added: [], removed: [], changed: [], unchanged: 2 });
});

test("a truncated side is refused, since its missing entries would pass for removals", async () => {
  await expect(diff(fileWith(OLD), fileWith(OLD.slice(0, -40)))).rejects.toMatchObject({ code: "unreadable" });
});

test("the command prints a line for each, and fails on a difference only when asked", async () => {
  const cwd = folder({ "old.xml": OLD, "new.xml": NEW });
  expect(await cli(["diff", "old.xml", "new.xml"], { cwd })).toMatchObject({
    code: 0,
    stdout: `+ ${H}/new\n- ${H}/gone\n~ ${H}/edited (lastmod: 2024-01-01 -> none, priority: none -> 0.5)\n`,
    stderr: "1 added, 1 removed, 1 changed, 1 unchanged.\n",
  });
  const { code, stdout } = await cli(["diff", "old.xml", "new.xml", "--json", "--exit-code"], { cwd });
  expect([code, JSON.parse(stdout).removed]).toEqual([1, [`${H}/gone`]]);
  expect((await cli(["diff", "old.xml", "-", "--exit-code"], { cwd, input: OLD })).code).toBe(0);
});
