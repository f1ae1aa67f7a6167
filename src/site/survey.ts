import type { RunOptions } from "../base/progress.js";
import type { Fault, Log } from "../findings/log.js";
import type { Host } from "../hosting/host.js";
import type { CrawlOptions, HostName } from "../options/common.js";
import type { InspectorSettings } from "../page/inspect.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import type { LinkIndex } from "./link-index.js";
import type { KnownPages } from "./outage/symptom.js";
import type { Outlines } from "./outlines.js";
import type { Seeds } from "./seeds/seeds.js";

export interface SurveyOptions extends Omit<InspectorSettings, "site" | "spelling" | "preview" | "robots">, RunOptions {
  site: Site;
  crawl?: CrawlOptions;
  hosting?: HostName | "none";
  /** A crawl reads the site's own sitemap and feeds into it, and visits their URLs too. */
  seeds?: Seeds;
  /** A crawl stows its pages' outlines there. Without it, they are dropped. */
  outlines?: Outlines;
  log: Pick<Log, "warn" | "note">;
  /** With it, an outage is told from a change of the site. Without, every answer is taken at its word. */
  known?: KnownPages;
}

/** What a folder, a crawl or the fetching of a list showed of a site. */
export interface Survey {
  /** In the same order whenever the site is the same. */
  visits: Visit[];
  /** For a folder: who may serve it, the likeliest first. `follow` says where an address leads there. */
  hosts?: Host[];
  /** The text of the robots.txt that the server gave. */
  robots?: string;
  /** Why some pages were not reached, if so. */
  cutShort?: { reason: string; byUser: boolean };
  /** The site did not answer as itself. The visits that cannot be believed are `unreachable`. */
  outage?: Fault;
  /** If `links` was asked for, it has kept those of every page. */
  links?: LinkIndex;
  /** The addresses that would not have been visited without `seeds`. */
  seeded?: Set<string>;
  /** Whether links into a trap were left unfollowed. Every known URL was still visited. */
  trapped?: boolean;
  /** Whether that happened in the section of this URL, so that a page that was not fetched may well link to it. */
  nearTrap?(url: string): boolean;
}

/** The part of the options that reading a page needs, as plain data. */
export function inspectorSettings(options: SurveyOptions): InspectorSettings {
  const { site, content, fingerprint, links, images, videos, news, include, exclude, documents } = options;
  const reading = { content, fingerprint, links, images, videos, news };
  return { site: site.base, spelling: site.options, include, exclude, documents, ...reading };
}
