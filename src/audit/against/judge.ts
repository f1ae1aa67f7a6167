import { compact } from "../../base/json.js";
import { isOverload } from "../../http/retry.js";
import type { Visit } from "../../page/visit.js";
import { spellHreflang } from "../../protocol/language.js";
import type { Site } from "../../protocol/site.js";
import { bareHost, originOf } from "../../protocol/url.js";
import { type Journey, journeyFrom } from "../../site/journey.js";
import { visitKey } from "../../site/link-index.js";
import type { AuditedSite } from "../audited-site.js";
import { addressOf } from "../link-graph.js";
import { judgeListed } from "../listed-page.js";
import { slugOf } from "./names.js";
import type { OldPage } from "./old-site.js";
import type { OldUrl } from "./old-url.js";

/** An old URL while it is being judged. */
export interface Case {
  old: OldPage;
  row: OldUrl;
  /** The address on the site from which a redirect would save it. */
  from: string;
  end: Visit | undefined;
  /** The indexable page that takes its place, if it leads to one. */
  heir?: string;
  /** It shows the home page, or redirects there. */
  isAtHome?: boolean;
  /** Why the page to which it redirects seems to be the wrong one. */
  doubt?: "guess" | "content";
}

/** With its first folder, which may be that of a language. */
const HOME_PATH = /^\/(?:([\w-]+)(?:\/|$))??(?:(?:index|default|home)(?:\.\w+)?\/?)?(?:\?lang=[\w-]+)?$/i;

function isHomePath(path: string): boolean {
  const match = HOME_PATH.exec(path);
  return match !== null && (match[1] === undefined || spellHreflang(match[1]) !== undefined);
}

export const isTemporary = ({ status }: { status: number }): boolean => [302, 303, 307].includes(status);

/** A server that refuses us, is busy or is silent has said nothing of the page. But an old host may be gone for good. */
export function isWithheld(visit: Visit | undefined, site: Site): boolean {
  const { url = "", status, verdict } = visit ?? {};
  if (status !== undefined) return status === 401 || status === 403 || isOverload(status);
  return verdict?.reason === "unreachable" && site.contains(url);
}

/** The site's own host with another scheme, or with or without `www.`. At best, it redirects once more. */
export const isAlias = (url: string, { origin }: Site): boolean =>
  originOf(url) !== origin && bareHost(url) === bareHost(origin);

/** Makes the judge of an old URL that was asked for at `start`. */
export function oldUrlJudge(survey: AuditedSite, oldHome: string | undefined): (old: OldPage, start: string) => Case {
  const { site, graph } = survey;
  const homes = graph?.homes ?? [journeyFrom(site.base, survey).end ?? []].flat();

  /** A server that ignores a query such as `?p=12` shows the home page there. */
  function homeAt(visit: Visit | undefined): Visit | undefined {
    const { fingerprint, title, shell } = visit?.page ?? {};
    const isCopy = ({ page }: Visit): boolean =>
      !shell && fingerprint !== undefined && page?.fingerprint === fingerprint && page.title === title;
    return visit && homes.find((home) => visitKey(home) === visitKey(visit) || isCopy(home));
  }

  function belongsAt(home: Visit, url: string, start: string): boolean {
    const path = site.contains(start) ? site.below(start) : start.slice(originOf(start).length);
    const [address, slug] = [addressOf(home), slugOf(url)];
    if (url === oldHome || isHomePath(path) || site.pageKey(site.clean(start)) === site.pageKey(address)) return true;
    return slug !== undefined && slug === slugOf(address);
  }

  function verdictOn({ url, end, loops }: Journey): Pick<OldUrl, "verdict"> & { canonical?: string } {
    if (loops) return { verdict: "redirect-loop" };
    // Before launch, an alias cannot be asked.
    if (!end && isAlias(url, site)) {
      return { verdict: "unchecked", canonical: site.origin + url.slice(originOf(url).length) };
    }
    const isOwn = site.contains(site.clean(url));
    // Of another site's page only the status is known.
    if (isWithheld(end, site) || (!isOwn && end?.verdict.loc !== undefined)) return { verdict: "unchecked" };
    const { outcome, problem } = judgeListed(url, end, survey);
    if (outcome !== "not-canonical") return { verdict: outcome === "redirect" ? "unchecked" : outcome };
    return problem?.tolerated ? { verdict: "indexable" } : { verdict: outcome, canonical: problem?.target };
  }

  return (old, start) => {
    const journey = journeyFrom(start, survey);
    const { hops, end } = journey;
    const { verdict, canonical } = verdictOn(journey);
    const named = canonical === undefined ? undefined : journeyFrom(canonical, survey);
    const last = named ? verdictOn(named).verdict : verdict;
    const page = (named ?? journey).end;
    const isSound = last === "indexable" || last === "unchecked";
    const home = isSound ? homeAt(page) : undefined;
    const isAtHome = home !== undefined && !belongsAt(home, old.url, start);

    function outcome(): OldUrl["outcome"] {
      if (end?.status === 410) return "gone";
      if (hops.length === 0) return verdict === "unchecked" ? "unchecked" : isSound && !isAtHome ? "kept" : "lost";
      if (!isSound) return "redirect-broken";
      // A home page may well send each visitor to a language.
      if (home) return isAtHome ? "redirect-to-home" : "moved";
      if (hops.length > 1 || named) return "redirect-chain";
      if (hops.some(isTemporary)) return "redirect-temporary";
      return isWithheld(end, site) ? "unchecked" : "moved";
    }

    const finalStatus = end && (end.status ?? (survey.offline ? 200 : undefined));
    const row: OldUrl = compact({
      url: old.url,
      outcome: outcome(),
      status: hops[0]?.status ?? finalStatus,
      hops: hops.map(({ status, location }) => ({ status, location })),
      finalUrl: journey.url,
      finalStatus,
      indexable: verdict === "unchecked" ? undefined : verdict === "indexable",
      verdict,
    });
    const from = [...hops.map((hop) => hop.from), journey.url].find((url) => site.contains(url)) ?? start;
    const heir = last === "indexable" && !isAtHome ? (page?.verdict.loc ?? (named ?? journey).url) : undefined;
    return { old, row, from, end, heir, isAtHome };
  };
}
