import type { Finding } from "../../base/finding.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { findingsCsv } from "../findings-csv.js";
import type { ShownGroup } from "../html/about.js";
import { FIRST_ROWS, ruleDetails, startsOpen } from "../html/findings.js";
import { html } from "../html/markup.js";
import type { Data } from "./data.js";
import { draw, find, focusOn, onClick } from "./dom.js";
import { Filters } from "./filters.js";
import type { Adjust, Draw } from "./route.js";
import { type Searchable, searchFor } from "./search.js";

const MORE_ROWS = 100;
/** Of all rules together. That is about 100 sheets. */
const PRINTED_ROWS = 2000;

interface Match {
  group: ShownGroup;
  matches: Finding[];
  rows: number;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

/** Only the rows that were asked for are in the document, however many match. */
export function findingsView(view: HTMLElement, data: Data, adjust: Adjust): Draw {
  const counted = (own: ShownGroup[]): number => sum(own.map(({ count }) => count));
  const { groups, total } = view.id === "known" ? data.known : { groups: data.groups, total: counted(data.groups) };
  const list = find(".list", HTMLElement, view);
  let shown: Match[] = [];
  let unheld = 0;
  const filters = new Filters(view, data.site, adjust, () => ({
    name: `sitemap-${view.id}${unheld > 0 ? "-partial" : ""}.csv`,
    lines: findingsCsv(shown.flatMap(({ matches }) => matches)),
  }));

  onClick(list, ".more button", (button) => {
    const details = button.closest("details");
    const match = shown.find(({ group }) => group.id === details?.id);
    if (!details || !match) return;
    const firstNew = match.rows;
    match.rows += MORE_ROWS;
    details.outerHTML = ruleDetails(match.group, data, { ...match, open: true }).text;
    focusOn(document.getElementById(details.id)?.querySelectorAll(".rows > li")[firstNew]);
  });

  return (settings, forPrint) => {
    const { q = "", severity, rule } = settings;
    const hasSeverity = (finding: Finding): boolean => !severity || finding.severity === severity;
    const chosen = groups.filter((group) => (!rule || group.rule === rule) && group.findings.some(hasSeverity));
    shown = chosen.flatMap((group) => {
      const passes = searchFor(q, data.site, searchable(group));
      const matches = group.findings.filter((finding) => hasSeverity(finding) && passes(finding));
      return matches.length > 0 ? { group, matches, rows: FIRST_ROWS } : [];
    });
    if (forPrint) shareOutPaper(shown);
    unheld = total - counted(groups) + sum(chosen.map(({ count, findings }) => count - findings.length));
    const isOpen = (at: number): boolean => forPrint || q !== "" || startsOpen(at, shown.length);
    draw(list, html`${shown.map((match, at) => ruleDetails(match.group, data, { ...match, open: isOpen(at) }))}`);

    const count = sum(shown.map(({ matches }) => matches.length));
    const share = count < total ? `${formatNumber(count)} of ` : "";
    const caveat = `${countOf(unheld, "more finding was", "more findings were")} counted but not kept, so search, export and print leave them out. For all of them, run again with a higher --max-findings.`;
    filters.show(settings, {
      count,
      tally: share + countOf(total, "finding"),
      caveat: unheld > 0 ? caveat : undefined,
    });
  };
}

function searchable({ rule, title }: ShownGroup): Searchable<Finding> {
  return { addresses: ({ url, file }) => [url, file], texts: ({ message }) => [message, rule, title] };
}

/** Short rules are printed whole, and the long ones share what is left. */
function shareOutPaper(shown: Match[]): void {
  let left = PRINTED_ROWS;
  for (const [at, match] of shown.toSorted((a, b) => a.matches.length - b.matches.length).entries()) {
    match.rows = Math.min(match.matches.length, Math.floor(left / (shown.length - at)));
    left -= match.rows;
  }
}
