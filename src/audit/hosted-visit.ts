import { describePlace } from "../base/finding.js";
import type { Answer, Host } from "../hosting/host.js";
import { samePage } from "../page/relations.js";
import { notAPage } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";

/** Finds what a folder's host answers at a cleaned URL. Undefined where only the running site could tell. */
export function finderOnHost(
  hosts: readonly Host[],
  site: Site,
  visits: readonly Visit[],
  missing: (url: string) => Visit,
): (url: string) => Visit | undefined {
  const byFile = new Map(visits.map((visit) => [visit.file, visit]));

  function shown(url: string, { file, rewritten }: Extract<Answer, { kind: "file" }>): Visit | undefined {
    const visit = byFile.get(file);
    if (!visit) return { url, verdict: notAPage("other") };
    if (!rewritten || visit.verdict.loc === url || samePage(site, url, visit.url)) return visit;
    // Only an app's scripts know its routes.
    if (visit.page?.shell) return undefined;
    return samePage(site, site.base, visit.url) ? missing(url) : visit;
  }

  return (url) => {
    // While the host is in doubt, an address passes if it works on any.
    const answers = hosts.map((host) => host.answer(url));
    const answer = answers.find((one) => one.kind === "file" && !one.rewritten) ?? answers[0];
    if (!answer || answer.kind === "unknown") return undefined;
    if (answer.kind === "file") return shown(url, answer);
    const { status, rule } = answer;
    if (answer.kind === "error") {
      const detail = `it answers ${status} on ${hosts[0]?.title}${rule ? `, by ${describePlace(rule)}` : ""}`;
      return { url, status, verdict: { reason: "status", detail } };
    }
    const target = answer.location;
    // Cleaning gave the site's own address a slash, which the listed URL may not have.
    if (`${target}/` === site.base && url === site.base) return visits.find((visit) => visit.url === url);
    return { url, status, verdict: { reason: "redirect", detail: `it redirects (${status}) to ${target}`, target } };
  };
}
