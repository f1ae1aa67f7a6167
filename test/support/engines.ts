import { createVerify, generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { folder } from "./folder.js";
import { serve } from "./server.js";

// Strict stand-ins for the search engines, on loopback. Each refuses what its service documents as wrong.
// Push `[status, json?, headers?]` onto `replies` to script the next answers, or `null` to let one request through.

async function fake(answer) {
  const replies = [];
  const server = await serve(async (request, response) => {
    const body = await text(request);
    const [status, json, headers] = replies.shift() ?? answer(request, body);
    const type = json === undefined ? {} : { "content-type": "application/json" };
    response.writeHead(status, { "retry-after": "0", ...type, ...headers }).end(JSON.stringify(json));
  });
  return { ...server, replies };
}

function jsonPost({ method, headers }, body) {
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

export const GOOGLE_ACCOUNT = "sitemaps@project.iam.gserviceaccount.test";
const SCOPE = "https://www.googleapis.com/auth/webmasters";
/** A person's token, which works only when the request names this project. */
export const GCLOUD_TOKEN = "ya29.gcloud-secret";
export const GCLOUD_PROJECT = "my-project-123";
let googleKeys = null;

function projectError(reason) {
  const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason, domain: "googleapis.com" }];
  return [403, { error: { code: 403, message: "A quota project is needed.", status: "PERMISSION_DENIED", details } }];
}

export function googleError(code, reason, message = reason) {
  return [code, { error: { code, message, errors: [{ domain: "global", reason, message }] } }];
}

/** The claims of a JWT whose RS256 signature is right. */
function verifiedClaims(jwt, publicKey) {
  const [header, claims, signature] = jwt.split(".");
  const decode = (part) => JSON.parse(Buffer.from(part, "base64url"));
  const signed = createVerify("RSA-SHA256").update(`${header}.${claims}`).verify(publicKey, signature, "base64url");
  return signed && decode(header).alg === "RS256" ? decode(claims) : undefined;
}

/**
 * Search Console and its token service. `properties` maps names to permission levels, and `sitemaps` maps an index's
 * URL, or "" for the top, to what a listing gives. `keyFile(changes)` writes a service account's file and gives its path.
 */
export async function fakeGoogle({ properties, sitemaps = {} }) {
  googleKeys ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
  const tokens = { [SCOPE]: "ya29.write-secret", [`${SCOPE}.readonly`]: "ya29.read-secret" };
  const submitted = [];

  function grantToken({ method, headers }, body) {
    const form = new URLSearchParams(body);
    const isForm = method === "POST" && headers["content-type"] === "application/x-www-form-urlencoded";
    if (!isForm || form.get("grant_type") !== "urn:ietf:params:oauth:grant-type:jwt-bearer")
      return [400, { error: "unsupported_grant_type" }];
    const claims = verifiedClaims(form.get("assertion"), googleKeys.publicKey);
    if (!claims) return [400, { error: "invalid_grant", error_description: "Invalid JWT Signature." }];
    const timely =
      Math.abs(claims.iat - Date.now() / 1000) < 300 && claims.exp > claims.iat && claims.exp <= claims.iat + 3600;
    if (!timely || claims.iss !== GOOGLE_ACCOUNT || claims.aud !== `${server.origin}/token` || !tokens[claims.scope])
      return [400, { error: "invalid_grant", error_description: "Invalid JWT." }];
    return [200, { access_token: tokens[claims.scope], token_type: "Bearer", expires_in: 3599 }];
  }

  function callApi({ method, url, headers }, body) {
    let token = headers.authorization?.replace(/^Bearer /, "");
    if (token === GCLOUD_TOKEN) {
      const project = headers["x-goog-user-project"];
      if (project !== GCLOUD_PROJECT) return projectError(project ? "USER_PROJECT_DENIED" : "SERVICE_DISABLED");
      token = tokens[SCOPE];
    }
    if (!Object.values(tokens).includes(token)) return googleError(401, "authError", "Invalid Credentials");
    const siteEntry = Object.entries(properties).map(([siteUrl, permissionLevel]) => ({ siteUrl, permissionLevel }));
    if (method === "GET" && url === "/webmasters/v3/sites") return [200, siteEntry.length > 0 ? { siteEntry } : {}];
    // Each name is one segment, so a raw colon, slash or question mark in it matches nothing.
    const match = /^\/webmasters\/v3\/sites\/([^/:?]+)\/sitemaps(?:\/([^/:?]+)|\?sitemapIndex=([^/:?&]+))?$/.exec(url);
    if (!match) return [404];
    const [property, sitemap, index] = match.slice(1).map((part) => decodeURIComponent(part ?? ""));
    const levels = ["siteOwner", "siteFullUser", ...(method === "GET" ? ["siteRestrictedUser"] : [])];
    if (!levels.includes(properties[property]))
      return googleError(403, "forbidden", `User does not have sufficient permission for site '${property}'.`);
    if (method === "GET") return [200, sitemaps[index] ? { sitemap: sitemaps[index] } : {}];
    if (token !== tokens[SCOPE]) return googleError(403, "insufficientPermissions");
    if (method !== "PUT" || body !== "" || !URL.canParse(sitemap)) return googleError(400, "invalidParameter");
    if (headers["content-length"] !== "0") return [411];
    submitted.push({ property, sitemap });
    return [204];
  }

  const server = await fake((request, body) => (request.url === "/token" ? grantToken : callApi)(request, body));
  function keyFile(changes = {}) {
    const account = {
      type: "service_account",
      client_email: GOOGLE_ACCOUNT,
      private_key: googleKeys.privateKey.export({ type: "pkcs8", format: "pem" }),
      token_uri: `${server.origin}/token`,
    };
    return join(folder({ "key.json": JSON.stringify({ ...account, ...changes }) }), "key.json");
  }
  return { ...server, endpoint: server.origin, token: tokens[SCOPE], submitted, keyFile };
}
