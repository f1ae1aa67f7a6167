import { expect, test } from "vitest";
import { html } from "../support/folder.js";
import { serve } from "../support/server.js";
import { buildSource, canonical } from "./site.js";

test("filtered views that outnumber a shop's pages cast no doubt on its address", async () => {
  const body = ["red", "green", "blue"].map((colour) => `<a href="/shop?colour=${colour}">${colour}</a>`).join("");
  const server = await serve((request, response) => {
    const [path] = request.url.split("?");
    response.writeHead(["/", "/shop"].includes(path) ? 200 : 404, { "content-type": "text/html" });
    response.end(html({ head: canonical(path), title: path, body }));
  });
  const { urls, skipped, rules } = await buildSource(server.origin, { site: undefined });
  expect([urls, skipped, rules]).toEqual([2, { "not-canonical": 3 }, []]);
});
