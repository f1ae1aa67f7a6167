import { expect, test } from "vitest";
import { project, SITE } from "../support/build.js";
import { factsOf } from "../support/facts.js";
import { folder, html } from "../support/folder.js";

const video = { thumbnailLoc: "/t.png", title: "T", description: "D", contentLoc: "/v.mp4" };
const link = (hreflang, href) => ({ hreflang, href });

test.each([
  [{ loc: "mailto:me@e.test" }, ["loc-invalid", "loc", "mailto:me@e.test"]],
  [{ loc: "https://other.test/" }, ["loc-out-of-scope", "loc", "https://other.test/"]],
  [{ loc: undefined }, ["loc-missing", "loc"]],
  [{ lastmod: "soon" }, ["lastmod-invalid", "lastmod", "soon"]],
  [{ lastmod: "2999-01-01" }, ["lastmod-future", "lastmod", "2999-01-01"]],
  [{ priority: 7 }, ["priority-invalid", "priority", "7"]],
  [{ lang: "english" }, ["hreflang-code", "lang", "english"]],
  [{ images: [{ src: 1 }] }, ["image-invalid", "images", '{"src":1}']],
  [{ videos: [{ ...video, duration: -1 }] }, ["video-invalid", "duration", "-1"]],
  [{ videos: [{ ...video, title: "" }] }, ["video-invalid", "title"]],
  [{ news: { title: "T", publication: { name: "N", language: "en" } } }, ["news-invalid", "publicationDate"]],
  [{ alternates: [link("en", "/a"), link("it", "/draft")] }, ["hreflang-return", "hreflang", "it", `${SITE}/draft`]],
])("a build gives the facts of the entry %j", async (fields, facts) => {
  const result = await project().build([["/", "/draft", { loc: "/a", ...fields }]], { exclude: ["draft"] });
  expect(factsOf(result)).toEqual([facts]);
});

test.each([
  ['<link rel="canonical" href="mailto:me">', {}, ["canonical-ignored", "canonical", "mailto:me"]],
  ['<meta property="article:modified_time" content="soon">', {}, ["lastmod-invalid", "lastmod", "soon"]],
  ["", { content: "#post" }, ["content-unmatched", "content", "#post"]],
  ['<video src="/v.mp4"></video>', { videos: true }, ["video-invalid", "thumbnailLoc", undefined, `${SITE}/v.mp4`]],
])("a build gives the facts of a page with %s %j", async (head, options, facts) => {
  expect(factsOf(await project().build([folder({ "index.html": html({ head }) })], options))).toEqual([facts]);
});
