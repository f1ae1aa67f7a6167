import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGzip } from "node:zlib";
import { now } from "../../base/clock.js";
import { each, joined } from "../../base/pieces.js";
import { groupByRule, sharedHint } from "../groups.js";
import { toJson } from "../json.js";
import type { Report } from "../report.js";
import { coverageChart, outcomeChart } from "./audit-charts.js";
import { commonFolder, filesSection } from "./files-table.js";
import type { EmbeddedGroup } from "./finding-row.js";
import { findingsSection } from "./findings.js";
import { lastmodChart } from "./lastmod-chart.js";
import { Html, html } from "./markup.js";
import { verdictSection } from "./verdict.js";

const NAMED_TARGETS = 3;

/** One file that needs nothing else. Its policy lets it run its own script only, and load nothing. */
export async function render(report: Report): Promise<Generator<string>> {
  const { command, targets, result, version } = report;
  const [script, styles] = await Promise.all([bundled("page.js"), bundled("page.css")]);
  const scriptHash = createHash("sha256").update(script.text).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  const folder = commonFolder(result.files);
  const groups = groupByRule(result).map((group) => ({ ...group, hint: sharedHint(group.findings), folder }));
  const today = new Date(now());
  const date = today.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  const named = targets.slice(0, NAMED_TARGETS).join(", ") + (targets.length > NAMED_TARGETS ? ", …" : "");
  const subject = (result.site ?? named).replace(/^https:\/\/|\/$/g, "");
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>Sitemap ${command}: ${subject}</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
${groups.length > 0 && html`<a class="skip" href="#findings">Skip to the findings</a>`}
<header>
  <p class="kicker">Sitemap ${command}</p>
  <h1>${subject}</h1>
  <p class="caption"><time datetime="${today.toISOString()}">${date}</time></p>
</header>
<main>
  ${verdictSection(report, groups)}
  ${result.coverage && coverageChart(result.coverage)}
  <div class="pair">${result.outcomes && outcomeChart(result.outcomes)}${lastmodChart(result.lastmodByMonth, today)}</div>
  ${filesSection(result.files, folder)}
  ${groups.length > 0 && findingsSection(groups)}
</main>
<footer class="caption">
  An error is what the sitemap protocol forbids or a search engine rejects. A warning is what they tolerate or advise
  against. Made with sitemapsmith ${version}.
</footer>
`;
  const data =
    groups.length > 0 &&
    html`<script id="data" type="application/gzip">${await pack(groups)}</script><script>${script}</script>`;
  return each([page, html`${data}\n</body>\n</html>\n`], ({ text }) => text);
}

/** The build makes these from src/report/browser, and puts them beside the folder of the CLI's bundle. */
async function bundled(name: string): Promise<Html> {
  return new Html(await readFile(new URL(`../browser/${name}`, import.meta.url), "utf8"));
}

/** Compressed, 100,000 findings still fit in an email. Base64 cannot close the element that holds it. */
async function pack(groups: EmbeddedGroup[]): Promise<Html> {
  const json = toJson(
    groups.map((group) => ({ ...group, findings: group.findings.values() })),
    "",
  );
  return new Html((await buffer(Readable.from(joined(json)).pipe(createGzip()))).toString("base64"));
}
