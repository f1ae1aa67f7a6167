import type { Site } from "../protocol/site.js";
import type { Visit } from "../site/visit.js";

/** What a folder or a running site showed, ready to be asked about each listed URL. */
export interface Survey {
  site: Site;
  /** A folder cannot show how its host will treat `/a`, `/a/` and `/a.html`. */
  offline: boolean;
  visits: Visit[];
  /** What is at a spelt URL, or undefined if that is not known. */
  find(url: string): Visit | undefined;
  linkedFrom(url: string): string | undefined;
  /** Whether a URL lies in an endless section, of which only a part was read. */
  nearTrap?(url: string): boolean;
  /** Why some of the site's links were not seen, if so. */
  partial: string | undefined;
  /** What no crawl could read, such as failing pages. The crawl still counts as whole. */
  blindSpots: string[];
}
