import { SitemapError } from "../base/error.js";
import { type ClientOptions, withClient } from "../http/client.js";
import { originOf } from "../protocol/url.js";
import { callService, type Explanation, JSON_HEADERS, type Reply, rejection, textAt, valueAt } from "./service.js";

const BING_ENDPOINT = "https://ssl.bing.com/webmaster/api.svc/json";
const WHERE_KEYS_ARE = "Settings > API access in Bing Webmaster Tools";

/** Bing reports throttling and its own faults as a 400 with one of these codes. */
const TRANSIENT_CODES = [1, 2, 4, 5];
const UNKNOWN_SITE_CODES = [11, 14];
const ALREADY_EXISTS = 12;

export function bingApiKey(): string {
  const key = process.env.BING_API_KEY?.trim();
  if (key) return key;
  throw new SitemapError("usage", "Bing needs a key, and BING_API_KEY is not set.", {
    hint: `Make one under ${WHERE_KEYS_ARE}.`,
  });
}

/** The `ApiErrorCode` values of Bing's reference. */
function explanations(site: string): Record<number, Explanation> {
  const later = "Submit again later.";
  const verify = `Add and verify ${site} in Bing Webmaster Tools, under the account that owns BING_API_KEY.`;
  const addresses = "Check --site, and that the sitemap lies on that site.";
  return {
    1: ["Bing has a fault of its own", later],
    2: ["Bing failed without saying why", later],
    3: ["Bing does not know the key in BING_API_KEY", `Copy the key again from ${WHERE_KEYS_ARE}.`],
    4: ["Bing is throttling this account", later],
    5: ["Bing is throttling requests for this host", later],
    6: ["Bing has blocked this account", "Ask Bing Webmaster Tools support why."],
    7: ["Bing does not accept the address of the site or of its sitemap", addresses],
    8: ["Bing does not accept a parameter of the request", addresses],
    9: ["The Bing account has too many sites", "Remove some in Bing Webmaster Tools."],
    10: ["Bing does not know the account of this key", `Sign in, and make a new key under ${WHERE_KEYS_ARE}.`],
    11: [`Bing did not find ${site} in this account`, verify],
    13: ["Bing does not allow this account to submit the sitemap", "Ask the site's owner for the Read/Write role."],
    14: [`The Bing account has no access to ${site}`, verify],
    15: ["Bing cannot take the sitemap in the site's present state", verify],
    16: ["Bing has retired this call", "Update sitemapsmith, or submit the sitemap in Bing Webmaster Tools."],
  };
}

function codeOf(reply: Reply): number {
  return Number(valueAt(reply.json, "ErrorCode") ?? 0);
}

/** Tells Bing the sitemap's address. The key travels in the URL, and `redactUrl` keeps it out of every message. */
export async function sendToBing(
  site: string,
  sitemap: string,
  { key, endpoint = BING_ENDPOINT, ...options }: ClientOptions & { key: string; endpoint?: string },
): Promise<void> {
  const url = `${endpoint.replace(/\/$/, "")}/SubmitFeed?apikey=${encodeURIComponent(key)}`;
  const reply = await withClient(endpoint, options, async (client) => {
    function submitFeed(siteUrl: string): Promise<Reply> {
      const request = {
        method: "POST",
        headers: JSON_HEADERS,
        body: JSON.stringify({ siteUrl, feedUrl: sitemap }),
      } as const;
      return callService(client, url, request, (answer) => TRANSIENT_CODES.includes(codeOf(answer)));
    }
    const first = await submitFeed(site);
    // A site under a base path may have been verified as its whole host.
    const root = `${originOf(site)}/`;
    return site !== root && UNKNOWN_SITE_CODES.includes(codeOf(first)) ? submitFeed(root) : first;
  });
  const code = codeOf(reply);
  if ((reply.ok && code === 0) || code === ALREADY_EXISTS) return;
  throw rejection("Bing", reply, explanations(site)[code], { said: textAt(reply.json, "Message"), secret: key });
}
