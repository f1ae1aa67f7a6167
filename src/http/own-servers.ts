import type { RobotsPolicy } from "../protocol/robots.js";

/** The origins of the servers that this process has started, and that serve nobody else. */
export const ownServers = new Set<string>();

/** The seconds to leave between requests. A site's Crawl-delay is meant for its public server. */
export function crawlDelayAt(origin: string, policy: RobotsPolicy | undefined): number {
  return ownServers.has(origin) ? 0 : (policy?.crawlDelay ?? 0);
}
