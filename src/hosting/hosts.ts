import type { Fault, Log } from "../findings/log.js";
import type { HostName } from "../options/common.js";
import type { Site } from "../protocol/site.js";
import { DeployedFiles } from "./deployed-files.js";
import { type Candidate, certainHost, likelyHosts, type Search } from "./detect.js";
import type { Host } from "./host.js";
import { projectOf } from "./project.js";
import { HOSTS } from "./signs.js";

interface Opened {
  host: Host;
  faults: Fault[];
}

/**
 * The hosts that may serve a folder, the likeliest first: none if nothing points to one, and several if the project's
 * files do not tell them apart. It reports the faults of their rules.
 */
export async function hostsOf(
  folder: string,
  site: Site,
  given: HostName | "none" | undefined,
  log: Pick<Log, "warn">,
): Promise<Host[]> {
  if (given === "none") return [];
  const search = { site, files: new DeployedFiles(folder, site), project: projectOf(folder) };
  const certain = await certainHost(search, given);
  const candidates = certain ? [certain] : await likelyHosts(search);
  const damage = candidates.flatMap(({ isDamaged, faults }) => (isDamaged ? faults : []));
  const opened = await Promise.all(candidates.filter(({ isDamaged }) => !isDamaged).map((one) => open(one, search)));
  const kept = certain ? opened : opened.filter(({ host }) => !hasBeenLeft(host, site)).sort(byLikelihood);
  // Of the hosts that only `_redirects` speaks for, the likelier one's reading of it is reported.
  const readers = kept.filter(({ host }, index) => !(host.isPresumed && kept[index - 1]?.host.isPresumed));
  for (const fault of [...damage, ...readers.flatMap(({ faults }) => faults)]) log.warn(fault);
  return kept.map(({ host }) => host);
}

async function open({ name, evidence, isPresumed, config, faults }: Candidate, search: Search): Promise<Opened> {
  const { title, load } = HOSTS[name];
  const answer = await (await load()).routerFor({ ...search, config, report: (fault) => faults.push(fault) });
  return { host: { name, title, evidence, isPresumed, answer }, faults };
}

/** A host that the site has moved away from is often kept, to send visitors on to the site's own address. */
function hasBeenLeft(host: Host, site: Site): boolean {
  const home = host.answer(site.base);
  return home.kind === "redirect" && home.location === site.base;
}

/** `_redirects` was more likely written for the host that understands more of it: only Netlify knows `301!`. */
function byLikelihood(a: Opened, b: Opened): number {
  const doubt = ({ host, faults }: Opened): number => (host.isPresumed ? faults.length + 1 : 0);
  return doubt(a) - doubt(b);
}
