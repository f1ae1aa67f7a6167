import type { IndexStatus, SearchTraffic } from "../../engines/index-status.js";
import { spellUrl, urlKey, withoutFragment } from "../../protocol/url.js";

export const BOTS = ["googlebot", "bingbot"] as const;

export type Bot = (typeof BOTS)[number];

export const BOT_NAMES: Record<Bot, string> = { googlebot: "Googlebot", bingbot: "Bingbot" };

/** What the server's logs show of one bot at one URL. */
export interface BotVisits {
  visits: number;
  /** The time of the latest, in UTC. */
  lastFetch: string;
  /** What the latest was answered with. */
  lastStatus: number;
}

/** What the search engines did with one URL. A part that is absent is not known. */
export interface Story {
  /** From the logs. `null` if they cover the URL and show no fetch of it. */
  googlebot?: BotVisits | null;
  bingbot?: BotVisits | null;
  status?: IndexStatus;
  traffic?: SearchTraffic;
}

export type Answer = "yes" | "no" | "unknown";

/** Google's own verdict counts first. Without one, a page that was shown in results is taken to be indexed. */
export function isIndexed({ status, traffic }: Story = {}): Answer {
  if (status) return status.indexed ? "yes" : "no";
  return traffic?.impressions ? "yes" : "unknown";
}

/** Why Google has not indexed the URL, in its own words. */
export function googleReason({ status }: Story = {}): string {
  return status?.reason ?? "No reason given";
}

/** Whether the bot has fetched the URL: in the days of the logs or, by Google's word, at any time. */
export function wasFetched(story: Story = {}, bot: Bot = "googlebot"): Answer {
  if (story[bot]) return "yes";
  if (bot === "googlebot" && (story.status?.lastCrawled || isIndexed(story) === "yes")) return "yes";
  return story[bot] === null || (bot === "googlebot" && story.status?.lastCrawled === null) ? "no" : "unknown";
}

/** Googlebot's latest known fetch. */
export function lastCrawled({ googlebot, status }: Story = {}): string | undefined {
  const [logged, told] = [googlebot?.lastFetch, status?.lastCrawled ?? undefined];
  return logged === undefined || (told !== undefined && Date.parse(told) > Date.parse(logged)) ? told : logged;
}

/** Each input fills in its own parts, under any spelling of the URL. An old URL may be of another host. */
export class Stories {
  readonly #byKey = new Map<string, Story>();

  find(url: string): Story | undefined {
    return this.#byKey.get(storyKey(url));
  }

  /** The URL's story, begun if it has none. */
  open(url: string): Story {
    const key = storyKey(url);
    const story = this.#byKey.get(key) ?? {};
    this.#byKey.set(key, story);
    return story;
  }
}

/** To an engine, a URL with a tracking parameter or without its final slash is another URL. */
export function storyKey(url: string): string {
  return urlKey(withoutFragment(spellUrl(url) ?? url));
}
