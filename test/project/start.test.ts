import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";

const SITE = "https://e.test";
const BUILD = ["build", "--start", "node launcher.mjs", "--site", SITE, "--out", "public"];
const onPosix = test.skipIf(process.platform === "win32");

/** As `npm start` does, a launcher runs the server as its child. This one is in a session of its own, and will not be told to stop. */
function app(listener = "", pages = { "/": html({ body: '<a href="/about">About</a>' }), "/about": html() }) {
  return folder({
    "launcher.mjs": `import { spawn } from "node:child_process";
      spawn(process.execPath, ["server.mjs"], { stdio: "inherit", detached: true }).on("exit", process.exit);`,
    "server.mjs": `import { writeFileSync } from "node:fs";
      import { createServer } from "node:http";
      const pages = ${JSON.stringify(pages)};
      writeFileSync("pid", String(process.pid));
      process.on("SIGTERM", () => {});
      setTimeout(process.exit, 60_000);
      createServer(({ url }, response) => {
        ${listener}
        const type = url.endsWith(".txt") ? "text/plain" : "text/html";
        response.writeHead(url in pages ? 200 : 404, { "content-type": type }).end(pages[url]);
      }).listen(process.env.PORT, "127.0.0.1");`,
  });
}

function isRunning(cwd) {
  const pid = Number(textOf(cwd, "pid"));
  try {
    process.kill(pid, 0);
    // In a container, nothing may collect a process that has ended.
    return process.platform === "win32" || !execFileSync("ps", ["-o", "stat=", "-p", String(pid)]).includes("Z");
  } catch {
    return false;
  }
}

test("the server is crawled under the public address, and all of it is ended", async () => {
  const cwd = app();
  expect(await cli(BUILD, { cwd })).toMatchObject({ code: 0, stderr: "" });
  expect(locsIn(textOf(cwd, "public/sitemap.xml"))).toEqual([`${SITE}/`, `${SITE}/about`]);
  expect(isRunning(cwd)).toBe(false);
});

onPosix.each(["SIGINT", "SIGKILL"])("the server is ended after %s", async (signal) => {
  const cwd = app('if (url === "/about") return writeFileSync("asked", "");');
  const { child, done } = startCli(BUILD, { cwd });
  await vi.waitFor(() => expect(existsSync(join(cwd, "asked"))).toBe(true), 30_000);
  child.kill(signal);
  expect((await done).code).toBe(signal === "SIGINT" ? 130 : null);
  await vi.waitFor(() => expect(isRunning(cwd)).toBe(false), 20_000);
});

test("a server that fails to start is an error with its last output", async () => {
  const cwd = folder({ "launcher.mjs": 'console.error("DATABASE_URL is not set"); process.exit(3);' });
  const { code, stderr } = await cli(BUILD, { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/ended with exit code 3 before it answered.*\n +DATABASE_URL is not set/);
});

test("a server that dies during the crawl leaves no sitemap", async () => {
  const cwd = app('if (url === "/about") { console.log("Out of memory"); process.exit(7); }');
  const { code, stderr } = await cli(BUILD, { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/exit code 7 while it was being crawled.*\n +Out of memory/);
  expect(existsSync(join(cwd, "public/sitemap.xml"))).toBe(false);
});

test("a server that never answers is given up", async () => {
  const cwd = folder({ "launcher.mjs": 'console.log("Listening on 3000"); setTimeout(() => {}, 60_000);' });
  const { code, stderr } = await cli([...BUILD, "--timeout", "5"], { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/did not answer on port \d+ in 5 seconds.*\n +Listening on 3000/);
});

test("without a public address, nothing is started", async () => {
  const cwd = app();
  expect(await cli(BUILD.slice(0, 3), { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining("--site") });
  expect(existsSync(join(cwd, "pid"))).toBe(false);
});

test("a robots.txt that the app makes is not hidden by a file", async () => {
  const cwd = app("", { "/": html(), "/robots.txt": "User-agent: *\nDisallow: /cart\n" });
  const { stdout, stderr } = await cli([...BUILD, "--robots"], { cwd });
  expect(stderr).toContain("[robots-no-sitemap]");
  expect(stdout).not.toContain("--robots");
  expect(existsSync(join(cwd, "public/robots.txt"))).toBe(false);
});

test("the site's Crawl-delay does not slow the crawl of our own server", async () => {
  const cwd = app("", { "/": html(), "/robots.txt": "User-agent: *\nCrawl-delay: 100\n" });
  expect(await cli(BUILD, { cwd })).toMatchObject({ code: 0, stderr: expect.not.stringContaining("Crawl-delay") });
});

test("a framework's unlinked route is crawled too, under its escaped address", async () => {
  const cwd = app("", { "/": html(), "/caf%C3%A9%20noir": html({ body: "<p>Coffee.</p>" }) });
  writeFiles(cwd, { "build/client/manifest-1.js": JSON.stringify({ routes: { a: { path: "café noir" } } }) });
  expect(await cli([...BUILD, "--framework", "react-router"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  expect(locsIn(textOf(cwd, "public/sitemap.xml"))).toEqual([`${SITE}/`, `${SITE}/caf%C3%A9%20noir`]);
});

test("an audit starts the server too", async () => {
  const urlset = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${SITE}/gone</loc></url></urlset>`;
  const cwd = app("", { "/": html(), "/sitemap.xml": urlset });
  const { code, stdout } = await cli(["audit", ...BUILD.slice(1, 5)], { cwd });
  expect([code, isRunning(cwd)]).toEqual([1, false]);
  expect(stdout).toContain("page-status");
});
