import * as v from "valibot";
import { isRecord } from "../base/json.js";
import { BUILD, type BuildOptions } from "./build.js";
import { kind } from "./kinds.js";
import { type Option, option } from "./schema.js";

/** One of several sites. Its `sources` come on top of the shared ones, and its other options replace theirs. */
export interface SiteOptions extends Omit<BuildOptions, "signal" | "onProgress"> {
  site: string | URL;
}

export interface SitesOptions extends Omit<BuildOptions, "site"> {
  /** Without an `out` or one folder of its own, a site is written to a folder named after it, below the shared `out`. */
  sites: readonly SiteOptions[];
}

const OWN = Object.fromEntries(Object.entries(BUILD).filter(([, { only }]) => only === undefined));

export const SITES: Option<readonly SiteOptions[]> = option(
  kind(
    'a list of objects that each have a "site"',
    v.pipe(v.array(v.custom<SiteOptions>((given) => isRecord(given) && Boolean(given.site))), v.minLength(1)),
    { fields: OWN, secret: true },
  ),
);

export const BUILD_COMMAND = { ...BUILD, sites: SITES };
