import type { Fault } from "../findings/log.js";
import type { Site } from "../protocol/site.js";
import type { StructuredData } from "./json-ld.js";
import type { Markup } from "./markup.js";
import type { LinkResolver } from "./resolver.js";

/** A parsed page, from which its dates, fingerprint and media are taken. */
export interface PageSource {
  markup: Markup;
  data: StructuredData;
  resolver: LinkResolver;
  site: Site;
  /** Takes what is wrong with the page. */
  problems: Fault[];
}
