import { text } from "node:stream/consumers";
import { serve } from "./server.js";

// Strict stand-ins for the search engines, on loopback. Each refuses what its service documents as wrong.
// Push `[status, json?, headers?]` onto `replies` to script the next answers, or `null` to let one request through.

export async function fake(answer) {
  const replies = [];
  const server = await serve(async (request, response) => {
    const body = await text(request);
    const [status, json, headers] = replies.shift() ?? (await answer(request, body));
    const type = json === undefined ? {} : { "content-type": "application/json" };
    response.writeHead(status, { "retry-after": "0", ...type, ...headers }).end(JSON.stringify(json));
  });
  return { ...server, replies };
}

export function jsonPost({ method, headers }, body) {
  const right = method === "POST" && headers["content-type"] === "application/json; charset=utf-8";
  return right ? JSON.parse(body) : undefined;
}

/** `{ endpoint, batches, replies, requests }`. `batches` holds the JSON of each request that was accepted. */
export async function fakeIndexNow({ key }) {
  const batches = [];
  const server = await fake((request, body) => {
    const batch = jsonPost(request, body);
    if (request.url !== "/indexnow") return [404];
    if (!batch || !(batch.urlList?.length > 0) || batch.urlList.length > 10_000) return [400];
    if (batch.key !== key) return [403];
    const scope = batch.keyLocation?.replace(/[^/]*$/, "") ?? "";
    const covered = (url) => URL.parse(url)?.hostname === batch.host && url.startsWith(scope);
    if (!batch.urlList.every(covered)) return [422];
    batches.push(batch);
    return [200];
  });
  return { ...server, endpoint: `${server.origin}/indexnow`, batches };
}

/** `{ endpoint, feeds, replies, requests }`, for an account that has verified `site`. */
export async function fakeBing({ key, site }) {
  const feeds = [];
  const server = await fake((request, body) => {
    const url = new URL(request.url, server.origin);
    const feed = jsonPost(request, body);
    if (url.pathname !== "/webmaster/api.svc/json/SubmitFeed") return [404];
    if (url.searchParams.get("apikey") !== key) return [400, { ErrorCode: 3, Message: "InvalidApiKey" }];
    if (String(Object.keys(feed ?? {})) !== "siteUrl,feedUrl")
      return [400, { ErrorCode: 8, Message: "InvalidParameter" }];
    if (feed.siteUrl !== site) return [400, { ErrorCode: 14, Message: "NotAuthorized" }];
    feeds.push(feed);
    return [200, { d: null }];
  });
  return { ...server, endpoint: `${server.origin}/webmaster/api.svc/json`, feeds };
}
