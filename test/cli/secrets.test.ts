import { check } from "sitemapsmith";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder, textOf } from "../support/folder.js";
import { serve } from "../support/server.js";
import { H, url, urlset } from "../support/sitemaps.js";

const DATABASE = "postgres://ann:pwHUSH@db.test/shop";

test.each([
  [["check", DATABASE], "ann:***@db.test"],
  [["check", "mysql://ann:1/HU SH#HUSH@db.test/shop"], "ann:***@db.test"],
  [["diff", "ann:HUSH@tcp(db.test)/shop", "b.xml"], "ann:***@tcp"],
  [["audit", "host=db.test password=HUSH"], "password=***"],
  [[DATABASE], "unknown command"],
  [["check", "a.xml", "--timeout", DATABASE], "ann:***@"],
  [["build", "-", "--site", `https://ann:${"HUSH/".repeat(40)}@e.test`], "ann:***"],
  [["check", "a.xml", "--headers=Cookie: HUSH"], "unknown option '--headers'"],
  [["check", "a.xml", "--password=HUSH"], "unknown option '--password'"],
  [["check", "a.xml", "-HX-Key:HUSH"], "X-Key:***"],
  [["check", "Preview: HUSH"], "Preview: ***"],
  [["check", "--header", "Cookie:", "id=HUSH"], "***"],
  [["check", "a.xml", "--rate", "Authorization: Bearer HUSH"], "Authorization: ***"],
])("%j is refused without its secret", async (args, shown) => {
  const { code, stdout, stderr } = await cli(args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(shown)]);
  expect(stdout + stderr).not.toContain("HUSH");
});

test.each(["pretty", "json", "sarif", "junit", "github", "csv", "html"])(
  "a %s report shows neither a password in the sitemap nor a token that the server repeats",
  async (format) => {
    const { origin } = await serve(({ url: path, headers }, response) => {
      const echo = url(`/a b/${headers.authorization.slice(7)}`);
      response.end(path === "/s.xml" ? urlset(url("https://ann:pwHUSH@e.test/"), echo) : "");
    });
    const config = { crawl: { header: ["Authorization: Bearer HUSH-0123456789"] } };
    const cwd = folder({ "sitemapsmith.config.json": JSON.stringify(config) });
    const { stderr } = await cli(["check", `${origin}/s.xml`, "--format", format, "--report", "report"], { cwd });
    expect(textOf(cwd, "report")).toContain("/a b/***");
    expect(textOf(cwd, "report") + stderr).not.toContain("HUSH");
  },
);

test("a short secret spoils no other text, and listed URLs stay as they are", async () => {
  const locs = ["http://localhost:3000/@ann", `${H}/1?pwd=1`];
  const cwd = folder({ "a.xml": urlset(...locs.map((loc) => url(loc))) });
  const flags = ["--header", "X-Preview: 1", "--header", "Host: e.test"];
  expect((await cli(["list", "a.xml", ...flags], { cwd })).stdout).toBe(`${locs.join("\n")}\n`);
  const { findings } = JSON.parse((await cli(["check", "a.xml", "--format", "json", ...flags], { cwd })).stdout);
  expect(findings[0].message).toContain(`is on ${H}, but the file began with http://localhost:3000.`);
});

test("the library's errors hide a password too", async () => {
  await expect(check(DATABASE)).rejects.toThrow("ann:***@db.test");
});
