import type { HttpResponse } from "./response.js";

/** By which Cloudflare, AWS WAF and Vercel say that their firewall answered in the site's place. */
const FIREWALL_HEADERS = ["cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"];

export function isChallenge({ headers }: HttpResponse): boolean {
  return FIREWALL_HEADERS.some((name) => headers[name] !== undefined);
}

/** The titles of Cloudflare, Vercel, Imunify360, Sucuri, AWS WAF and DDoS-Guard, and the scripts of Imperva and SiteGround. */
const CHALLENGE_PAGE =
  /<title>\s*(?:Just a moment|One moment, please|Attention Required|Checking your browser|Vercel Security Checkpoint|Sucuri WebSite Firewall|Human Verification|DDoS-Guard)|<iframe[^<>]{0,200}_Incapsula_Resource|\/\.well-known\/sgcaptcha\//i;

/** For firewalls that set no header. Ask it only of a page that stands where something else should. */
export function isChallengePage(html: string): boolean {
  return CHALLENGE_PAGE.test(html);
}
