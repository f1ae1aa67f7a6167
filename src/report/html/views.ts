import { countPages } from "../../audit/pages/sections.js";
import { formatNumber } from "../../base/wording.js";
import type { Report } from "../report.js";
import type { About } from "./about.js";
import { coverageChart, outcomeChart } from "./audit-charts.js";
import { baselineCard } from "./baseline.js";
import { listView } from "./controls.js";
import { enginesView } from "./engines.js";
import { filesCard } from "./files-table.js";
import { findingControls, findingsView } from "./findings.js";
import { funnelCard } from "./funnel.js";
import { lastmodChart } from "./lastmod-chart.js";
import type { View } from "./links.js";
import { type Html, html } from "./markup.js";
import { oldUrlsCard, oldUrlsView } from "./old-urls.js";
import { pagesView } from "./page-filters.js";
import { sectionsCard } from "./section-tree.js";
import { verdictSection } from "./verdict.js";

interface Tab {
  view: View;
  label: string;
  count?: number;
  content: Html;
}

/** The script shows one view at a time. Without it, those that need none follow each other. */
export function tabsAndViews(report: Report, about: About, today: Date): Html {
  const { summary, pages, against, indexing } = report.result;
  const { known } = about;
  const tabs: Tab[] = [{ view: "overview", label: "Overview", content: overview(report, about, today) }];
  if (about.groups.length > 0) {
    const count = summary.errors + summary.warnings;
    tabs.push({ view: "findings", label: "Findings", count, content: findingsView(about.groups, about) });
  }
  if (known.total > 0) {
    const content = listView("known", "Known findings", findingControls(known.groups));
    tabs.push({ view: "known", label: "Known", count: known.total, content });
  }
  if (pages) tabs.push({ view: "pages", label: "Pages", count: pages.length, content: pagesView(pages, about) });
  if (against) tabs.push({ view: "old-urls", label: "Old URLs", count: against.length, content: oldUrlsView(against) });
  if (indexing) tabs.push({ view: "engines", label: "Search engines", content: enginesView(indexing, about) });
  const links = tabs.map(
    ({ view, label, count }) =>
      html`<a href="#${view}">${label}${count !== undefined && html` <span class="kind">${formatNumber(count)}</span>`}</a>`,
  );
  return html`${tabs.length > 1 && html`<nav id="tabs" class="scripted" aria-label="Parts of the report">${links}</nav>`}
<main>
  ${tabs.map(({ content }) => content)}
  ${pages && html`<section id="lookup" class="view scripted"></section>`}
</main>`;
}

function overview(report: Report, about: About, today: Date): Html {
  const { summary, pages = [], lastmodByMonth, against, indexing } = report.result;
  const hasPages = pages.some(({ listed, missing }) => listed || missing);
  return html`<div id="overview" class="view">
    ${verdictSection(report, about)}
    ${baselineCard(report.result, about)}
    ${hasPages && about.compared && coverageChart(countPages(pages), about)}
    ${hasPages && sectionsCard(pages, about)}
    ${against && oldUrlsCard(against)}
    ${indexing && funnelCard(indexing)}
    <div class="pair">${hasPages && outcomeChart(pages, about)}${summary.urls > 0 && lastmodChart(lastmodByMonth, today)}</div>
    ${summary.files > 0 && filesCard(report.result, about)}
  </div>`;
}
