import type { Fault } from "../../findings/log.js";
import { MAX_REDIRECTS } from "../../http/client.js";
import type { Visit } from "../../page/visit.js";
import { urlKey } from "../../protocol/url.js";

/** A warning for each loop of redirects, and each chain too long for a search engine, at the address that enters it. */
export function endlessRedirects(visits: readonly Visit[]): Fault[] {
  const targets = new Map<string, string>();
  for (const { url, verdict } of visits) {
    if (verdict.reason === "redirect" && verdict.target !== undefined) targets.set(urlKey(url), urlKey(verdict.target));
  }
  const reported = new Set<string>();
  const findings: Fault[] = [];
  for (const url of targets.keys()) {
    const chain = [url];
    let next = targets.get(url);
    while (next !== undefined && targets.has(next) && !chain.includes(next) && chain.length <= MAX_REDIRECTS) {
      chain.push(next);
      next = targets.get(next);
    }
    const loops = next !== undefined && chain.includes(next);
    if ((!loops && chain.length <= MAX_REDIRECTS) || chain.some((hop) => reported.has(hop))) continue;
    for (const hop of chain) reported.add(hop);
    findings.push({
      rule: "redirect-loop",
      message: loops
        ? `Its redirects go round in a loop: ${[...chain, next].join(" to ")}`
        : `It redirects more than ${MAX_REDIRECTS} times in a row.`,
      hint: "Correct the redirects. If the site wants a cookie, send it with --header.",
      url,
      target: targets.get(url),
    });
  }
  return findings;
}
