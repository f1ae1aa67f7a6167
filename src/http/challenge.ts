import type { HttpResponse } from "./response.js";

/** By which Cloudflare, AWS WAF and Vercel say that their firewall answered in the site's place. */
const FIREWALL_HEADERS = ["cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated"];

export function isChallenge({ headers }: HttpResponse): boolean {
  return FIREWALL_HEADERS.some((name) => headers[name] !== undefined);
}
