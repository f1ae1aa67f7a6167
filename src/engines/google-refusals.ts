import { type GoogleCredentials, scopeFor } from "./google-auth.js";
import { type Explanation, listAt, type Reply, textAt } from "./service.js";

const ENABLE = 'Enable "Google Search Console API"';
const SPELLING = "A property's name must match to the letter: scheme, www and final slash.";

interface Call {
  credentials: GoogleCredentials;
  property: string | undefined;
  readOnly: boolean;
}

export function accountOf({ email }: GoogleCredentials): string {
  return email ?? "the account of GOOGLE_ACCESS_TOKEN";
}

export function grantAccess(credentials: GoogleCredentials, property: string): string {
  return `Add ${accountOf(credentials)} as a Full user of ${property}, under Settings > Users and permissions in Search Console.`;
}

function reasonsOf({ json }: Reply): string {
  return ["errors", "details"]
    .flatMap((key) => listAt(json, "error", key).map((item) => textAt(item, "reason")))
    .join();
}

/** Google reports a spent quota as a 403 as well as a 429. */
export function isOverQuota(reply: Reply): boolean {
  return reply.status === 403 && /quota|limit_?exceeded/i.test(reasonsOf(reply));
}

/** What a refusal means and what to do about it, if it is one that Google documents. */
export function explainRefusal(reply: Reply, call: Call): Explanation | undefined {
  if (reply.status === 401)
    return [
      "Google does not accept the access token",
      "A token lasts an hour: get a new one, or use a service account.",
    ];
  if (isOverQuota(reply)) return ["The Search Console quota is used up", "Try again later, and less often."];
  return aboutCredentials(reasonsOf(reply), call) ?? aboutProperty(reply.status, call);
}

function aboutCredentials(reasons: string, { credentials, readOnly }: Call): Explanation | undefined {
  const { email, quotaProject } = credentials;
  if (/insufficientPermissions|SCOPE_INSUFFICIENT/.test(reasons))
    return [
      "The access token lacks a scope",
      `Get one with the scope ${scopeFor(readOnly)}. With gcloud, add it to the --scopes of "gcloud auth application-default login".`,
    ];
  if (quotaProject && /USER_PROJECT_DENIED|CONSUMER_INVALID/.test(reasons))
    return [
      `Google does not let ${accountOf(credentials)} use the project ${quotaProject}`,
      'Check GOOGLE_CLOUD_QUOTA_PROJECT, and give the account the role "Service Usage Consumer" in that project.',
    ];
  if (!/accessNotConfigured|SERVICE_DISABLED/.test(reasons)) return undefined;
  if (email === undefined && !quotaProject)
    return [
      "The access token has no project in which the Search Console API is enabled",
      `${ENABLE} in a Google Cloud project. For a token from gcloud, also set GOOGLE_CLOUD_QUOTA_PROJECT to that project's ID.`,
    ];
  const project = quotaProject ? `the project ${quotaProject}` : "their Google Cloud project";
  return [
    "The Search Console API is not enabled for these credentials",
    `${ENABLE} in ${project}, and try again in a few minutes.`,
  ];
}

function aboutProperty(status: number, { credentials, property, readOnly }: Call): Explanation | undefined {
  const account = accountOf(credentials);
  if (property === undefined && status === 403)
    return [
      `Google does not let ${account} list its properties`,
      `${grantAccess(credentials, "the site's property")} Or name the property with --property.`,
    ];
  if (property === undefined) return undefined;
  const [subject, orSitemap] = readOnly ? ["an address", ""] : ["the sitemap's address", ", or the sitemap"];
  const byStatus: Record<number, Explanation> = {
    400: [`Google does not accept ${subject} for ${property}`, "Check that the property covers that address."],
    403: [
      `Google does not let ${account} do this for ${property}`,
      `${grantAccess(credentials, "that property")} ${SPELLING}`,
    ],
    404: [`Google does not know the property ${property}${orSitemap}`, `Check --property. ${SPELLING}`],
  };
  return byStatus[status];
}
