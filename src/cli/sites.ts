import { isRefusal, SitemapError } from "../base/error.js";
import { formatNumber } from "../base/wording.js";
import { overlay } from "../options/config.js";
import type { Settings } from "../options/schema.js";
import { SITES, type SiteOptions } from "../options/sites.js";
import { Site } from "../protocol/site.js";
import type { ExitCode } from "./command.js";
import type { Terminal } from "./terminal.js";

/** Whether `--site` names this one of the config's sites, or was not given. */
export function isChosen(site: string | URL, chosen: unknown): boolean {
  return chosen === undefined || new Site(String(site)).base === new Site(String(chosen)).base;
}

/** The config's `sites` under the flags. Those that `--site` passes over are only read, for their translations. */
export function sitesUnder({ site: chosen, ...flags }: Settings, sites: readonly SiteOptions[]): SiteOptions[] {
  if (!sites.some(({ site }) => isChosen(site, chosen))) {
    throw new SitemapError("usage", `--site ${chosen} is not among the config's sites.`, {
      hint: `They are ${sites.map(({ site }) => site).join(", ")}.`,
    });
  }
  const given = Object.fromEntries(Object.entries(flags).filter(([key]) => SITES.fields?.[key]));
  // For all sites, `--out` holds a folder for each, as the shared key does.
  const shared = chosen === undefined && "out" in given ? { out: undefined } : {};
  return sites.map((own) =>
    isChosen(own.site, chosen)
      ? { ...overlay(own, { ...given, site: own.site }), ...shared }
      : { ...own, dryRun: true },
  );
}

/** Does the same for each site, whatever became of the others. It fails to run only if none of them could. */
export async function forEachSite<Item extends { site: string }>(
  items: readonly Item[],
  terminal: Terminal,
  work: (item: Item) => Promise<ExitCode>,
): Promise<ExitCode> {
  const failures: SitemapError[] = [];
  let exitCode: ExitCode = 0;
  for (const item of items) {
    try {
      if ((await work(item)) === 1) exitCode = 1;
    } catch (error) {
      if (!(error instanceof SitemapError) || terminal.signal.aborted) throw error;
      terminal.findings(error.findings);
      terminal.alert("error", `${item.site}: ${error.message}`, error.hint);
      failures.push(error);
    }
  }
  const [first] = failures;
  if (!first) return exitCode;
  if (failures.length === items.length && !failures.some(isRefusal)) {
    throw new SitemapError(first.code, "Every site failed.");
  }
  terminal.say(`${formatNumber(failures.length)} of ${formatNumber(items.length)} sites failed.`);
  return 1;
}
