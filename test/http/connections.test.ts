import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect, createServer as createTcpServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { fetchRobots } from "../../src/http/robots.js";
import { selfSigned } from "../support/certificate.js";
import { cli } from "../support/cli.js";
import { clientFor } from "../support/client.js";
import { folder } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

const untrustedServer = () => listen(createTlsServer(selfSigned("site.test"), (_, response) => response.end()));
const ONCE = { retries: 0 };

test("a refused connection is said in plain words, without the secrets in the address", async () => {
  const server = createServer();
  const address = `127.0.0.1:${await listen(server)}`;
  server.close();
  const url = `http://ann:s3cret@${address}/a?apikey=s3cret`;
  await expect(clientFor(url).get(url, ONCE)).rejects.toMatchObject({
    code: "network",
    message: `Could not fetch http://${address}/a?apikey=***: the connection was refused.`,
    hint: expect.stringContaining("server is running"),
  });
});

test("an unknown host is said to be one", async () => {
  await expect(clientFor("http://typo.test/").get("/")).rejects.toThrow("no host of that name was found");
});

test("a server that never answers times out", async () => {
  const { origin } = await serve(() => {});
  await expect(clientFor(origin, { timeout: 0.05 }).get("/", ONCE)).rejects.toMatchObject({ kind: "timeout" });
});

test("a server that speaks something else is told apart", async () => {
  const { origin } = await serve((request) => request.socket.end("220 mail ready\r\n"));
  await expect(clientFor(origin).get("/")).rejects.toThrow("the reply is not valid HTTP");
  await expect(clientFor(origin.replace("http", "https")).get("/")).rejects.toThrow("the TLS handshake failed");
});

test("an untrusted certificate is refused, whatever the environment says", async () => {
  const url = `https://site.test:${await untrustedServer()}/`;
  const { get } = clientFor(url, {
    hosts: ["site.test"],
    env: { NODE_TLS_REJECT_UNAUTHORIZED: "0", NODE_NO_WARNINGS: "1" },
  });
  await expect(get("/")).rejects.toMatchObject({ kind: "tls", hint: expect.stringContaining("NODE_EXTRA_CA_CERTS") });
});

test("a private authority is trusted through NODE_EXTRA_CA_CERTS, for its own host alone", async () => {
  const { key, cert } = selfSigned("localhost");
  const port = await listen(createTlsServer({ key, cert }, (_, response) => response.end("https://e.test/page\n")));
  const env = { NODE_EXTRA_CA_CERTS: `${folder({ "ca.pem": cert })}/ca.pem` };
  const list = (host) => cli(["list", `https://${host}:${port}/sitemap.txt`], { env });
  expect(await list("localhost")).toMatchObject({ code: 0, stdout: "https://e.test/page\n" });
  expect(await list("127.0.0.1")).toMatchObject({ code: 2, stderr: expect.stringContaining("is for another host") });
});

test("an abort ends a connection that is still in its handshake", async () => {
  const server = createTcpServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const controller = new AbortController();
  const { get } = clientFor(`https://127.0.0.1:${server.address().port}/`, { signal: controller.signal, timeout: 600 });
  const outcome = get("/").catch((reason) => reason);
  const [socket] = await once(server, "connection");
  const closed = new Promise((resolve) =>
    socket
      .on("error", () => {})
      .on("close", resolve)
      .resume(),
  );
  controller.abort("Stopped");
  await closed;
  expect(await outcome).toBe("Stopped");
});

test("plain HTTP is forwarded by the proxy, with its password", async () => {
  const proxy = await serve((_, response) => response.end("Proxied"));
  const { get } = clientFor("http://site.test/", { env: { http_proxy: proxy.origin.replace("http://", "ann:pw@") } });
  expect((await get("/a?b")).text).toBe("Proxied");
  expect(proxy.requests).toMatchObject([
    { url: "http://site.test/a?b", headers: { host: "site.test", "proxy-authorization": `Basic ${btoa("ann:pw")}` } },
  ]);
});

test("NO_PROXY goes round the proxy", async () => {
  const proxy = await serve((_, response) => response.end("Proxied"));
  const { origin } = await serveRoutes({ "/": "Direct" });
  const env = { HTTP_PROXY: proxy.origin, NO_PROXY: "other.test, .site.test" };
  const { get } = clientFor(origin.replace("127.0.0.1", "www.site.test"), { hosts: ["www.site.test"], env });
  expect((await get("/")).text).toBe("Direct");
});

test("HTTPS goes through a tunnel, and is still verified", async () => {
  const [port, tunnels] = [await untrustedServer(), []];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  const { get } = clientFor("https://site.test/", { env: { HTTPS_PROXY: `http://127.0.0.1:${await listen(proxy)}` } });
  await expect(get("/")).rejects.toMatchObject({ kind: "tls" });
  expect(tunnels).toEqual(["site.test:443"]);
});

test.each(["http", "https"])("a proxy that wants a password for %s is named", async (scheme) => {
  const proxy = createServer((_, response) => response.writeHead(407).end());
  proxy.on("connect", (_, socket) => socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n"));
  const { get } = clientFor(`${scheme}://site.test/`, {
    env: { HTTP_PROXY: `http://127.0.0.1:${await listen(proxy)}` },
  });
  await expect(get("/")).rejects.toThrow("the proxy answered 407");
});

test("a proxy that is down is not mistaken for the site", async () => {
  const proxy = createServer();
  const env = { HTTP_PROXY: `http://127.0.0.1:${await listen(proxy)}` };
  proxy.close();
  await expect(clientFor("http://site.test/", { env }).get("/", ONCE)).rejects.toMatchObject({
    hint: expect.stringContaining("HTTP_PROXY"),
  });
});

test("a proxy variable that is no address is refused without showing it", () => {
  expect(() => clientFor("http://site.test/", { env: { HTTPS_PROXY: "ftp://ann:s3cret@" } })).toThrow(
    /^HTTPS_PROXY is not the address of a proxy\.$/,
  );
});

async function robotsOf(listener) {
  const { origin } = await serve(listener);
  const { state, robots } = await fetchRobots(clientFor(origin).client, origin);
  return [state, ["/open", "/private"].filter((path) => robots.policyFor("bot").blockedBy(path))];
}

test.each([
  [200, "found", ["/private"]],
  [401, "absent", []],
  [403, "absent", []],
  [404, "absent", []],
  [408, "absent", []],
  [429, "unreachable", ["/open", "/private"]],
  [500, "unreachable", ["/open", "/private"]],
  [501, "unreachable", ["/open", "/private"]],
])("a robots.txt that answers %i is %s", async (status, state, blocked) => {
  const text = "\ufeffUser-agent: *\nDisallow: /private";
  expect(await robotsOf((_, response) => response.writeHead(status, { "retry-after": 0 }).end(text))).toEqual([
    state,
    blocked,
  ]);
});

test("a robots.txt that redirects without end is absent", async () => {
  expect(await robotsOf((_, response) => response.writeHead(301, { location: "/robots.txt" }).end())).toEqual([
    "absent",
    [],
  ]);
});

test("a rule of robots.txt that is cut by the size limit is left out", async () => {
  const start = "User-agent: *\nDisallow: /private\n#".padEnd(500 * 1024 - "\nDisallow: /o".length, "#");
  expect(await robotsOf((_, response) => response.end(`${start}\nDisallow: /other\n`))).toEqual([
    "found",
    ["/private"],
  ]);
});
