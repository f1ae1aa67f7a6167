import { SitemapError } from "../base/error.js";
import { countOf, formatNumber } from "../base/wording.js";
import type { Fault, Log } from "../findings/log.js";
import { RequestError } from "../http/failure.js";
import type { FetchedRobots } from "../http/robots.js";
import { SEARCH_AGENT } from "../protocol/robots.js";
import { originOf } from "../protocol/url.js";
import type { Arrival } from "../read/arrival.js";
import { RemoteTarget } from "../read/remote.js";
import { ReplyError } from "../read/reply-error.js";
import type { TargetOptions } from "../read/target.js";
import { Walker } from "../read/walk.js";
import type { CheckedFile } from "./result.js";

const USER_AGENT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)";
/** A firewall treats the files of an index alike. */
const MAX_FILES = 5;
const AS_GOOGLEBOT = "With Googlebot's user agent";
const CAVEAT =
  "A firewall that verifies addresses treats the real Googlebot differently: it may refuse this imitation and let Google in, or the reverse. The live test of Search Console's URL Inspection asks from Google's own addresses.";

/** Only a warning, since the real Googlebot may be let in. */
const GOOGLEBOT_ALONE = {
  field: "User-Agent",
  value: "Googlebot",
  hint: "Look for a rule on the user agent in the firewall, the CDN or a security plugin.",
  tolerated: true,
};

/** A fault where Googlebot alone is stopped, and words for any other. */
type Difference = Fault | string | undefined;

/** What came of asking for one file. `failure` is set if no sitemap did. */
interface Outcome {
  urls: number;
  fetch?: Arrival;
  failure?: string;
}

/** Asks again for robots.txt and the first of a target's files, and reports what differs. */
export async function compareAsGooglebot(
  name: string,
  ours: RemoteTarget,
  files: readonly CheckedFile[],
  options: TargetOptions,
  log: Log,
): Promise<void> {
  const header = options.crawl?.header?.filter((line) => !/^\s*user-agent\s*:/i.test(line));
  const twin = new RemoteTarget(name, { ...options, crawl: { ...options.crawl, header, userAgent: USER_AGENT } });
  try {
    const asked = files.slice(0, MAX_FILES);
    const differences = [compareRobots(await ours.ownRobots(), await twin.ownRobots(), asked)];
    for (const file of asked) {
      const outcome = await ask(twin, ours.addressOf(file.file), options);
      if (outcome.fetch) file.fetchAsGooglebot = outcome.fetch;
      differences.push(compareFile(file, outcome));
    }
    const found = differences.filter((difference) => difference !== undefined);
    if (found.length === 0) found.push(`robots.txt and ${countOf(asked.length, "sitemap file")} fared the same.`);
    for (const difference of found) {
      if (typeof difference === "string") log.note(`${AS_GOOGLEBOT}, ${difference}`);
      else log.add({ ...difference, ...GOOGLEBOT_ALONE, message: `${AS_GOOGLEBOT}: ${difference.message}` });
    }
    log.note(CAVEAT);
    if (header?.length) log.note("Those requests carried your --header, which the real Googlebot does not send.");
  } finally {
    await twin.close();
  }
}

function compareRobots(ours: FetchedRobots, theirs: FetchedRobots, files: readonly CheckedFile[]): Difference {
  const file = ours.url;
  if (theirs.error && !ours.error)
    return { rule: "robots-unreachable", file, message: `robots.txt failed: ${theirs.error.reason}.` };
  if (theirs.refusal && !ours.refusal) return { rule: "fetch-blocked", file, message: `robots.txt ${theirs.refusal}.` };
  const closes = ({ robots }: FetchedRobots, url: string): boolean =>
    robots.policyFor(SEARCH_AGENT).blockedBy(url.slice(originOf(url).length)) !== undefined;
  if (files.some((sitemap) => closes(theirs, sitemap.file) && !closes(ours, sitemap.file))) {
    return { rule: "fetch-blocked", file, message: "robots.txt has other rules, which disallow the sitemap." };
  }
  return theirs.text === ours.text ? undefined : "robots.txt is not the same.";
}

function compareFile({ file, format, urls, fetch }: CheckedFile, theirs: Outcome): Difference {
  const wasRead = format !== "unknown";
  if (theirs.failure !== undefined)
    return wasRead ? { rule: "fetch-blocked", file, message: theirs.failure } : undefined;
  if (!wasRead) return `${file} does arrive, so Google may not be stopped. To check it, send that --user-agent.`;
  if (theirs.urls !== urls)
    return `${file} has ${countOf(theirs.urls, "entry", "entries")}, not ${formatNumber(urls)}.`;
  return theirs.fetch?.url === fetch?.url ? undefined : `${file} comes from ${theirs.fetch?.url}`;
}

async function ask(target: RemoteTarget, url: string, { signal }: TargetOptions): Promise<Outcome> {
  const outcome: Outcome = { urls: 0 };
  try {
    for await (const event of new Walker({ follow: false, signal }).walk(target, [target.leadTo(url)])) {
      if (!("rows" in event)) continue;
      outcome.urls += event.rows.length;
      outcome.fetch = event.file.delivery?.fetch;
      if (event.file.format === "unknown") outcome.failure = event.faults[0]?.message;
    }
    return outcome;
  } catch (error) {
    if (!(error instanceof SitemapError)) throw error;
    return {
      urls: 0,
      failure: error instanceof RequestError ? `${error.reason}.` : error.message,
      fetch: error instanceof ReplyError ? error.fetch : undefined,
    };
  }
}
