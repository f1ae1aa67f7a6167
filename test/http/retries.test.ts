import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { HostPace } from "../../src/http/pace.js";
import { retryAfterMs } from "../../src/http/retry.js";
import { clientFor } from "../support/client.js";
import { serve } from "../support/server.js";

vi.mock("node:timers/promises", () => ({
  // On the global timers, which a test can fake.
  setTimeout: (milliseconds, _, { signal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      setTimeout(resolve, milliseconds);
      signal?.addEventListener("abort", () => reject(signal.reason));
    }),
}));

function serveStatuses(statuses, headers = { "retry-after": "0" }) {
  return serve((_, response) => response.writeHead(statuses.shift() ?? 200, headers).end("body"));
}

test.each([408, 429, 500, 502, 503, 504])("one %i does not lose the page", async (status) => {
  const { origin, requests } = await serveStatuses([status]);
  expect(await clientFor(origin).get("/")).toMatchObject({ status: 200, text: "body" });
  expect(requests).toHaveLength(2);
});

test.each([400, 403, 404, 410, 501])("%i is final", async (status) => {
  const { origin } = await serveStatuses([status]);
  expect((await clientFor(origin).get("/")).status).toBe(status);
});

test("after three attempts the last reply is handed back", async () => {
  const { origin } = await serveStatuses([500, 502, 503]);
  expect((await clientFor(origin).get("/")).status).toBe(503);
});

test("Retry-After is waited for", async () => {
  const { origin } = await serveStatuses([503], { "retry-after": "1" });
  const started = performance.now();
  expect((await clientFor(origin).get("/")).status).toBe(200);
  expect(performance.now() - started).toBeGreaterThan(990);
});

test("a long wait is reported", async () => {
  const { origin } = await serveStatuses([429], { "retry-after": "90" });
  const controller = new AbortController();
  const { get } = clientFor(origin, {
    signal: controller.signal,
    onProgress: (progress) => controller.abort(progress),
  });
  await expect(get("/")).rejects.toMatchObject({
    stage: "wait",
    detail: `${origin}, which asked for a pause of 90 seconds`,
  });
});

test("a server that asks for an hour is not asked again", async () => {
  const { origin } = await serveStatuses([429], { "retry-after": "3600" });
  expect(await clientFor(origin).get("/")).toMatchObject({ status: 429, retryAfterMs: 3_600_000 });
});

test("a date in Retry-After is held against the server's clock, and nonsense is ignored", () => {
  expect(retryAfterMs("Sun, 06 Nov 1994 08:49:37 GMT", "Sun, 06 Nov 1994 08:49:30 GMT")).toBe(7000);
  expect(retryAfterMs("Sun, 06 Nov 1994 08:49:37 GMT", undefined)).toBe(0);
  for (const value of ["soon", "-1", ""]) expect(retryAfterMs(value, undefined)).toBeUndefined();
});

test("a body that breaks off is fetched again", async () => {
  const { origin, requests } = await serve((request, response) => {
    response.writeHead(200, { "content-length": 5 });
    if (requests.length === 1) response.write("wh", () => request.socket.destroy());
    else response.end("whole");
  });
  expect((await clientFor(origin).get("/")).text).toBe("whole");
});

test("an abort ends requests in flight and in line with its own reason", async () => {
  const controller = new AbortController();
  const reason = new Error("Stopped");
  const { origin, requests } = await serve(() => controller.abort(reason));
  const { get } = clientFor(origin, { signal: controller.signal, concurrency: 1 });
  const outcomes = await Promise.allSettled([get("/a"), get("/b"), get("/c")]);
  expect(outcomes.map((outcome) => outcome.reason)).toEqual([reason, reason, reason]);
  expect(requests).toHaveLength(1);
});

test("no more requests are in flight than concurrency allows", async () => {
  let [open, most] = [0, 0];
  const { origin } = await serve(async (_, response) => {
    most = Math.max(most, ++open);
    response.write("a");
    await sleep(10);
    open--;
    response.end();
  });
  const { get } = clientFor(origin, { concurrency: 3 });
  await Promise.all(Array.from({ length: 20 }, (_, index) => get(`/${index}`)));
  expect(most).toBeLessThanOrEqual(3);
});

test("a replaced pace hears of every attempt and overload", async () => {
  const calls = [];
  const record = (_, name) => async (value) => calls.push(typeof value === "number" ? `${name} ${value}` : name);
  const { origin } = await serveStatuses([429, 429], { "retry-after": "0.01" });
  await clientFor(origin, { pace: () => new Proxy({}, { get: record }) }).get("/");
  expect(calls.join()).toBe("enter,slowDown,pause 10,leave,enter,pause 10,leave,enter,recover,leave");
});

test.each([{ concurrency: 0 }, { concurrency: 1.5 }, { rate: 0 }, { timeout: 0 }, { timeout: Number.NaN }])(
  "%o is refused",
  (options) => expect(() => clientFor("http://site.test", options)).toThrow(`--${Object.keys(options)} cannot be`),
);

describe("the pace of a host", () => {
  /** The fake time between the starts of requests. `after` runs when each has started. */
  async function gaps(pace, count, after = () => {}) {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const starts = [];
    const requests = Array.from({ length: count }, async () => {
      await pace.enter(new AbortController().signal);
      after(starts.push(performance.now()));
      pace.leave();
    });
    await Promise.all([vi.runAllTimersAsync(), ...requests]);
    return starts.slice(1).map((start, index) => start - starts[index]);
  }

  test("has no delay by default", async () => expect(await gaps(new HostPace(2), 4)).toEqual([0, 0, 0]));

  test("keeps to the rate", async () => expect(await gaps(new HostPace(8, 4), 4)).toEqual([250, 250, 250]));

  test.each([
    [2, 2000],
    [0.1, 250],
  ])("takes the slower of the rate and a Crawl-delay of %d", async (delay, gap) => {
    const pace = new HostPace(8, 4);
    pace.setCrawlDelay(delay);
    expect(await gaps(pace, 3)).toEqual([gap, gap]);
  });

  test("holds back every request during a pause", async () => {
    const pace = new HostPace(1);
    expect(await gaps(pace, 4, (started) => started === 2 && pace.pause(3000))).toEqual([0, 3000, 0]);
  });

  test("slows down while the host is overloaded, and recovers fully", async () => {
    const pace = new HostPace(1);
    const all = await gaps(pace, 60, (started) => (started <= 4 ? pace.slowDown() : pace.recover()));
    expect(all.slice(0, 5)).toEqual([25, 50, 100, 200, 170]);
    expect(all.at(-1)).toBe(0);
  });

  test("counts overloads that arrive together once", async () => {
    const pace = new HostPace(1);
    expect(await gaps(pace, 2, () => Array.from({ length: 8 }, () => pace.slowDown()))).toEqual([25]);
  });
});
