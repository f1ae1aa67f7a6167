import { type Answer, type Bot, isIndexed, lastCrawled, type Story, wasFetched } from "../../audit/indexing/story.js";
import { countOf } from "../../base/wording.js";
import type { Names } from "../html/about.js";
import { describeVisits } from "../html/engines.js";
import { badge, card } from "../html/labels.js";
import { lookupLink } from "../html/links.js";
import { type Html, html } from "../html/markup.js";
import { aside, factList } from "./facts.js";

export function answerBadge(answer: Answer): Html {
  return answer === "yes" ? badge("Yes", "good") : answer === "no" ? badge("No", "error") : badge("Unknown", "neutral");
}

/** What the search engines did with one URL, and how that is known. */
export function storyCard(url: string, story: Story, names: Names): Html {
  const { status, traffic } = story;
  const days = traffic?.from && traffic.to ? `, ${traffic.from} to ${traffic.to}` : "";
  const facts = factList([
    ["Fetched by Googlebot", fetchOf(story, "googlebot")],
    ["Fetched by Bingbot", story.bingbot !== undefined && fetchOf(story, "bingbot")],
    ["Indexed by Google", html`${answerBadge(isIndexed(story))} ${aside(indexBasis(story))}`],
    [
      "Google's canonical",
      status?.canonical && (status.canonical === url ? "Itself" : lookupLink(status.canonical, names)),
    ],
    [
      "In Google's results",
      traffic && `${countOf(traffic.clicks, "click")}, ${countOf(traffic.impressions, "impression")}${days}`,
    ],
  ]);
  return card("story", "What the search engines did", html`${facts}`);
}

function fetchOf(story: Story, bot: Bot): Html {
  const [visits, answer] = [story[bot], wasFetched(story, bot)];
  const logged = visits
    ? `${countOf(visits.visits, "visit")}, the last on ${describeVisits(visits)}.`
    : visits === null && `${describeVisits(null)}.`;
  const told = bot === "googlebot" && !visits && answer !== "unknown" && byGoogle(story);
  return html`${answerBadge(answer)} ${aside([logged, told].filter(Boolean).join(" "))}`;
}

function byGoogle(story: Story): string {
  const date = lastCrawled(story)?.slice(0, 10);
  if (date) return `Google says that it last did on ${date}.`;
  if (isIndexed(story) === "yes") return "It must have, since Google has indexed it.";
  return story.status?.lastCrawled === null ? "Google says that it never has." : "";
}

function indexBasis({ status, traffic }: Story): string {
  if (!status) return traffic?.impressions ? "It was shown in search results." : "Google has said nothing of this URL.";
  const source = status.source === "export" ? "a Search Console export" : "URL Inspection";
  return `${status.reason ? `“${status.reason}”, by` : "By"} ${source}${status.date ? ` of ${status.date}` : ""}.`;
}
