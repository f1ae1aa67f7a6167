import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, inject, onTestFinished, vi } from "vitest";
import { locsIn, textOf, writeFiles } from "../support/folder.js";
import { serve } from "../support/server.js";
import { freePort } from "../support/services.js";

export const SITE = "https://e.test";

/** Each framework is installed here once, and serves all of its projects. It is outside the repository and its packages. */
const HOME = process.env.SITEMAPSMITH_FRAMEWORKS ?? join(homedir(), ".cache", "sitemapsmith-ci", "frameworks");
const QUIET = {
  NO_COLOR: "1",
  DO_NOT_TRACK: "1",
  NO_UPDATE_NOTIFIER: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NUXT_TELEMETRY_DISABLED: "1",
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
  npm_config_update_notifier: "false",
  npm_config_audit: "false",
  npm_config_fund: "false",
};
/** What would make a framework think that it is under test or on a host, or npm that it is in our package. */
const FOREIGN =
  /^(?:VITEST|NODE_ENV$|TEST$|MODE$|DEV$|PROD$|SSR$|BASE_URL$|CI$|GITHUB_|npm_(?!config_(?:registry|cache)))/;

function launch(cwd, command, variables = {}) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !FOREIGN.test(name)));
  const PATH = join(cwd, "node_modules", ".bin") + delimiter + process.env.PATH;
  const child = spawn(command, {
    cwd,
    shell: true,
    detached: true,
    env: { ...inherited, ...QUIET, PATH, ...variables },
  });
  const run = { output: "", done: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (bytes) => {
      run.output += bytes;
    });
  }
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await run.done;
  });
  return run;
}

/** Runs a shell command that must end with this exit code, and gives its output. */
async function run(cwd, command, { code = 0, env = {} } = {}) {
  const started = launch(cwd, command, env);
  const ended = await started.done;
  if (process.env.SHOW_OUTPUT) console.log(`$ ${command}\n${started.output}`);
  expect(ended, `${command}\n${started.output}`).toBe(code);
  return started.output;
}

/** Does the work unless it was last done for the same bytes. */
async function unlessDone(cwd, name, file, work) {
  const stamp = join(cwd, "node_modules", `.${name}-stamp`);
  const hash = createHash("sha256").update(readFileSync(file)).digest("hex");
  if (existsSync(stamp) && textOf(stamp) === hash) return;
  await work();
  writeFileSync(stamp, hash);
}

async function install(name) {
  const cwd = join(HOME, name);
  mkdirSync(cwd, { recursive: true });
  for (const entry of readdirSync(cwd)) if (entry !== "node_modules") rmSync(join(cwd, entry), { recursive: true });
  cpSync(fileURLToPath(new URL(`installs/${name}`, import.meta.url)), cwd, { recursive: true });
  const npm = (words) => () => run(cwd, `npm ${words} --ignore-scripts --prefer-offline`);
  await unlessDone(cwd, "framework", join(cwd, "package-lock.json"), npm("ci"));
  await unlessDone(cwd, "tarball", inject("tarball"), npm(`install --no-save "${inject("tarball")}"`));
  return cwd;
}

/** A project with these files and scripts, on the pinned install of that name. Without scripts it has no package.json. */
export async function project(name, scripts, files) {
  const cwd = await install(name);
  const manifest = JSON.parse(textOf(cwd, "package.json"));
  if (scripts) writeFileSync(join(cwd, "package.json"), `${JSON.stringify({ ...manifest, scripts }, null, 2)}\n`);
  else for (const file of ["package.json", "package-lock.json"]) rmSync(join(cwd, file));
  writeFiles(cwd, files);
  return {
    cwd,
    run: (command, options) => run(cwd, command, options),
    write: (more) => writeFiles(cwd, more),

    /** Sets the project up as the README says. A second time must change nothing. */
    async init() {
      const command = `sitemapsmith init --site ${SITE} --write`;
      const output = await run(cwd, command);
      expect(output).not.toContain("by hand");
      expect(await run(cwd, command)).toContain("nothing was changed");
      return output;
    },

    /** Starts the production server, and gives its address. */
    async start(command) {
      const port = await freePort();
      const server = launch(cwd, command, { PORT: String(port), HOST: "127.0.0.1", HOSTNAME: "127.0.0.1" });
      const origin = `http://127.0.0.1:${port}`;
      await vi.waitFor(
        () => fetch(`${origin}/robots.txt`).catch(() => Promise.reject(new Error(server.output))),
        60_000,
      );
      return origin;
    },

    /** Serves a folder at a base path as GitHub Pages does, and gives its address. */
    async host(folder, base = "") {
      const isFile = (path) => statSync(join(cwd, folder, path), { throwIfNoEntry: false })?.isFile();
      const { origin } = await serve(({ url }, response) => {
        const path = url.startsWith(`${base}/`) ? decodeURIComponent(url.slice(base.length)) : "/missing";
        const file = (path.endsWith("/") ? [`${path}index.html`] : [path, `${path}.html`]).find(isFile);
        response.writeHead(file ? 200 : 404).end(file && readFileSync(join(cwd, folder, file)));
      });
      return origin;
    },
  };
}

/** The deployed site lists exactly these paths, each answers without a redirect, and robots.txt names the sitemap. */
export async function expectSitemap(origin, paths, base = "") {
  const get = async (path) => {
    const response = await fetch(origin + path, { redirect: "manual" });
    expect(response.status, path).toBe(200);
    return response.text();
  };
  const sitemap = await get(`${base}/sitemap.xml`);
  expect(sitemap).toMatch(/<\/urlset>\s*$/);
  expect(locsIn(sitemap).sort()).toEqual(paths.map((path) => SITE + base + path).sort());
  for (const path of paths) await get(base + path);
  const robots = await get(`${base}/robots.txt`);
  expect(robots).toContain(`Sitemap: ${SITE}${base}/sitemap.xml`);
  return { sitemap, robots };
}

/** The rules that a build warned of, each with the route that it names. */
export function warningsIn(output) {
  return [...output.matchAll(/(?:The route (\S+) .*)?\[([a-z]+(?:-[a-z]+)+)\](?=$| [A-Z])/gm)].map(([, route, rule]) =>
    route ? `${rule} ${route}` : rule,
  );
}

/** The alternates of one URL, as `language path`. */
export function alternatesOf(sitemap, path) {
  const entry = sitemap.split("<url>").find((each) => each.includes(`<loc>${SITE}${path}</loc>`)) ?? "";
  return [...entry.matchAll(/hreflang="(.*?)" href="(.*?)"/g)]
    .map(([, code, url]) => `${code} ${url.slice(SITE.length)}`)
    .sort();
}
