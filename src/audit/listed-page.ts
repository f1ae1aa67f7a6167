import { decodePath } from "../base/address.js";
import { compact } from "../base/json.js";
import type { Fault } from "../findings/log.js";
import { describeStatus } from "../http/retry.js";
import { samePage } from "../page/relations.js";
import type { Visit } from "../page/visit.js";
import { urlKey } from "../protocol/url.js";
import { journeyFrom } from "../site/journey.js";
import type { AuditedSite } from "./audited-site.js";
import type { PageOutcome, RedirectTarget } from "./pages/row.js";

interface Judgement {
  outcome: PageOutcome;
  problem?: Fault;
}

const HINTS = {
  gone: "Remove the URL from the sitemap, or restore the page.",
  noFile: "Remove the URL from the sitemap, or restore the page. If a server renders it, leave it out with --exclude.",
  refused: "Let crawlers see the page, or remove it from the sitemap. If only this audit is refused, try --header.",
  failed: "Repair the page. Search engines drop one that keeps failing.",
  redirect: "List the address that the redirect leads to.",
  deadEnd: "Remove the URL from the sitemap, and redirect it to a page that can be indexed.",
  noindex: "Remove the URL from the sitemap, or the noindex from the page.",
  canonical: "List the canonical address, or correct the page's canonical.",
  soft404: "If the page is gone, answer 404 and remove it from the sitemap. If not, give it content.",
};

/** What a visit means for the URL that the sitemap lists. */
export function judgeListed(url: string, visit: Visit | undefined, survey: AuditedSite): Judgement {
  if (visit === undefined) return { outcome: "unchecked" };
  const { verdict, status = 0 } = visit;
  if (verdict.loc !== undefined) return judgeSpelling(url, visit, survey);
  const facts = { target: verdict.target, ...(status >= 300 && { field: "status", value: status }) };
  const found = (outcome: PageOutcome, rule: Fault["rule"], predicate: string, hint: string): Judgement => ({
    outcome,
    problem: { rule, ...facts, message: `${url} ${predicate}.`, hint },
  });
  const notCanonical = `is not canonical: ${verdict.detail}`;
  switch (verdict.reason) {
    case "status":
    case "unreachable":
      return judgeFailure(url, visit.status, verdict.detail, survey);
    case "redirect":
      // A site's `/docs` was asked for as `/docs/`, and answered in its place.
      if (status === 200 && verdict.target === url && visit.url === survey.site.base) return { outcome: "indexable" };
      return found("redirect", "page-redirect", ...describeRedirect(visit, survey));
    case "noindex":
      return found("noindex", "page-noindex", `cannot be indexed: ${verdict.detail}`, HINTS.noindex);
    case "not-canonical":
      return found("not-canonical", "page-not-canonical", notCanonical, HINTS.canonical);
    case "duplicate":
      // Where the page does not say, any one of its spellings will do.
      if (verdict.ownLoc !== undefined) return { outcome: "indexable" };
      return found("not-canonical", "page-not-canonical", notCanonical, HINTS.canonical);
    case "mobile":
      return visit.page?.canonical === verdict.target
        ? found("not-canonical", "page-not-canonical", notCanonical, HINTS.canonical)
        : { outcome: "indexable" };
    case "soft-404":
    case "error-page":
    case "fragment":
    case "verification-file":
      return found("soft-404", "page-soft-404", `has no content to index: ${verdict.detail}`, HINTS.soft404);
    case "blocked":
      // The check has reported it as loc-blocked.
      return { outcome: "blocked" };
    case "not-a-page":
    case "unlisted":
    case "pagination":
    case "date-archives":
    case "attachments":
      return { outcome: "indexable" };
    case "excluded":
    case "invalid":
      return { outcome: "unchecked" };
  }
}

/** A page that can be indexed may still name another spelling of its address, such as `/a/` for `/a`. */
function judgeSpelling(url: string, { verdict, page }: Visit, { site, offline }: AuditedSite): Judgement {
  const canonical = page?.canonical;
  if (canonical !== undefined && canonical !== verdict.loc && !samePage(site, site.clean(url), canonical)) {
    const message = `${url} names ${canonical} as its canonical, where no other page answers.`;
    const hint = "Make the canonical the page's own address.";
    return {
      outcome: "indexable",
      problem: { rule: "page-not-canonical", target: canonical, message, hint, tolerated: true },
    };
  }
  const plain = (address: string): string => decodePath(urlKey(address));
  if (canonical === undefined || canonical !== verdict.loc || plain(canonical) === plain(site.clean(url))) {
    return { outcome: "indexable" };
  }
  const message = `${url} is not canonical: the page spells its address ${canonical}.`;
  // From a folder, the sitemap's spelling may be the one that the host serves, and the canonical the one at fault.
  return {
    outcome: "not-canonical",
    problem: { rule: "page-not-canonical", target: canonical, message, hint: HINTS.canonical, tolerated: offline },
  };
}

function judgeFailure(url: string, status: number | undefined, detail: string, { offline }: AuditedSite): Judgement {
  const gone = status === 404 || status === 410;
  const refused = status === 401 || status === 403;
  const hint = refused ? HINTS.refused : offline ? HINTS.noFile : gone ? HINTS.gone : HINTS.failed;
  const answered = !offline && status !== undefined && (status < 200 || status >= 400);
  const message = answered ? `${url} answers ${describeStatus(status)}.` : `${url} cannot be reached: ${detail}.`;
  const problem: Fault = { rule: "page-status", ...(answered && { field: "status", value: status }), message, hint };
  return { outcome: gone ? "not-found" : "failed", problem };
}

/** Each address to which a redirect leads on, as far as the survey has seen them. */
export function redirectsFrom(start: Visit, survey: AuditedSite): { hops: RedirectTarget[]; loops: boolean } {
  const { hops, end, loops } = journeyFrom(start.url, survey, start);
  const statusAfter = (at: number): number | undefined =>
    (hops[at + 1] ? survey.find(hops[at + 1]?.from ?? "") : end)?.status;
  return { hops: hops.map(({ location }, at) => compact({ url: location, status: statusAfter(at) })), loops };
}

/** Names the end of a chain of redirects too, and advises to list it only if it could be indexed. */
function describeRedirect(start: Visit, survey: AuditedSite): [predicate: string, hint: string] {
  const { url, end, loops } = journeyFrom(start.url, survey, start);
  if (loops) return [`redirects in a loop, through ${url}`, HINTS.deadEnd];
  const kind = start.status !== undefined && start.status >= 300 ? start.status : "by a refresh";
  const first = start.verdict.target;
  const way = `redirects (${kind}) to ${first}${url === first ? "" : ` and on to ${url}`}`;
  const obstacle = end && obstacleAt(end, survey);
  return obstacle ? [`${way}, which ${obstacle}`, HINTS.deadEnd] : [way, HINTS.redirect];
}

function obstacleAt({ status = 0, verdict }: Visit, { offline }: AuditedSite): string | undefined {
  if (status >= 400) return offline && status === 404 ? "has no file" : `answers ${status}`;
  const isClosed = verdict.reason === "noindex" || verdict.reason === "blocked" || verdict.reason === "soft-404";
  return isClosed ? `cannot be indexed: ${verdict.detail}` : undefined;
}
