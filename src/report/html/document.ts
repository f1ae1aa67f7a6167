import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { now } from "../../base/clock.js";
import { each } from "../../base/pieces.js";
import { groupByRule, sharedHint } from "../groups.js";
import type { Report } from "../report.js";
import type { About, ShownGroup } from "./about.js";
import { commonFolder } from "./files-table.js";
import { Html, html } from "./markup.js";
import { pack, packPages } from "./pack.js";
import { tabsAndViews } from "./views.js";

const NAMED_TARGETS = 3;

const LOOKUP = html`<form id="ask" class="scripted" role="search">
    <input type="search" placeholder="Paste a URL or path" aria-label="Look up a URL or path" required
      autocomplete="off" autocapitalize="off" spellcheck="false">
    <button>Look up</button>
  </form>`;

/** One file that needs nothing else. Its policy lets it run its own script only, and load nothing. */
export async function render(report: Report): Promise<Generator<string>> {
  const { command, targets, result, version } = report;
  const [script, styles] = await Promise.all([bundled("page.js"), bundled("page.css")]);
  const scriptHash = createHash("sha256").update(script.text).digest("base64");
  const policy = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  const about = aboutOf(result);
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
<header>
  <div>
    <p class="kicker">Sitemap ${command}</p>
    <h1>${subject}</h1>
    <p class="caption"><time datetime="${today.toISOString()}">${date}</time></p>
  </div>
  ${result.pages && LOOKUP}
</header>
<p id="unloaded" class="caveat" hidden>The file is not whole, or this browser is too old to read its lists. Only the overview and the first findings of each rule are shown.</p>
${tabsAndViews(report, about, today)}
<footer class="caption">
  An error is what the sitemap protocol forbids or a search engine rejects. A warning is what they tolerate or advise
  against. Made with sitemapsmith ${version}.
</footer>
<script>${script}</script>
`;
  return each(withData(page, about, result), ({ text }) => text);
}

function shownGroups(result: Parameters<typeof groupByRule>[0], prefix = ""): ShownGroup[] {
  return groupByRule(result).map((group) => ({ ...group, id: prefix + group.rule, hint: sharedHint(group.findings) }));
}

function aboutOf(result: Report["result"]): About {
  const { site, files, coverage, baseline, outcomes = {}, sections = [] } = result;
  const known = shownGroups({ findings: baseline?.knownFindings ?? [], counts: {} }, "known-");
  const withRows = sections.reduce((sum, { listed }) => sum + listed, 0);
  return {
    site,
    folder: commonFolder(files),
    files: files.map(({ file }) => file),
    groups: shownGroups(result),
    known: {
      groups: known.map((group) => ({ ...group, known: true, count: group.findings.length })),
      total: baseline?.known ?? 0,
    },
    hasStories: result.indexing !== undefined,
    sampled: withRows < Object.values<number>(outcomes).reduce((sum, count) => sum + count, 0),
    compared: coverage !== undefined,
    complete: coverage?.complete === true,
  };
}

/** The lists come last, so that the overview is drawn while they load. */
function* withData(page: Html, about: About, { pages = [], against = [] }: Report["result"]): Generator<Html> {
  yield page;
  const { groups, known } = about;
  const bare = (own: ShownGroup[]): ShownGroup[] => own.map((group) => ({ ...group, findings: [] }));
  yield* pack("about", [{ ...about, groups: bare(groups), known: { ...known, groups: bare(known.groups) } }]);
  for (const { id, findings } of [...groups, ...known.groups]) yield* pack(id, findings);
  yield* pack("old-urls", against);
  yield* packPages(pages);
  yield html`<div id="end"></div>\n</body>\n</html>\n`;
}

/** The build makes these from src/report/browser, and puts them beside the folder of the CLI's bundle. */
async function bundled(name: string): Promise<Html> {
  return new Html(await readFile(new URL(`../browser/${name}`, import.meta.url), "utf8"));
}
