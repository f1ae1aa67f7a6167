import { MAX_ROBOTS_BYTES, parseRobots, type Robots } from "../protocol/robots.js";
import { isChallenge, isChallengePage } from "./challenge.js";
import type { HttpClient } from "./client.js";
import { RequestError } from "./failure.js";
import type { HttpResponse } from "./response.js";
import { describeStatus } from "./retry.js";

export interface FetchedRobots {
  url: string;
  /** `absent` allows everything, and `unreachable` disallows everything. */
  state: "found" | "absent" | "unreachable";
  /** What `robots` was parsed from. When there is no file, this is text that has the same effect. */
  text: string;
  robots: Robots;
  /** Why it is unreachable. `kind` is `status` when the server did answer. */
  error?: RequestError;
  /** If it counts as absent only because we were refused: words that follow "robots.txt". */
  refusal?: string;
}

/**
 * Fetches an origin's robots.txt and reads the outcome by RFC 9309: a 4xx or endless redirects mean that there is none,
 * and a 5xx or network failure that nothing may be fetched. Like Google, it counts 429 with the 5xx.
 * Applying Crawl-delay is the crawler's choice: `client.paceOf(origin).setCrawlDelay(seconds)`.
 */
export async function fetchRobots(client: HttpClient, origin: string): Promise<FetchedRobots> {
  const url = `${origin}/robots.txt`;
  const outcome = (state: FetchedRobots["state"], text = ""): FetchedRobots => ({
    url,
    state,
    text,
    robots: parseRobots(text),
  });
  try {
    return await client.fetch(url, async (response) => {
      const text = await readRobots(url, response);
      return { ...outcome(text === undefined ? "absent" : "found", text), refusal: refusalOf(response, text) };
    });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    if (error.kind === "redirects") return outcome("absent");
    return { ...outcome("unreachable", "User-agent: *\nDisallow: /"), error };
  }
}

function refusalOf(response: HttpResponse, text = ""): string | undefined {
  const answer = `answered ${describeStatus(response.status)}`;
  if (isChallenge(response) || isChallengePage(text)) return `${answer} with a firewall's challenge`;
  return response.status === 401 || response.status === 403 ? answer : undefined;
}

async function readRobots(url: string, response: HttpResponse): Promise<string | undefined> {
  if (response.status >= 500 || response.status === 429) {
    const hint = "Crawlers stay away from a site whose robots.txt fails. Make it answer 200 or 404.";
    const reason = `it ${refusalOf(response) ?? `answered ${describeStatus(response.status)}`}`;
    throw new RequestError(url, { kind: "status", reason, hint });
  }
  if (!response.ok) return undefined;
  const { bytes, truncated } = await response.prefix(MAX_ROBOTS_BYTES);
  // Half a rule would block or allow more than the whole one does.
  const end = truncated ? Math.max(bytes.lastIndexOf("\n"), bytes.lastIndexOf("\r"), 0) : bytes.length;
  return new TextDecoder().decode(bytes.subarray(0, end));
}
