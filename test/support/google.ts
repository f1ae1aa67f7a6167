import { createVerify, generateKeyPairSync } from "node:crypto";
import { join } from "node:path";
import { fake, jsonPost } from "./engines.js";
import { folder } from "./folder.js";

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

/** The newer form of an error, which URL Inspection uses. */
export function rpcError(code, status, message = status) {
  return [code, { error: { code, message, status } }];
}

function noPermission(property) {
  return googleError(403, "forbidden", `User does not have sufficient permission for site '${property}'.`);
}

const UNKNOWN_TO_GOOGLE = {
  verdict: "NEUTRAL",
  coverageState: "URL is unknown to Google",
  robotsTxtState: "ROBOTS_TXT_STATE_UNSPECIFIED",
  indexingState: "INDEXING_STATE_UNSPECIFIED",
  pageFetchState: "PAGE_FETCH_STATE_UNSPECIFIED",
};

/** The `indexStatusResult` of a page that Google has fetched. */
export function crawled(verdict, coverageState, more = {}) {
  const states = { robotsTxtState: "ALLOWED", indexingState: "INDEXING_ALLOWED", pageFetchState: "SUCCESSFUL" };
  return { verdict, coverageState, ...states, crawledAs: "MOBILE", lastCrawlTime: "2026-02-20T04:05:06Z", ...more };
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
 * `traffic` holds `[url, clicks, impressions]`, and `index` maps URLs to their `indexStatusResult`, or to a function
 * that gives a reply. `inspected` notes each inspection, up to `quota`, and `exchanges` every call of the API.
 */
export async function fakeGoogle({ properties, sitemaps = {}, traffic = [], index = {}, quota = 2000 }) {
  googleKeys ??= generateKeyPairSync("rsa", { modulusLength: 2048 });
  const tokens = { [SCOPE]: "ya29.write-secret", [`${SCOPE}.readonly`]: "ya29.read-secret" };
  const submitted = [];
  const inspected = [];
  const exchanges = [];
  const mayRead = (property) => ["siteOwner", "siteFullUser", "siteRestrictedUser"].includes(properties[property]);

  function queryTraffic(property, query) {
    if (!mayRead(property)) return noPermission(property);
    const { startDate, endDate, dimensions, rowLimit = 1000, startRow = 0 } = query ?? {};
    const isRange = [startDate, endDate].every((day) => /^\d{4}-\d\d-\d\d$/.test(day)) && startDate <= endDate;
    if (!isRange || String(dimensions) !== "page" || rowLimit < 1 || rowLimit > 25_000 || startRow < 0)
      return googleError(400, "invalidParameter");
    const rows = traffic.slice(startRow, startRow + rowLimit).map(([url, clicks, impressions]) => ({
      keys: [url],
      clicks,
      impressions,
      ctr: clicks / impressions,
      position: 7.5,
    }));
    return [200, { ...(rows.length > 0 && { rows }), responseAggregationType: "byPage" }];
  }

  function inspect({ inspectionUrl: url, siteUrl } = {}) {
    if (!URL.canParse(url) || !siteUrl)
      return rpcError(400, "INVALID_ARGUMENT", "Request contains an invalid argument.");
    const domain = /^sc-domain:(.*)/.exec(siteUrl)?.[1];
    const covers = domain ? `.${new URL(url).hostname}`.endsWith(`.${domain}`) : url.startsWith(siteUrl);
    if (!mayRead(siteUrl) || !covers)
      return rpcError(403, "PERMISSION_DENIED", "The URL is not part of this property.");
    const inLastMinute = inspected.filter(({ at }) => at > performance.now() - 60_000).length;
    if (inspected.length >= google.quota || inLastMinute >= 600)
      return rpcError(429, "RESOURCE_EXHAUSTED", `Quota exceeded for ${siteUrl}.`);
    inspected.push({ url, at: performance.now() });
    const status = index[url] ?? UNKNOWN_TO_GOOGLE;
    return typeof status === "function" ? status() : [200, { inspectionResult: { indexStatusResult: status } }];
  }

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

  function callApi(request, body) {
    const { method, url, headers } = request;
    let token = headers.authorization?.replace(/^Bearer /, "");
    if (token === GCLOUD_TOKEN) {
      const project = headers["x-goog-user-project"];
      if (project !== GCLOUD_PROJECT) return projectError(project ? "USER_PROJECT_DENIED" : "SERVICE_DISABLED");
      token = tokens[SCOPE];
    }
    if (!Object.values(tokens).includes(token)) return googleError(401, "authError", "Invalid Credentials");
    const siteEntry = Object.entries(properties).map(([siteUrl, permissionLevel]) => ({ siteUrl, permissionLevel }));
    if (method === "GET" && url === "/webmasters/v3/sites") return [200, siteEntry.length > 0 ? { siteEntry } : {}];
    if (method === "POST" && url === "/v1/urlInspection/index:inspect") return inspect(jsonPost(request, body));
    // Each name is one segment, so a raw colon, slash or question mark in it matches nothing.
    const queried = /^\/webmasters\/v3\/sites\/([^/:?]+)\/searchAnalytics\/query$/.exec(url)?.[1];
    if (queried) return queryTraffic(decodeURIComponent(queried), jsonPost(request, body));
    const match = /^\/webmasters\/v3\/sites\/([^/:?]+)\/sitemaps(?:\/([^/:?]+)|\?sitemapIndex=([^/:?&]+))?$/.exec(url);
    if (!match) return [404];
    const [property, sitemap, parent] = match.slice(1).map((part) => decodeURIComponent(part ?? ""));
    const levels = ["siteOwner", "siteFullUser", ...(method === "GET" ? ["siteRestrictedUser"] : [])];
    if (!levels.includes(properties[property])) return noPermission(property);
    if (method === "GET") return [200, sitemaps[parent] ? { sitemap: sitemaps[parent] } : {}];
    if (token !== tokens[SCOPE]) return googleError(403, "insufficientPermissions");
    if (method !== "PUT" || body !== "" || !URL.canParse(sitemap)) return googleError(400, "invalidParameter");
    if (headers["content-length"] !== "0") return [411];
    submitted.push({ property, sitemap });
    return [204];
  }

  const server = await fake(async (request, body) => {
    if (request.url === "/token") return grantToken(request, body);
    const [status, reply] = await callApi(request, body);
    const scope = Object.keys(tokens).find((name) => request.headers.authorization === `Bearer ${tokens[name]}`);
    exchanges.push({ method: request.method, url: request.url, body, scope, status, reply });
    return [status, reply];
  });
  function keyFile(changes = {}) {
    const account = {
      type: "service_account",
      client_email: GOOGLE_ACCOUNT,
      private_key: googleKeys.privateKey.export({ type: "pkcs8", format: "pem" }),
      token_uri: `${server.origin}/token`,
    };
    return join(folder({ "key.json": JSON.stringify({ ...account, ...changes }) }), "key.json");
  }
  const google = { ...server, endpoint: server.origin, token: tokens[SCOPE], keyFile, quota };
  return Object.assign(google, { submitted, inspected, exchanges });
}
