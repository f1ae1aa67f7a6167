import type { Place } from "../base/finding.js";
import type { HostName } from "../options/common.js";
import type { Site } from "../protocol/site.js";
import type { HostConfig } from "./config.js";
import type { DeployedFiles } from "./deployed-files.js";
import type { OnFault } from "./faults.js";
import type { HostedProject } from "./project.js";

export interface Header {
  value: string;
  rule: Place;
}

/** Those that the host's rules set, by lower-case name. */
export type HostHeaders = ReadonlyMap<string, Header>;

/** What a host answers to a search engine's request. */
export type Answer = (
  | { kind: "file"; file: string; headers: HostHeaders; rewritten?: boolean }
  | { kind: "redirect"; status: number; location: string }
  | { kind: "error"; status: number }
  /** A function or another server answers. */
  | { kind: "unknown" }
) & {
  /** The rule that decided it. Absent where the host did what it does by itself. */
  rule?: Place;
  /** The file that would have answered but for that rule, where the rule leaves it other addresses. */
  hides?: string;
  /** A rule that was passed over because its condition cannot be judged, and that may decide instead. */
  unjudged?: Place;
};

/** Gives the answer for a spelt URL on the site's origin. Files are named as on disk, and locations are spelt URLs. */
export type Router = (url: string) => Answer;

export interface Host {
  name: HostName;
  /** As people write it. */
  title: string;
  /** Why it is thought to be the host, to follow "by": a file, the site's address. Absent if it was named. */
  evidence?: string;
  /** Nothing speaks for it but files that another host reads too. */
  isPresumed?: boolean;
  answer: Router;
}

/** One folder on one host. */
export interface Deployment {
  site: Site;
  files: DeployedFiles;
  /** The host's own config file, if the project has one. */
  config?: HostConfig;
  project: HostedProject;
  report: OnFault;
}

/** What each host's file exports. */
export interface HostModule {
  /** The folders that a config deploys, as written. Empty if it names none, and undefined if it is not for a site. */
  foldersIn?(config: HostConfig): string[] | undefined;
  routerFor(deployment: Deployment): Router | Promise<Router>;
}

export const NOT_FOUND: Answer = { kind: "error", status: 404 };
