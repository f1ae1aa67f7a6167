import { decodePath } from "../../base/address.js";
import { quote } from "../../base/wording.js";
import { describeStatus } from "../../http/retry.js";
import type { Page } from "../../page/page.js";
import type { Visit } from "../../page/visit.js";

/** What the last build knew of a page that it listed. */
export interface KnownPage {
  fingerprint?: string;
  facts?: Pick<Page, "title" | "gist" | "long">;
  /** Since when it has given an outage's answer. */
  held?: string;
}

/** The pages of the last build. */
export interface KnownPages {
  readonly isEmpty: boolean;
  /** The page that was listed at this very address. */
  at(url: string): KnownPage | undefined;
  /** The same, or else in another spelling. */
  near(url: string): KnownPage | undefined;
}

/** An answer that may not be the page's own. */
export interface Symptom {
  /** The same for answers that would have one cause. */
  key: string;
  /** What else gives it: nothing that an owner does, a deletion, or a decision. */
  kind: "foreign" | "gone" | "meant";
  /** Words that fit after a colon. */
  detail: string;
}

const GONE_STATUSES = [401, 403, 404];
const PERMANENT_STATUSES = [301, 308];

/** Undefined if the answer is what it was, or plainly the owner's word. Any page that is not known has one. */
export function symptomOf(visit: Visit, known: KnownPage | undefined): Symptom | undefined {
  const { status, verdict, page } = visit;
  if (verdict.reason === "unreachable") {
    return verdict.barred ? undefined : { key: "unreachable", kind: "gone", detail: verdict.detail };
  }
  if (status === undefined || status === 410 || verdict.reason === "excluded") return undefined;
  if (verdict.reason === "redirect") return redirected(visit, verdict.target ?? "", verdict.detail);
  if (verdict.reason === "status") {
    const kind = GONE_STATUSES.includes(status) ? "gone" : "foreign";
    return { key: `status ${status}`, kind, detail: `it answers ${describeStatus(status)}` };
  }
  if (!page)
    return known?.facts?.title === undefined ? undefined : { key: "type", kind: "foreign", detail: "it is not HTML" };
  if (known && !looksDifferent(page, known)) {
    if (verdict.reason === undefined) return undefined;
    return { key: verdict.reason, kind: "meant", detail: verdict.detail };
  }
  return {
    key: page.long ? `page ${page.gist} ${page.title}` : `page ${page.gist}`,
    kind: verdict.reason === "soft-404" ? "gone" : "foreign",
    detail: `it shows the same as the others, ${page.title === undefined ? "with no title" : `titled ${quote(page.title, 60)}`}`,
  };
}

/** A state of release 1 has titles and no gists. */
function looksDifferent(page: Page, { facts }: KnownPage): boolean {
  if (facts === undefined) return false;
  if (page.title !== facts.title) return true;
  return !page.long && (facts.long === true || (facts.gist !== undefined && facts.gist !== page.gist));
}

/** A migration sends each page to an address of its own, and an outage all to one, which may be told where they came from. */
function redirected({ url, status = 0 }: Visit, target: string, detail: string): Symptom {
  const [from, to] = [new URL(url), URL.parse(target) ?? new URL(url)];
  if (PERMANENT_STATUSES.includes(status)) {
    const query = [...to.searchParams].filter(([, value]) => !decodePath(value).includes(decodePath(from.pathname)));
    return { key: `moved ${to.origin}${to.pathname} ${query}`, kind: "meant", detail };
  }
  const place = to.pathname === from.pathname ? "its own path" : to.pathname;
  return { key: `sent ${to.origin} ${place}`, kind: "gone", detail };
}

/** Keeps an answer from counting. 410 is never an accident, and what was not fetched was judged by its address. */
export function setAside(visit: Visit): void {
  const { status, verdict } = visit;
  if (status === undefined || status === 410 || verdict.reason === "excluded" || verdict.reason === "unreachable")
    return;
  visit.verdict = { reason: "unreachable", detail: "the site was not answering as itself" };
  visit.page = visit.problems = undefined;
}
