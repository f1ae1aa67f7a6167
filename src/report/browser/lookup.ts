import type { PageRow } from "../../audit/pages/row.js";
import { escapeRegExp } from "../../base/text.js";
import { countOf } from "../../base/wording.js";
import { barePath } from "../../protocol/url-style.js";
import { sharedHint } from "../groups.js";
import type { ShownGroup } from "../html/about.js";
import { ruleDetails } from "../html/findings.js";
import { card, headline } from "../html/labels.js";
import { fileName, lookupLink, outLink, readable, viewAddress } from "../html/links.js";
import { type Html, html } from "../html/markup.js";
import { FATES } from "../html/old-urls.js";
import { Address, addressKey, looseKey } from "./address.js";
import type { Data } from "./data.js";
import { draw } from "./dom.js";
import { factList, lines } from "./facts.js";
import { oldUrlFacts } from "./old-urls-table.js";
import { pageFacts, pageHeadline } from "./page-answer.js";
import type { Draw } from "./route.js";
import { storyCard } from "./story.js";

const NEAR_MISSES = 5;

/** All that the report knows of one address. */
export function lookupView(view: HTMLElement, data: Data): Draw {
  return ({ url = "" }) => draw(view, answer(new Address(url, data.site), data));
}

/** Two URLs may differ only in their escapes, so the very spelling goes first. */
function rowAt<Row extends { url: string }>(rows: readonly Row[], address: Address): Row | undefined {
  return rows.find(({ url }) => address.urls.includes(url)) ?? rows.find(({ url }) => address.matches(addressKey(url)));
}

function answer(address: Address, data: Data): Html {
  const old = rowAt(data.oldUrls, address);
  const exact = rowAt(data.pages, address);
  const near = exact ? [] : nearMisses(address.urls[0] ?? "", data);
  const page = exact ?? (old ? undefined : fileAt(address, near));
  const url = page?.url ?? old?.url ?? address.urls[0] ?? "";
  const groups = groupsAbout(url, data);
  const count = groups.reduce((sum, group) => sum + group.count, 0);
  // That an address is not listed matters less than what became of the page that was there.
  const fate = old && old.outcome !== "kept" && !page?.listed && FATES[old.outcome];
  const facts = [
    ...(page ? pageFacts(fate ? { ...page, redirects: undefined } : page, data) : []),
    ...(old ? oldUrlFacts(old, data) : []),
  ];
  const findings = groups.map((group) =>
    ruleDetails(group, data, { matches: group.findings, rows: group.count, open: true }),
  );
  return html`<div class="card">
      <p class="subject"><bdi>${readable(url)}</bdi> ${outLink(url)}</p>
      ${fate ? headline(fate.tone, fate.label, `This old URL ${fate.meaning}.`) : page ? pageHeadline(page, count, data) : unseen(url, count, data)}
      ${factList(facts)}
      ${cutShort(data)}
    </div>
    ${!page && near.length > 0 && card("near", "Did you mean", lines(near.map((row) => lookupLink(row.url, data))))}
    ${count > 0 && html`<div class="list">${findings}</div>`}
    ${page && data.hasStories && storyCard(url, page.story ?? {}, data)}`;
}

/** The findings about this very URL, new and known. */
function groupsAbout(url: string, { groups, known }: Data): ShownGroup[] {
  const key = addressKey(url);
  return [...groups, ...known.groups].flatMap((group) => {
    const findings = group.findings.filter((finding) => finding.url !== undefined && addressKey(finding.url) === key);
    const own = { id: `lookup-${group.id}`, findings, count: findings.length, stake: {}, hint: sharedHint(findings) };
    return findings.length > 0 ? { ...group, ...own } : [];
  });
}

function cutShort({ groups, known }: Data): Html | false {
  const cut = groups.filter((group) => group.count > group.findings.length).map(({ rule }) => rule);
  if (known.groups.reduce((rest, { count }) => rest - count, known.total) > 0) cut.push("the baseline");
  const text = `The report holds only some findings of ${cut.join(", ")}, so this address may have more.`;
  return cut.length > 0 && html`<p class="caveat">${text}</p>`;
}

function unseen(url: string, findings: number, data: Data): Html {
  const { site = "", files, sampled, compared, complete } = data;
  const file = files.find((own) => own === url || site + fileName(own, data) === url);
  if (file) {
    const link = html`<a href="${viewAddress("findings", { q: file })}">See its findings</a>`;
    return headline("neutral", "A sitemap file", html`It was read in this audit. ${data.groups.length > 0 && link}`);
  }
  const say = (text: string): Html => headline("neutral", "Not seen in this audit", text, "?");
  if (findings > 0) return say(`No page was read at this address, but it has ${countOf(findings, "finding")}.`);
  if (!`${url}/`.startsWith(site)) return say(`The audit covers only ${site}`);
  if (sampled)
    return say("The audit looked at a sample of the sitemap, which does not hold this address. It may well be listed.");
  if (!compared || !complete)
    return say("Only a part of the sitemap or the site was read, and this address was not in it.");
  return say("The sitemap does not list it, and no page that was read links to it. Whether it exists is not known.");
}

function nearMisses(url: string, { pages }: Data): PageRow[] {
  const key = looseKey(url);
  // Most rows fail this quicker test.
  const name = new RegExp(escapeRegExp(key.includes("/") ? key.slice(key.lastIndexOf("/") + 1) : ""), "i");
  return pages.filter((row) => name.test(addressKey(row.url)) && looseKey(row.url) === key).slice(0, NEAR_MISSES);
}

/** A folder's `a.html` has one row, with no status, whether its host serves it as that, `/a` or `/a/`. */
function fileAt({ urls }: Address, near: PageRow[]): PageRow | undefined {
  const bare = (url: string): string => barePath(addressKey(url));
  return near.find((row) => row.status === undefined && urls.some((url) => bare(url) === bare(row.url)));
}
