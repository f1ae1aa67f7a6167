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
  const kept = certain ? opened : bestReaders(opened.filter(({ host }) => !hasBeenLeft(host, site)));
  // Two hosts that read one file may both stumble over a line.
  const faults = kept.flatMap((one, index) =>
    one.faults.filter((fault) => !kept.slice(0, index).some((other) => other.faults.some(atLineOf(fault)))),
  );
  for (const fault of [...damage, ...faults]) log.warn(fault);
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

/** `_redirects` was written for the host that understands more of it: only Netlify knows `301!`. */
function bestReaders(opened: Opened[]): Opened[] {
  const fewest = Math.min(...opened.map(({ host, faults }) => (host.isPresumed ? faults.length : Infinity)));
  return opened.filter(({ host, faults }) => !host.isPresumed || faults.length === fewest);
}

function atLineOf({ file, line }: Fault): (other: Fault) => boolean {
  return (other) => other.file === file && other.line === line;
}
