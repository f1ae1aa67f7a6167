import { describePlace } from "../base/finding.js";
import { groupBy } from "../base/groups.js";
import { countOf } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import { follow } from "../hosting/follow.js";
import type { Answer, Host } from "../hosting/host.js";
import { notCanonical, withoutIndexFile } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import { isListed, type ListedVisit } from "../page/visit.js";
import { HOST_REASONS, noindexRule } from "./hosted-files.js";
import type { SurveyOptions } from "./survey.js";

const SHOWN = "shows the page";

const pages = ({ length }: readonly unknown[]): string => `${countOf(length, "page")}${length > 1 ? ", such as" : ","}`;

/** Says whose rules were applied to a folder, where they overruled the site, and what about them is not certain. */
export function reviewHosting(visits: readonly Visit[], hosts: readonly Host[], options: SurveyOptions): void {
  const [host, ...others] = hosts;
  if (!host) return;
  if (host.evidence !== undefined) {
    options.log.note(`The host is taken to be ${host.title}, by ${host.evidence}. If it is not, give --hosting.`);
  }
  if ((options.site.options.urlStyle ?? "auto") === "auto") reviewCanonicals(visits, host, options);
  else reviewStyle(visits.filter(isListed), host, options);
  reviewUnjudged(visits.filter(isListed), host, options);
  const conflict = others.map((other) => conflictOf(visits, host, other)).find((fault) => fault !== undefined);
  if (conflict) options.log.warn(conflict);
}

function outcome(answer: Answer, file: string | undefined): string {
  if (answer.kind === "redirect") return `redirects to ${answer.location}`;
  if (answer.kind === "error") return `answers ${answer.status}`;
  if (answer.kind === "unknown") return "is answered by other code";
  if (answer.file !== file) return `shows ${answer.file}`;
  return noindexRule(answer) ? "says noindex" : SHOWN;
}

function reviewCanonicals(visits: readonly Visit[], host: Host, { log }: SurveyOptions): void {
  const byFile = new Map(visits.map((visit) => [visit.file, visit]));
  const overruled: [Visit, canonical: string][] = [];
  for (const visit of visits) {
    const [canonical, loc] = [visit.page?.canonical, visit.verdict.loc];
    if (loc === undefined || canonical === undefined || canonical === loc) continue;
    // `a.html` may call itself a copy of `a/index.html`.
    const { end } = follow(host, canonical);
    const original = end?.kind === "file" && !end.rewritten ? byFile.get(end.file) : undefined;
    if (original && original !== visit && isListed(original)) visit.verdict = notCanonical(canonical);
    else overruled.push([visit, canonical]);
  }
  const [[visit, canonical] = []] = overruled;
  if (!visit || canonical === undefined) return;
  log.warn({
    rule: "canonical-ignored",
    file: visit.file,
    url: visit.url,
    field: "canonical",
    value: canonical,
    message: `${host.title} does not serve the canonical of ${pages(overruled)} ${canonical}, which ${outcome(host.answer(canonical), visit.file)}. ${visit.verdict.loc} is listed instead.`,
    hint: "Make the canonicals and the host's settings agree. If the site has another host, give --hosting.",
  });
}

function reviewStyle(listed: ListedVisit[], host: Host, { site, log }: SurveyOptions): void {
  const styled = ({ url }: Visit): string => site.styled(withoutIndexFile(url));
  const overruled = listed.filter(
    (visit) => visit.page && ![styled(visit), visit.page.canonical].includes(visit.verdict.loc),
  );
  const [visit] = overruled;
  if (!visit) return;
  log.warn({
    rule: "hosting-conflict",
    field: "urlStyle",
    value: site.options.urlStyle,
    message: `${host.title} does not serve what --url-style ${site.options.urlStyle} spells for ${pages(overruled)} ${styled(visit)}, which ${outcome(host.answer(styled(visit)), visit.file)}. ${visit.verdict.loc} is listed instead.`,
    hint: "Leave --url-style out, or change the host's settings. If the site has another host, give --hosting.",
  });
}

function reviewUnjudged(listed: ListedVisit[], host: Host, { log }: SurveyOptions): void {
  const doubts = listed.flatMap(({ verdict: { loc } }) => {
    const { first, end } = follow(host, loc);
    const place = end?.kind === "unknown" ? end.rule : first.unjudged;
    return place ? [{ place, loc }] : [];
  });
  for (const group of groupBy(doubts, ({ place }) => describePlace(place)).values()) {
    log.warn({
      rule: "hosting-rule",
      ...group[0]?.place,
      message: `What this rule does depends on the visitor or on code, so it was not applied to ${pages(group)} ${group[0]?.loc}.`,
      hint: "If it turns search engines away, leave those pages out with --exclude. An audit of the live site shows whether it does.",
    });
  }
}

function conflictOf(visits: readonly Visit[], host: Host, other: Host): Fault | undefined {
  const differences = visits.flatMap(({ url, file, verdict }) => {
    if (verdict.reason && !HOST_REASONS.includes(verdict.reason)) return [];
    const address = verdict.loc ?? withoutIndexFile(url);
    const [ours, theirs] = [host, other].map((one) => {
      // A listed address must answer at once. For a page that is left out, any way to it counts.
      const { first, end } = follow(one, address);
      return outcome(verdict.reason && end?.kind === "file" && end.file === file ? end : first, file);
    });
    if ((ours === SHOWN) === (theirs === SHOWN)) return [];
    return [`${address}: on ${host.title} it ${ours}, and on ${other.title} it ${theirs}`];
  });
  if (differences.length === 0) return undefined;
  return {
    rule: "hosting-conflict",
    file: other.evidence,
    field: "hosting",
    value: other.name,
    message: `The host may be ${host.title} or ${other.title}, and they differ on ${pages(differences)} ${differences[0]}.`,
    hint: `Say which it is: --hosting ${host.name}, or --hosting ${other.name}.`,
  };
}
