import { Log } from "../findings/log.js";
import { MAX_HOPS } from "../hosting/follow.js";
import type { Visit } from "../page/visit.js";
import { urlKey } from "../protocol/url.js";
import type { AuditedSite } from "./audited-site.js";
import type { AuditContext } from "./context.js";

/** Visits those of the addresses outside the site that it may. */
export type Abroad = (urls: string[]) => Promise<Visit[]>;

/** A crawl takes a link such as `a.zip` for a file, and does not request it. */
export const wasNotAsked = ({ verdict, status }: Visit): boolean => verdict.reason === "not-a-page" && !status;

/**
 * The survey of a running site, made to know these addresses too and all that their redirects and canonicals lead to.
 * That of a folder knows them already.
 */
export async function explore(
  urls: readonly string[],
  survey: AuditedSite,
  { subject, options }: AuditContext,
  abroad?: Abroad,
): Promise<AuditedSite> {
  if (survey.offline || urls.length === 0) return survey;
  const { surveyUrls } = await import("../site/crawl/crawl.js");
  const { site } = survey;
  const learnt = new Map<string, Visit | undefined>();
  const keyOf = (url: string): string => urlKey(site.clean(url));
  const find = (url: string): Visit | undefined => (learnt.has(keyOf(url)) ? learnt.get(keyOf(url)) : survey.find(url));
  // Each round would take the place of the last in the cache.
  const crawl = { ...options.crawl, cache: false as const };
  // What a part of the site suggests about the whole is not worth a remark, and the caller reports what failed.
  const reading = { ...options, site, crawl, documents: true, log: new Log({ maxFindings: 0 }) };

  for (let [round, wanted] = [0, urls]; wanted.length > 0 && round <= MAX_HOPS; round++) {
    const [own, foreign]: [string[], string[]] = [[], []];
    for (const url of wanted) {
      const [key, seen] = [keyOf(url), survey.find(url)];
      if (learnt.has(key) || (seen && !wasNotAsked(seen))) continue;
      learnt.set(key, undefined);
      (site.contains(key) ? own : foreign).push(site.clean(url));
    }
    const { visits } = await surveyUrls(own, reading, subject.start);
    for (const visit of [...visits, ...((await abroad?.(foreign)) ?? [])]) {
      if (!(visit.verdict.reason && visit.verdict.barred)) learnt.set(keyOf(visit.url), visit);
    }
    wanted = [...new Set(wanted.flatMap((url) => find(url)?.verdict.target ?? []))];
  }
  return { ...survey, find };
}
