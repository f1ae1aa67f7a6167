import type { CheckRun } from "../check/run.js";
import type { AuditOptions } from "../options/audit.js";
import type { Site } from "../protocol/site.js";
import type { Listed } from "./listing.js";
import type { Subject } from "./subject.js";

/** What the steps of one audit share once the sitemap has been read. */
export interface AuditContext {
  run: CheckRun;
  subject: Subject;
  site: Site;
  options: AuditOptions;
  /** The listed URLs that are to be compared with the site. */
  wanted: Listed[];
}
