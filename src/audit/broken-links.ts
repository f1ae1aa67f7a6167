import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathFilter } from "../base/path-filter.js";
import { countOf } from "../base/wording.js";
import { describeAnswer, type Journey, journeyFrom, leadsNowhere } from "../site/journey.js";
import type { AuditedSite } from "./audited-site.js";
import type { AuditContext } from "./context.js";
import { explore, wasNotAsked } from "./explore.js";
import { addressOf, type LinkGraph } from "./link-graph.js";

/** Cloudflare, Netlify, Vercel, Firebase, Azure, Imperva, Akamai and SiteGround answer these by themselves. */
const OF_THE_CDN = /\/(?:cdn-cgi|\.netlify|_vercel|__|\.auth|akam|\.well-known\/sgcaptcha)\/|\/_Incapsula_Resource/;
/** `{{`, which a script fills in before anyone can click. */
const UNFILLED = "%7B%7B";
const MAX_NAMED = 10;

/** Reports each address of the site that pages link to and that leads nowhere. */
export async function findBrokenLinks(seen: AuditedSite, graph: LinkGraph, context: AuditContext): Promise<void> {
  const { site, run, options } = context;
  const passes = pathFilter(options);
  const targets = graph.visits.filter(
    (visit) =>
      graph.inlinks(visit) > 0 &&
      !OF_THE_CDN.test(visit.url) &&
      !visit.url.includes(UNFILLED) &&
      passes?.(site.below(visit.url)) !== false,
  );
  const files = targets.filter(wasNotAsked).map(({ url }) => url);
  const survey = await explore(files, seen, context);
  const broken = targets.flatMap((visit) => {
    const journey = journeyFrom(visit.url, survey, wasNotAsked(visit) ? survey.find(visit.url) : visit);
    const isHeld = (): boolean => graph.sourcesOf(visit).some(({ verdict }) => verdict.reason !== "excluded");
    return leadsNowhere(journey) && isHeld() ? [{ visit, journey, pageCount: graph.inlinks(visit) }] : [];
  });

  const siblings = new Set<string>();
  // The links in a template come first.
  for (const { visit, journey, pageCount } of broken.sort((a, b) => b.pageCount - a.pageCount)) {
    const sibling = siblingAt(journey.url, survey, context);
    if (sibling !== undefined) {
      siblings.add(`/${sibling}/`);
      continue;
    }
    const [url, pages] = [addressOf(visit), graph.linksTo(visit)];
    const holders = pageCount > 1 ? `${countOf(pageCount, "page")} link to it, such as` : "It is linked from";
    run.log.add({
      rule: "link-broken",
      message: `${url} ${describeEnd(journey, survey)}. ${holders} ${pages[0]}`,
      hint: survey.offline ? HINT_FOR_FOLDER : HINT,
      url,
      pages,
      pageCount,
    });
  }
  if (siblings.size === 0) return;
  const named = [...siblings].slice(0, MAX_NAMED).join(", ") + (siblings.size > MAX_NAMED ? " and more" : "");
  run.log.note(
    `Links lead to ${named}, which the folder lacks. On GitHub Pages, other repositories may answer there: an audit of the running site will tell.`,
  );
}

/** GitHub Pages serves each other repository of an account below the account's own site. */
function siblingAt(url: string, { hosts, site }: AuditedSite, { subject }: AuditContext): string | undefined {
  if (hosts?.[0]?.name !== "github-pages" || site.basePath !== "/") return undefined;
  const name = /^\/(\w[\w-]*)(?:\/|$)/.exec(site.pathOf(url))?.[1];
  return name !== undefined && !existsSync(join(subject.start, name)) ? name : undefined;
}

const HINT = "Correct or remove the link, or redirect the address.";
const HINT_FOR_FOLDER = `${HINT} If a server or another site answers there, leave it out with --exclude.`;

function describeEnd({ hops, url, end, loops }: Journey, survey: AuditedSite): string {
  if (loops) return "redirects in a loop";
  return `${hops.length === 0 ? "" : `redirects to ${url}, which `}${describeAnswer(end, survey)}`;
}
