import { basename, join } from "node:path";
import { isRemote } from "../base/address.js";
import { hashText } from "../base/hash.js";
import type { BuildOptions } from "../options/build.js";
import { FINGERPRINT_VERSION } from "../page/page.js";
import type { Site } from "../protocol/site.js";
import { STDOUT } from "../publish/location.js";
import type { Layout } from "../sitemap/index.js";
import { currentCi } from "./ci.js";
import type { FormerState } from "./ledger.js";
import { readStateHeader, unusableState } from "./state-format.js";
import { defaultStatePath, localState, localStateName, remoteState, remoteStatePath } from "./state-location.js";

/** Where a build's state is read and written. */
export interface StatePlace {
  /** A local path, or an address on the live site. */
  source: string;
  remote: boolean;
  /** Its name in its own folder; or, if it is remote, its path in the output. */
  path: string;
  /** If `source` is in a host's build cache: the project's own state, which is read while the cache has none. */
  fallback?: string;
}

export function statePlace(
  site: Site,
  out: string,
  layout: Layout,
  { state, name, sources = [] }: BuildOptions,
): StatePlace | undefined {
  if (state === false || (state === undefined && out === STDOUT)) return undefined;
  if (state === undefined) {
    const own = defaultStatePath(site.base, out, name);
    const [path, cache] = [basename(own), currentCi()?.cache];
    return { remote: false, path, ...(cache ? { source: join(cache, path), fallback: own } : { source: own }) };
  }
  if (isRemote(state)) return { source: state, remote: true, path: remoteStatePath(state, layout.filesUrl) };
  const taken = [join(out, layout.singleName), ...sources.filter((given) => typeof given === "string")];
  return { source: state, remote: false, path: localStateName(state, taken) };
}

/** Undefined for a first build. */
export async function loadState(
  place: StatePlace,
  site: Site,
  options: BuildOptions,
): Promise<FormerState | undefined> {
  if (options.initState) return undefined;
  const { remote, source, fallback } = place;
  const file = remote ? await remoteState(source, options) : (localState(source) ?? (fallback && localState(fallback)));
  if (!file) return undefined;
  const header = await readStateHeader(file);
  if (header.site !== site.base) {
    throw unusableState(file.name, `belongs to ${header.site}, not to ${site.base}`, "Correct --site or --state");
  }
  const comparable = header.fingerprint === FINGERPRINT_VERSION && header.content === options.content;
  const sawEveryPage = !header.partial && header.selection === selectionOf(options);
  return { file, header, comparable, sawEveryPage, carriesPending: !place.remote };
}

/** Hashed, because a glob may name what is not public. */
export function selectionOf(options: BuildOptions): string | undefined {
  const { include = [], exclude = [], documents = false, unlist = [], without = [] } = options;
  // Last and flat, so that without them the hash is the one that states already hold.
  const unlisting = [...unlist, ...without].sort();
  if (include.length + exclude.length + unlisting.length === 0 && !documents) return undefined;
  return hashText(JSON.stringify([include.toSorted(), exclude.toSorted(), documents, ...unlisting]));
}
