import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { AddressGuard, privacyOf } from "../../src/http/guard.js";
import { clientFor } from "../support/client.js";
import { serve, serveRoutes } from "../support/server.js";

// A target whose name does not resolve counts as public. Every other address in these tests is the test's own server.
describe("with a public target", () => {
  test.each(["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "intranet.test"])(
    "%s is refused before any request",
    async (host) => {
      const { origin, requests } = await serveRoutes({ "/": "Private" });
      const { get } = clientFor("https://public.test/", { hosts: ["intranet.test"] });
      await expect(get(origin.replace("127.0.0.1", host))).rejects.toMatchObject({ code: "network", kind: "private" });
      expect(requests).toEqual([]);
    },
  );

  test.each(["127.0.0.1", "intranet.test"])("a redirect to %s is refused, even through a proxy", async (host) => {
    const proxy = await serve((_, response) =>
      response.writeHead(302, { location: proxy.origin.replace("127.0.0.1", host) }).end(),
    );
    const { get } = clientFor("http://public.test/", { hosts: ["intranet.test"], env: { HTTP_PROXY: proxy.origin } });
    await expect(get("/")).rejects.toMatchObject({ kind: "private" });
    expect(proxy.requests.map(({ url }) => url)).toEqual(["http://public.test/"]);
  });
});

test("a private target may lead to other private hosts", async () => {
  const { origin } = await serveRoutes({ "/": "Private" });
  const { get } = clientFor(origin.replace("127.0.0.1", "staging.test"), { hosts: ["staging.test", "cdn.test"] });
  for (const url of ["/", origin, origin.replace("127.0.0.1", "cdn.test")])
    expect((await get(url)).text).toBe("Private");
});

// The guard alone, which opens no socket.
describe("look-ups", () => {
  const PUBLIC = "203.0.113.7";

  /** Each look-up takes the next of `answers`. */
  function lookups(...answers) {
    const guard = new AddressGuard("site.test", async () => answers.shift().map((address) => ({ address, family: 4 })));
    return async (host) => (await promisify(guard.lookup)(host, { all: true })).map(({ address }) => address);
  }

  test("a public target that is rebound to loopback is refused", async () => {
    const lookup = lookups([PUBLIC], [PUBLIC], ["127.0.0.1"]);
    expect(await lookup("site.test")).toEqual([PUBLIC]);
    await expect(lookup("site.test")).rejects.toThrow("private");
  });

  test("a private target cannot move to a public server and keep its rights", async () => {
    const lookup = lookups(["10.0.0.1"], [PUBLIC]);
    expect([await lookup("site.test"), await lookup("site.test")]).toEqual([["10.0.0.1"], ["10.0.0.1"]]);
  });

  test("a target with a public and a private address counts as public", async () => {
    const lookup = lookups(["10.0.0.1", PUBLIC], ["10.0.0.1", PUBLIC], ["10.0.0.2"]);
    expect(await lookup("site.test")).toEqual([PUBLIC]);
    await expect(lookup("intranet.test")).rejects.toThrow("private");
  });

  test("a loopback target does not open link-local addresses", async () => {
    await expect(lookups(["127.0.0.1"], ["169.254.1.1"])("other.test")).rejects.toThrow("link-local");
  });

  test.each([
    [
      0,
      "9.255.255.255 11.0.0.0 100.63.255.255 172.15.255.255 172.32.0.0 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107",
    ],
    [
      1,
      "0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 172.31.0.1 192.168.0.1 255.255.255.255 :: ::1 fd12::1 ::ffff:a00:1 64:ff9b::a00:1",
    ],
    [2, "169.254.1.1 fe80::1 ::ffff:169.254.1.1"],
  ])("privacy %i is that of %s", (level, addresses) => {
    expect(addresses.split(" ").filter((address) => privacyOf(address) !== level)).toEqual([]);
  });
});
