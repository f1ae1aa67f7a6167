import { type ClientOptions, withClient } from "../http/client.js";
import { keyFileName } from "../publish/indexnow-key.js";
import { callService, type Explanation, JSON_HEADERS, rejection, textAt } from "./service.js";

const INDEXNOW_ENDPOINT = "https://api.indexnow.org/indexnow";
export const MAX_INDEXNOW_URLS = 10_000;

export interface IndexNowSite {
  /** The site's spelt address, ending in a slash. The key file lies in this folder. */
  site: string;
  key: string;
}

const STATUSES: Record<number, Explanation> = {
  400: ["IndexNow could not read the request", "Check that --indexnow-endpoint names a participant's /indexnow."],
  403: [
    "IndexNow does not accept the key",
    "Let every visitor fetch the key file, with no login or bot challenge. If they can, make and deploy a new key.",
  ],
  422: [
    "IndexNow says that the URLs are not on the key's host, or that the key has the wrong form",
    "Check that --site is the public address, with or without www as the site serves it.",
  ],
};
const STILL_VERIFYING: Explanation = [
  "IndexNow is still verifying the new key",
  "Submit again in a few minutes. It can take some hours.",
];

/**
 * Sends one batch: at most `MAX_INDEXNOW_URLS` spelt URLs below the site. Resolves once the engine has taken it, with
 * whether the key has been verified yet. Rejects with code `network` if a later try may succeed, else with `refused`.
 */
export async function sendToIndexNow(
  urls: readonly string[],
  { site, key, endpoint = INDEXNOW_ENDPOINT, ...options }: IndexNowSite & ClientOptions & { endpoint?: string },
): Promise<{ verified: boolean }> {
  const { hostname, pathname } = new URL(site);
  const keyLocation = pathname === "/" ? undefined : site + keyFileName(key);
  const body = JSON.stringify({ host: hostname, key, keyLocation, urlList: urls });
  const reply = await withClient(endpoint, options, (client) =>
    callService(client, endpoint, { method: "POST", headers: JSON_HEADERS, body }),
  );
  if (reply.ok) return { verified: reply.status !== 202 };
  const verifying = textAt(reply.json, "errorCode") === "SiteVerificationNotCompleted";
  const said = textAt(reply.json, "message");
  throw rejection("IndexNow", reply, verifying ? STILL_VERIFYING : STATUSES[reply.status], { said, secret: key });
}
