import { describePlace, type Place } from "../base/finding.js";
import { extended } from "../base/json.js";
import { follow, type Journey } from "../hosting/follow.js";
import type { Answer, Host, HostHeaders } from "../hosting/host.js";
import { readDirectives } from "../page/directives.js";
import type { Inspector, PageInput } from "../page/inspect.js";
import { withoutIndexFile } from "../page/verdict.js";
import type { Verdict, Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";

/** How a host serves one file. */
interface Placement extends Pick<PageInput, "addresses" | "status" | "headers"> {
  /** The rule that keeps it out of a sitemap. */
  rule?: Place;
  /** The file that is shown in its place. */
  rival?: string;
  /** For the home page of a site below a path, if it answers only at that path without its slash. */
  outOfScope?: string;
}

/** The reasons for which a host's rule can leave a page out. */
export const HOST_REASONS = ["redirect", "status", "noindex"];
/** Those that a file's verdict can depend on. */
const HEADERS = ["x-robots-tag", "link", "refresh"];

/** Judges a file as its host serves it. */
export async function inspectHosted(
  inspector: Inspector,
  input: PageInput,
  file: string,
  [host, ...others]: readonly Host[],
  site: Site,
): Promise<Visit> {
  if (!host) return inspector.inspect(input);
  let placement = place(host, input.url, file, site);
  // Rules that lie in the folder itself count, even though another host's config decides the spelling.
  const reader = host.isPresumed || placement.rule ? undefined : others.find(({ isPresumed }) => isPresumed);
  const second = reader && place(reader, input.url, file, site);
  if (second?.rule) placement = { ...second, addresses: placement.addresses };
  const { rule, rival, outOfScope, ...served } = placement;
  const visit = await inspector.inspect(extended(input, served));

  // The canonical may be an address that the file's name does not suggest: in lower case, or rewritten to it.
  const canonical = visit.page?.canonical;
  const wantsIt = (site.options.urlStyle ?? "auto") === "auto" || visit.verdict.reason === "not-canonical";
  const isUntried = canonical !== undefined && !second?.rule && (rule || !served.addresses?.includes(canonical));
  const answer = wantsIt && isUntried && site.contains(canonical) ? host.answer(canonical) : undefined;
  if (canonical !== undefined && answer?.kind === "file" && answer.file === file) {
    const there = headersOf(answer.headers);
    if (!there.rule) return inspector.inspect({ ...input, addresses: [canonical], headers: there.headers });
  }

  const { verdict } = visit;
  if (outOfScope !== undefined && verdict.loc !== undefined) {
    const moved: Verdict = { reason: "redirect", detail: `it redirects to ${outOfScope}`, target: outOfScope };
    return { ...visit, url: site.base, status: 200, verdict: moved };
  }
  if (rival !== undefined && verdict.loc !== undefined) {
    visit.verdict = { reason: "duplicate", detail: `${host.title} shows ${rival} at its address` };
    visit.problems = [
      {
        rule: "loc-duplicate",
        message: `${host.title} shows ${rival} at this file's address, so it is left out.`,
        hint: rule
          ? `If it should be seen, change the rule at ${describePlace(rule)}.`
          : "Remove or rename one of them.",
      },
    ];
  } else if (rule && verdict.reason && HOST_REASONS.includes(verdict.reason)) {
    verdict.detail += `, by ${describePlace(rule)}`;
  }
  return visit;
}

/** The rule of a host that keeps what it answers from being indexed. */
export function noindexRule(answer: Answer): Place | undefined {
  return answer.kind === "file" ? headersOf(answer.headers).rule : undefined;
}

function headersOf(set: HostHeaders): Pick<Placement, "headers" | "rule"> {
  if (!HEADERS.some((name) => set.has(name))) return {};
  const headers = Object.fromEntries(HEADERS.map((name) => [name, set.get(name)?.value]));
  return { headers, rule: readDirectives(undefined, headers).noindex ? set.get("x-robots-tag")?.rule : undefined };
}

/** `/a.html`, `/a` and `/a/`, starting with the one that a plain file server has. */
function spellingsOf(url: string, site: Site): string[] {
  const plain = withoutIndexFile(url);
  const stem = plain.replace(/\.html?$|\/$/, "");
  if (stem === plain || plain === site.base || !site.contains(stem)) return [plain];
  return [...new Set([plain, stem, `${stem}/`])];
}

function place(host: Host, url: string, file: string, site: Site): Placement {
  const arrives = ({ end }: Journey): boolean => end?.kind === "file" && end.file === file;
  const ruleOf = ({ hops, end }: Journey): Place | undefined => hops.find(({ rule }) => rule)?.rule ?? end?.rule;
  const journeys = spellingsOf(url, site).map((spelling) => follow(host, spelling));
  // A page that a rule sends away is not listed by a spelling that the rule happens to miss.
  const barred = journeys.find(
    (journey, index) => !arrives(journey) && ruleOf(journey) && (index === 0 || journey.first.hides === file),
  );
  if (barred) return { ...unserved(barred), rule: ruleOf(barred) };
  const usual = journeys.filter(arrives);
  const arrivals = usual.length > 0 ? usual : [follow(host, url)].filter(arrives);
  const answers = arrivals.flatMap(({ end }) => (end?.kind === "file" ? [headersOf(end.headers)] : []));
  if (answers.length === 0) return unserved(follow(host, withoutIndexFile(url)));
  const addresses = [...new Set(arrivals.map((journey) => site.clean(journey.url)))];
  const outOfScope = arrivals.find((journey) => `${journey.url}/` === site.base)?.url;
  return { addresses, outOfScope, ...(answers.find(({ rule }) => rule) ?? answers[0]) };
}

function unserved({ hops, end }: Journey): Placement {
  const hop = hops.find(({ rule }) => rule) ?? (end ? undefined : hops[0]);
  if (hop) return { status: hop.status, headers: { location: hop.location } };
  if (end?.kind === "file") return { rival: end.file };
  return end?.kind === "error" ? { status: end.status } : {};
}
