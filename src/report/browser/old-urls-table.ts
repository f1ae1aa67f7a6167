import type { OldUrl } from "../../audit/against/old-url.js";
import { csvLine } from "../../base/csv.js";
import type { Names } from "../html/about.js";
import { badge } from "../html/labels.js";
import { lookupLink } from "../html/links.js";
import { type Html, html } from "../html/markup.js";
import { FATES } from "../html/old-urls.js";
import type { Data } from "./data.js";
import { aside, type Fact, lines } from "./facts.js";
import type { Table } from "./table-view.js";

const CSV_COLUMNS = ["url", "outcome", "status", "finalUrl", "finalStatus", "verdict", "movedTo", "evidence"] as const;

const EVIDENCE: Record<NonNullable<OldUrl["evidence"]>, string> = {
  content: "by its content",
  spelling: "by another spelling of its address",
  slug: "by its slug",
  id: "by its number",
  title: "by its title",
  redirect: "where it ends now",
};

const ORDER = Object.keys(FATES);

const OBSTACLES: Partial<Record<OldUrl["verdict"], string>> = {
  "not-found": "No page",
  "soft-404": "An error page",
  failed: "An error",
  noindex: "A noindex page",
  blocked: "A blocked page",
  "not-canonical": "A copy of another page",
  "redirect-loop": "A loop",
};

/** Says why a URL that answers 200 is lost all the same. */
const obstacle = ({ verdict }: OldUrl): string | undefined => OBSTACLES[verdict];

function proposal({ movedTo, evidence }: OldUrl, names: Names): Html | undefined {
  return movedTo === undefined
    ? undefined
    : html`${lookupLink(movedTo, names)} ${evidence && aside(EVIDENCE[evidence])}`;
}

export function oldUrlsTable(data: Data): Table<OldUrl> {
  const rank = ({ outcome }: OldUrl): number => ORDER.indexOf(outcome);
  // An old URL may have no row among the pages, but its findings know what is at stake.
  const findings = data.oldUrls.length > 0 ? data.groups.flatMap((group) => group.findings) : [];
  const clicks = new Map(findings.map((finding) => [finding.url, finding.clicks]));
  const clicksOf = ({ url }: OldUrl): number => clicks.get(url) ?? 0;
  const rows = data.oldUrls.toSorted((a, b) => rank(a) - rank(b) || clicksOf(b) - clicksOf(a));
  return {
    rows,
    noun: "old URL",
    columns: [
      { key: "url", label: "Old URL", value: ({ url }) => url, cell: ({ url }) => lookupLink(url, data) },
      {
        key: "outcome",
        label: "Outcome",
        value: rank,
        cell: ({ outcome }) => badge(FATES[outcome].label, FATES[outcome].tone),
      },
      { key: "status", label: "Status", value: ({ status }) => status },
      {
        key: "end",
        label: "Ends at",
        value: (row) => (row.hops.length > 0 ? row.finalUrl : obstacle(row)),
        cell: (row) =>
          row.hops.length > 0 ? html`${lookupLink(row.finalUrl, data)}${aside(obstacle(row) ?? "")}` : obstacle(row),
      },
      { key: "proposal", label: "Should lead to", value: ({ movedTo }) => movedTo, cell: (row) => proposal(row, data) },
      { key: "clicks", label: "Clicks at stake", value: ({ url }) => clicks.get(url) },
    ],
    addresses: ({ url }) => [url],
    texts: () => [],
    filter: ({ outcome }) => ({ rows: rows.filter((row) => !outcome || row.outcome === outcome) }),
    csv: (shown) => [CSV_COLUMNS, ...shown.map((row) => CSV_COLUMNS.map((column) => row[column]))].map(csvLine),
  };
}

export function oldUrlFacts(old: OldUrl, names: Names): Fact[] {
  const { label, tone } = FATES[old.outcome];
  const hops = old.hops.map(
    ({ status, location }) =>
      html`${aside(status === 200 ? "refresh to" : `${status} to`)} ${lookupLink(location, names)}`,
  );
  if (old.finalStatus !== undefined) hops.push(aside(`answers ${old.finalStatus}`));
  return [
    ["Old URL", html`${badge(label, tone)}${old.outcome !== "kept" && lines(hops)}`],
    ["Should lead to", proposal(old, names)],
    ["Might lead to", old.candidates && lines(old.candidates.map((url) => lookupLink(url, names)))],
  ];
}
