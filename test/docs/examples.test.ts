import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { transformSync } from "esbuild";
import { build, toXml } from "sitemapsmith";
import { expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { cli } from "../support/cli.js";
import { filesIn, folder, textOf, writeFiles } from "../support/folder.js";
import { serve } from "../support/server.js";
import { blocksOf } from "./pages.js";

const ADDRESSES = /https:\/\/example\.com|http:\/\/localhost:3000/g;
/** These need a server, a browser or a secret, or never end. They are only parsed, or only type-checked. */
const NOT_RUNNABLE =
  /\b(submit|serve|worker)\b|--(watch|google|render|queue|query|external-media)|s3:|\w\.example\.com|\.listen\(|\$/;

/** A project like the reader's: the example site built and served on loopback, and the lists that the docs name. */
async function sampleProject() {
  const cwd = folder();
  const { origin } = await serve((request, response) => {
    // Another system's, so it is not in the folder.
    if (request.url === "/blog/wp-sitemap.xml") return response.end(toXml(["/blog/from-wordpress/"], { site: origin }));
    const path = request.url.slice(1).replace(/(^|\/)$/, "$1index.html");
    if (!filesIn(join(cwd, "dist")).includes(path)) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": path.endsWith(".html") ? "text/html" : "text/plain" })
      .end(textOf(cwd, "dist", path));
  });
  const localised = (text) => text.replace(ADDRESSES, origin);
  for (const path of filesIn("examples/site"))
    writeFiles(cwd, { [`dist/${path}`]: localised(textOf("examples/site", path)) });
  const list = `${origin}/about.html\n`;
  writeFiles(cwd, {
    "urls.txt": list,
    "old-urls.txt": list,
    "old-dist/about.html": localised(textOf("examples/site/about.html")),
    "extra-urls.txt": list,
    "products.csv": `url,lastmod\n${origin}/shop/bowl,2024-03-01\n`,
    "shop.csv": `url,lang,group\n${origin}/shoes,en,42\nhttps://example.de/schuhe,de,42\n`,
    "dist-de/index.html": "<!doctype html><html lang=de><title>Start</title><p>Willkommen.</p>",
    "access.log": '192.0.2.1 - - [01/Mar/2024:10:00:00 +0000] "GET /blog/a HTTP/1.1" 200 512 "-" "Googlebot/2.1"\n',
  });
  await writeXlsx([["url"], [`${origin}/blog/a`]], { sheet: "Blog" }).toFile(join(cwd, "pages.xlsx"));
  await build({ site: origin, sources: [join(cwd, "dist")], state: false });
  for (const name of ["sitemap.xml", "old/sitemap.xml"]) writeFiles(cwd, { [name]: textOf(cwd, "dist/sitemap.xml") });
  // A request for any other host ends here, and fails the test.
  const { origin: proxy } = await serve((_, response) => response.writeHead(502).end());
  return { cwd, localised, env: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: "127.0.0.1" } };
}

const commandsOf = (code) => code.match(/(?<=^(?:npx )?sitemapsmith )(?:"[^"]*"|'[^']*'|[^#|>\n])*/gm) ?? [];
const wordsOf = (command) =>
  [...command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);

test.for(blocksOf("sh").filter(({ code }) => commandsOf(code).length > 0))(
  "the commands of $path work (%#)",
  async ({ code }) => {
    const { cwd, localised, env } = await sampleProject();
    for (const command of commandsOf(code)) {
      const words = wordsOf(localised(command));
      if (NOT_RUNNABLE.test(command)) {
        // The config is loaded right after the flags have been accepted.
        expect((await cli([...words, "--config", "none.json"], { cwd, env })).stderr, command).toMatch(
          /^error: Cannot load none\.json/,
        );
      } else {
        const { code: exitCode, stderr } = await cli(words, { cwd, env });
        expect(/^(check|audit|diff)/.test(command) ? [0, 1] : [0], `${command}\n${stderr}`).toContain(exitCode);
      }
    }
  },
);

const run = (args, options) =>
  promisify(execFile)(process.execPath, args, options).then(
    () => "",
    (error) => error.stdout + error.stderr,
  );

/** Makes this package and the ones that examples import resolvable from a folder. */
function linkPackages(cwd) {
  mkdirSync(join(cwd, "node_modules/@types"), { recursive: true });
  symlinkSync(resolve("."), join(cwd, "node_modules/sitemapsmith"), "junction");
  for (const name of ["@types/node", "@types/express", "@hono", "astro", "express", "hono", "vite"]) {
    symlinkSync(resolve("node_modules", name), join(cwd, "node_modules", name), "junction");
  }
}

test("the code examples pass the type checker", async () => {
  const examples = blocksOf("ts").map(({ path, code }, index) => [`${path}-${index}.mts`, code]);
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "nodenext", types: ["node"] };
  const cwd = folder({ ...Object.fromEntries(examples), "tsconfig.json": JSON.stringify({ compilerOptions }) });
  linkPackages(cwd);
  expect(await run([resolve("node_modules/typescript/bin/tsc")], { cwd })).toBe("");
});

test.for(blocksOf("ts").filter(({ code }) => !NOT_RUNNABLE.test(code.replaceAll("${", ""))))(
  "the code of $path runs (%#)",
  async ({ code }) => {
    const { cwd, localised, env } = await sampleProject();
    linkPackages(cwd);
    writeFiles(cwd, { "example.mjs": transformSync(localised(code), { loader: "ts" }).code });
    const isConfig = /defineConfig.*from "sitemapsmith"/.test(code);
    if (isConfig) expect(await cli(["build", "--config", "example.mjs"], { cwd, env })).toMatchObject({ code: 0 });
    else
      expect(await run(["example.mjs"], { cwd, env: { ...env, ASTRO_TELEMETRY_DISABLED: "1" }, timeout: 30_000 })).toBe(
        "",
      );
  },
);
