import { expect, test } from "vitest";
import { clientFor } from "../support/client.js";
import { serve, serveRoutes } from "../support/server.js";

const to =
  (location, status = 301) =>
  (_, response) =>
    response.writeHead(status, { location }).end("Moved");

test("each hop of a followed redirect is recorded", async () => {
  const { origin } = await serveRoutes({ "/a": to("b/c#top"), "/b/c": to("../d?x=1", 307), "/d?x=1": "Here" });
  expect(await clientFor(origin).get("/a")).toMatchObject({
    url: `${origin}/d?x=1`,
    text: "Here",
    redirects: [
      { url: `${origin}/a`, status: 301 },
      { url: `${origin}/b/c`, status: 307 },
    ],
  });
});

test("a redirect can be handed back, and that of a POST always is", async () => {
  const { origin, requests } = await serveRoutes({ "/a": to("/b") });
  const { get } = clientFor(origin);
  for (const request of [{ follow: false }, { method: "POST", body: "secret" }])
    expect(await get("/a", request)).toMatchObject({ status: 301, isRedirect: true, location: `${origin}/b` });
  expect(requests).toHaveLength(2);
});

test("raw UTF-8 and spaces in Location are escaped", async () => {
  const { origin } = await serveRoutes({
    "/a": to(Buffer.from("/grün tee").toString("latin1")),
    "/gr%C3%BCn%20tee": "Tee",
  });
  expect((await clientFor(origin).get("/a")).text).toBe("Tee");
});

test("a loop is named at its first repeat", async () => {
  const { origin, requests } = await serveRoutes({ "/a": to("/b"), "/b": to("/a") });
  await expect(clientFor(origin).get("/a")).rejects.toThrow(`it redirects in a loop, back to ${origin}/a.`);
  expect(requests).toHaveLength(2);
});

test("ten redirects are followed, and eleven are not", async () => {
  const { origin } = await serve((request, response) =>
    request.url === "/0" ? response.end("End") : to(`/${request.url.slice(1) - 1}`)(request, response),
  );
  const { get } = clientFor(origin, { concurrency: 1 });
  expect((await get("/10")).text).toBe("End");
  await expect(get("/11")).rejects.toThrow("it redirects more than 10 times");
});

test("a redirect cannot lead to a local file", async () => {
  const { origin } = await serveRoutes({ "/a": to(import.meta.url) });
  await expect(clientFor(origin).get("/a")).rejects.toThrow("something that is not an http(s) address");
});

test("headers and credentials go to the target's origin alone, also across redirects", async () => {
  const routes = { "/back": "Home" };
  const home = await serveRoutes(routes);
  const other = await serveRoutes({ "/away": to(`${home.origin}/back`) });
  routes["/"] = to(`${other.origin}/away`);
  const header = ["Cookie: a=1", "cookie:b=2", "X-Preview: grün"];
  const { get } = clientFor(home.origin.replace("//", "//ann:p%40ss@"), { header });
  expect((await get("/", { headers: { "x-token": "secret" } })).text).toBe("Home");
  const own = {
    cookie: "a=1; b=2",
    "x-preview": "grÃ¼n",
    authorization: `Basic ${btoa("ann:p@ss")}`,
    "x-token": "secret",
  };
  expect(home.requests.map((request) => request.headers)).toMatchObject([own, own]);
  expect(Object.keys(other.requests[0].headers).filter((name) => name in own)).toEqual([]);
});

test("the user agent names the tool, unless another is given", async () => {
  const { origin, requests } = await serveRoutes({});
  await clientFor(origin).get("/");
  await clientFor(origin, { userAgent: "mine/2" }).get("/");
  expect(requests.map(({ headers }) => headers["user-agent"]).join()).toMatch(/^sitemapsmith\/\d+\.\d+\.\d+,mine\/2$/);
});

test.each(["Bearer s3cret", "Bad name: s3cret", "Cookie: s3cret\r\nX-Other: 1", "Content-Length: s3cret"])(
  "the header %j is refused without showing it",
  (line) =>
    expect(() => clientFor("http://site.test", { header: [line] })).toThrow(
      expect.objectContaining({ code: "usage", message: expect.not.stringContaining("s3cret") }),
    ),
);
