import { fileURLToPath } from "node:url";
import { redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import type { Place } from "../base/finding.js";
import { quote } from "../base/wording.js";
import type { ClientOptions } from "../http/client.js";
import type { ReadOptions } from "../options/read.js";
import type { Robots } from "../protocol/robots.js";
import type { Delivery } from "./arrival.js";
import type { StoredBytes } from "./bytes.js";
import type { Detail, ReadFault } from "./fault.js";

/** Tests put their own DNS in, and a crawl its pace and bounds. */
export type TargetOptions = Pick<ReadOptions, "site" | "crawl" | "signal" | "onProgress"> &
  Pick<ClientOptions, "resolver" | "pace" | "refusal">;

/** A line of robots.txt or a row of an index. */
export interface Mention {
  loc: string;
  place: Pick<ReadFault, keyof Place | "excerpt">;
}

/** A sitemap that can be opened. */
export interface Lead {
  /** The same for every way to name one file. */
  key: string;
  name: string;
  address?: string | undefined;
  path?: string | undefined;
  /** Absent for what the user named, whose failure ends the run. */
  mention?: Mention | undefined;
  /** After a redirect, it also gives the key and address of where that led. */
  open(): Promise<StoredBytes & { key?: string; address?: string; delivery?: Delivery; standIn?: ReadFault }>;
}

export interface FoundRobots {
  name: string;
  robots: Robots;
}

/** What the user named: a file, a folder, a sitemap's URL or a site's. */
export interface Target {
  /** How many files to fetch ahead of the one being read. */
  readonly lookahead: number;
  /** Whether the sitemaps that `--add-sitemap` put into our index are within its reach. */
  readonly hasAdded: boolean;
  /** Its top-level sitemaps, and what was wrong on the way to them. */
  start(): Promise<(Lead | ReadFault)[]>;
  childrenOf(index: Lead, rows: Mention[]): (Lead | ReadFault)[];
  /** The robots.txt that governs an origin, where there is one within reach. A fault or a string says why it could not be read. */
  robotsFor(origin: string): Promise<FoundRobots | ReadFault | string | undefined>;
  close(): Promise<void>;
}

/** A target from a program, as a path or an http(s) address. */
export function targetName(target: string | URL): string {
  if (target instanceof URL) return target.protocol === "file:" ? fileURLToPath(target) : target.href;
  if (typeof target === "string" && target !== "") return target;
  throw new SitemapError("usage", `${quote(target)} is not a target.`, { hint: "Name a file, a folder or a URL." });
}

export function mentionsIn({ name, robots }: FoundRobots): Mention[] {
  return robots.sitemaps.map(({ url, line }) => ({ loc: url, place: { file: name, line, column: 1 } }));
}

/** The fault of a mention that leads nowhere. */
export function deadEnd(mention: Mention | undefined, detail: Detail): ReadFault {
  return { rule: "index-unreachable", ...mention?.place, target: mention && redactUrl(mention.loc), ...detail };
}

export function unnamedInRobots(
  robotsName: string,
  sitemapUrl: string,
  message = "robots.txt has no Sitemap line.",
): ReadFault {
  return {
    rule: "robots-no-sitemap",
    file: robotsName,
    message,
    hint: `Crawlers find a sitemap only there. Add: Sitemap: ${sitemapUrl}`,
  };
}
