import { execFileSync } from "node:child_process";
import { tmpdir } from "node:os";
import { build } from "sitemapsmith";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { cli, startCli } from "../support/cli.js";
import { crawl, enterFolder, generated, page, reply, timesAsked, treePage } from "../support/crawl.js";
import { textOf } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";
import { findProgram, freePort, listening, startPostgres, startProcess } from "../support/services.js";
import { singlePageApp } from "../support/single-page-app.js";
import { trapSite } from "../support/trap-site.js";

async function startRedis(at) {
  const [port, password] = [at ?? (await freePort()), "redis-test-secret"];
  const args = [
    "--bind",
    "127.0.0.1",
    "--port",
    `${port}`,
    "--requirepass",
    password,
    "--save",
    "",
    "--rdbcompression",
    "no",
  ];
  const { stop } = await startProcess(findProgram("redis-server"), args, {
    cwd: tmpdir(),
    ready: () => listening(port),
  });
  const client = ["-p", `${port}`, "-a", password, "--no-auth-warning", "--rdb", "-"];
  const dump = () => execFileSync(findProgram("redis-cli", "redis-tools"), client, { stdio: "pipe" }).toString();
  return { url: `redis://:${password}@127.0.0.1:${port}`, port, password, stop, dump };
}

async function startPostgresQueue() {
  const server = await startPostgres();
  const dump = () =>
    execFileSync(findProgram("pg_dump", "postgresql"), ["-a", server.url], { maxBuffer: 2 ** 28 }).toString();
  return { ...server, dump };
}

const soon = (check) => vi.waitFor(check, { timeout: 40_000, interval: 25 });
const SITE = { site: "https://e.test", state: false };

beforeEach(() => void enterFolder());

describe.each([
  ["Redis", startRedis],
  ["PostgreSQL", startPostgresQueue],
])("a crawl through %s", { timeout: 180_000 }, (_, startServer) => {
  let queue = { url: "" };
  beforeAll(async () => {
    queue = await startServer();
  });
  afterAll(() => queue.stop());

  async function startWorker(...flags) {
    const worker = startCli(["worker", "--queue", queue.url, "--concurrency", "4", ...flags]);
    await soon(() => expect(worker.output.stderr).toContain("Taking crawl jobs"));
    return worker;
  }
  const twoWorkers = (...flags) => Promise.all([startWorker(...flags), startWorker(...flags)]);
  const shared = (origin, options = {}) => crawl(origin, { ...SITE, crawl: { queue: queue.url, ...options } });
  const alone = (origin, options = {}) => crawl(origin, { ...SITE, out: "alone", crawl: options });

  it("equals a crawl in one process byte for byte, and both workers take part", async () => {
    const workers = await twoWorkers();
    const { xml, reasons, findings } = await alone((await serve(trapSite())).origin);
    expect(await shared((await serve(trapSite())).origin)).toMatchObject({ xml, reasons, findings });
    for (const { child, done } of workers) {
      child.kill("SIGTERM");
      const { code, stderr } = await done;
      expect(code).toBe(0);
      expect(stderr).toMatch(/Stopped after \d{2,} pages/);
      expect(stderr).not.toContain(queue.password);
    }
  });

  it("renders in the workers", async () => {
    await twoWorkers();
    const { origin } = await serve(singlePageApp());
    const { xml, urls } = await shared(origin, { render: true });
    expect({ xml, urls }).toEqual({ xml: (await alone(origin, { render: true })).xml, urls: 5 });
  });

  it("verifies a list", async () => {
    const worker = await startWorker();
    const { origin } = await serveRoutes({ "/a": page("A") });
    const options = { site: origin, sources: [["/a", "/b"]], verify: true, crawl: { queue: queue.url } };
    expect(await build(options)).toMatchObject({ urls: 1, skipped: { status: 1 } });
    expect(worker.output.stderr).toContain(`Joined a crawl of ${origin}`);
  });

  it("holds Crawl-delay, Retry-After and --concurrency across the workers", async () => {
    await twoWorkers();
    const times = [];
    const paced = await serve(
      generated((url) => {
        if (url.pathname.startsWith("/p/")) times.push(performance.now());
        return url.pathname === "/robots.txt" ? "User-agent: *\nCrawl-delay: 0.1" : treePage(31, url);
      }),
    );
    await shared(paced.origin);
    // Two workers that each kept the delay for themselves would take half as long.
    expect(times.at(-1) - times[0]).toBeGreaterThan(29 * 100 * 0.85);

    let [open, most, busySince, askedWhileBusy] = [0, 0, 0, 0];
    const busy = await serve((request, response) => {
      most = Math.max(most, ++open);
      if (busySince > 0 && performance.now() - busySince < 2000) askedWhileBusy++;
      const overloaded = request.url === "/p/8" && busySince === 0;
      if (overloaded) busySince = performance.now();
      setTimeout(() => {
        open--;
        (overloaded ? reply(429, { "retry-after": "2" }) : generated((url) => treePage(60, url)))(request, response);
      }, 50);
    });
    expect((await shared(busy.origin, { concurrency: 3 })).urls).toBe(60);
    expect(most).toBeLessThanOrEqual(3);
    expect(askedWhileBusy).toBeLessThan(15);
  });

  it("does a killed worker's pages again", async () => {
    const victim = await startWorker();
    const server = await serve(
      generated((url) =>
        url.pathname === "/p/20" && !victim.child.killed ? () => victim.child.kill("SIGKILL") : treePage(80, url),
      ),
    );
    const crawling = shared(server.origin);
    await victim.done;
    await startWorker();
    const { xml, findings } = await crawling;
    expect(timesAsked(server, "/p/20")).toBe(2);
    expect({ xml, findings }).toEqual({ xml: (await alone(server.origin)).xml, findings: [] });
  });

  it("resumes after its coordinator is killed", async () => {
    await twoWorkers();
    const server = await serve(
      generated((url) => {
        if (url.pathname === "/p/100") killed.child.kill("SIGKILL");
        return treePage(150, url);
      }),
    );
    const args = ["build", server.origin, "--site", SITE.site, "--no-state", "--queue", queue.url];
    const killed = startCli(args, { cwd: process.cwd() });
    expect((await killed.done).signal).toBe("SIGKILL");
    expect((await cli([...args, "--resume"], { cwd: process.cwd() })).code).toBe(0);
    for (let number = 1; number <= 19; number++) expect(timesAsked(server, `/p/${number}`)).toBe(1);
    expect(textOf("sitemap.xml")).toBe((await alone(server.origin)).xml);
  });

  it("says that no worker is attached, and goes on once there is one", async () => {
    const { origin } = await serveRoutes({ "/": page("Home") });
    const waiting = startCli(["build", origin, "--queue", queue.url]);
    await soon(() => expect(waiting.output.stderr).toContain("Waiting for a worker"));
    await startWorker();
    const { code, stderr } = await waiting.done;
    expect(code).toBe(0);
    expect(stderr).not.toContain(queue.password);
  });

  it("gives up when no worker comes", async () => {
    const { origin } = await serveRoutes({ "/": page("Home") });
    await expect(shared(origin, { timeout: 0.5 })).rejects.toThrow("it has had no worker for 5 seconds");
  });

  it("keeps header values out of the queue: each worker has its own, for one site", async () => {
    let stored = "";
    const server = await serve(
      generated(({ pathname }) => {
        if (pathname === "/a") stored = queue.dump();
        return { "/": page("Home", ["/a"]), "/a": page("A") }[pathname];
      }),
    );
    const header = "X-Token: s3cret-value";
    const stranger = await startWorker("--site", "https://other.test", "--header", header);
    await expect(shared(server.origin, { header: [header] })).rejects.toThrow('It lacks the header "x-token"');
    stranger.child.kill("SIGTERM");
    await stranger.done;

    await startWorker("--site", server.origin, "--header", header);
    expect((await shared(server.origin, { header: [header] })).urls).toBe(2);
    expect(server.requests.find(({ url }) => url === "/a").headers["x-token"]).toBe("s3cret-value");
    expect(stored).toContain("x-token");
    expect(stored).not.toContain("s3cret-value");
  });

  it("names a wrong password and a server that is not there, without showing the password", async () => {
    const wrong = queue.url.replace(queue.password, "wrong-secret");
    const away = queue.url.replace(/:\d+(?=\/|$)/, `:${await freePort()}`);
    for (const [url, cause] of [
      [wrong, /password/i],
      [away, /nothing is listening/],
    ]) {
      const { code, stderr } = await cli(["worker", "--queue", url]);
      expect(code).toBe(2);
      expect(stderr).toMatch(cause);
      expect(stderr).not.toContain("-secret");
    }
  });
});

it("goes on when Redis restarts and has lost every job", { timeout: 180_000 }, async () => {
  let redis = await startRedis();
  onTestFinished(() => redis.stop());
  const server = await serve(generated((url) => treePage(300, url)));
  const worker = startCli(["worker", "--queue", redis.url]);
  const crawling = crawl(server.origin, { crawl: { queue: redis.url, rate: 100 } });
  await soon(() => expect(server.requests.length).toBeGreaterThan(30));
  await redis.stop();
  await soon(() => expect(worker.output.stderr).toContain("The worker keeps trying"));
  redis = await startRedis(redis.port);
  expect(await crawling).toMatchObject({ urls: 300, findings: [] });
});
