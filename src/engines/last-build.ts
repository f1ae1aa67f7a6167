import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isRemote } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import type { BuildOptions } from "../options/build.js";
import type { Site } from "../protocol/site.js";
import { outOf, outputAt } from "../publish/location.js";
import type { Output } from "../publish/output.js";
import { OwnFiles } from "../publish/own-files.js";
import { Layout, siteAt } from "../sitemap/index.js";
import { currentCi } from "../state/ci.js";
import { PendingChanges } from "../state/pending.js";
import { statePlace } from "../state/state.js";
import { readStateHeader, type StateFile } from "../state/state-format.js";
import { localState, remoteState, STATE_FOLDER } from "../state/state-location.js";

/** What the last build left behind, found through the options that it was given. */
export interface LastBuild {
  site: Site;
  out: string;
  output: Output;
  layout: Layout;
  /** The entry point's address. */
  sitemap: string;
  /** Paths in the output, the entry point first. Empty if the sitemap is not there. */
  files: string[];
  /** Undefined if there is no state. */
  changes: PendingChanges | undefined;
}

export async function findLastBuild(options: BuildOptions): Promise<LastBuild> {
  const out = outOf(options);
  const named = typeof options.state === "string" ? options.state : undefined;
  const address = options.site ?? (named !== undefined && isRemote(named) ? undefined : await onlySite(named));
  const site = siteAt(address ?? (named && (await siteOfRemote(named, options))), options);
  const layout = new Layout(site, options);
  const output = await outputAt(out, options);
  const place = statePlace(site, out, layout, options);
  // The output's copy is the newer one until the deploy has gone through.
  const written = place?.remote ? await output.read(place.path) : undefined;
  let file: StateFile | undefined;
  if (written) file = { name: join(out, place?.path ?? ""), chunks: () => [written] };
  else if (place) file = place.remote ? await remoteState(place.source, options) : localState(place.source);
  const header = file && (await readStateHeader(file));
  if (header && header.site !== site.base) {
    throw new SitemapError("state", `The state ${file?.name} belongs to ${header.site}, not to ${site.base}.`, {
      hint: "Give the same --site and --state as for build.",
    });
  }
  const { entryPoint, parts } = await new OwnFiles(output, layout).published();
  const others = entryPoint.length === 0 && (await output.read(layout.singleName)) ? [layout.singleName] : [];
  const files = [...entryPoint, ...parts, ...others];
  const changes = file && new PendingChanges(file, place?.remote ? undefined : file.name, options);
  return {
    site,
    out,
    output,
    layout,
    sitemap: header?.sitemap ?? layout.urlOf(files[0] ?? layout.singleName),
    files,
    changes,
  };
}

async function siteOfRemote(address: string, options: BuildOptions): Promise<string | undefined> {
  const file = isRemote(address) ? await remoteState(address, options) : undefined;
  return file && (await readStateHeader(file)).site;
}

/** The site of the named state, or of the default ones if they agree. */
async function onlySite(named: string | undefined): Promise<string | undefined> {
  const folder = currentCi()?.cache ?? STATE_FOLDER;
  const defaults = (): string[] =>
    (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith(".state"));
  const sites = new Set<string>();
  for (const path of named === undefined ? defaults().map((name) => join(folder, name)) : [named]) {
    const file = localState(path);
    if (file) sites.add((await readStateHeader(file)).site);
  }
  return sites.size === 1 ? [...sites][0] : undefined;
}
