import { join } from "node:path";
import { isFile } from "../../base/files.js";
import { compact } from "../../base/json.js";
import { globTest, pathFilter } from "../../base/path-filter.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import { RedirectFile } from "../../moves/redirect-file.js";
import type { BuildOptions } from "../../options/build.js";
import { unescaped } from "../../protocol/respelling.js";
import { type Robots, SEARCH_AGENT } from "../../protocol/robots.js";
import { originOf, urlKey } from "../../protocol/url.js";
import type { Collection } from "../../sitemap/index.js";
import type { FormerState } from "../../state/ledger.js";
import { type LostUrl, MAX_LOSSES, type RememberedLoss } from "../../state/losses.js";
import type { Past, RememberedPage } from "../../state/past.js";
import type { GatheredPages } from "../gather/gathered-pages.js";
import type { Sources } from "../gather/open-sources.js";
import { Answers, type Fate } from "./answers.js";
import { noteUnchecked, reportLosses } from "./report.js";

export interface Losses {
  lost: LostUrl[];
  /** What the state keeps for the next build. */
  remembered?: RememberedLoss[];
}

/** A build that has gathered its entries. */
export interface Gathered {
  entries: Collection;
  pages: GatheredPages;
  past: Past;
  robots: Robots | undefined;
  former: FormerState | undefined;
}

interface LossContext extends Gathered {
  sources: Sources;
  options: BuildOptions;
  removed: Iterable<string>;
  /** Where each old URL's page is listed now. */
  moves: ReadonlyMap<string, string>;
  log: Log;
}

/** Judges every URL that has left the sitemap, reports those that are lost, and writes the redirects that save them. */
export async function findLosses(context: LossContext): Promise<Losses> {
  const { sources, options, entries, pages, moves, log } = context;
  const { site, folders } = sources;
  const robots = context.robots?.policyFor(SEARCH_AGENT);
  const isBlocked = (url: string): boolean => robots?.blockedBy(url.slice(site.origin.length)) !== undefined;
  const { suspects, unnamed } = suspectsOf(context, isBlocked);
  const answers = new Answers(pages, entries, folders);
  await answers.ask(suspects.map(({ url }) => url));
  const setting = { site, folder: folders[0], host: pages.hosts[0]?.name };
  const file = options.redirects === undefined ? undefined : await RedirectFile.open(options.redirects, setting);
  // The public server shows what is in effect. A folder or a preview does not show the rules of nginx or Apache.
  const isLive = pages.server !== undefined && originOf(pages.server) === site.origin;
  const htaccess = folders.map((folder) => join(folder, ".htaccess")).filter(isFile);
  const others = await Promise.all(htaccess.map((path) => RedirectFile.open(path, setting).catch(() => undefined)));
  const host = pages.hosts.find(({ isPresumed }) => !isPresumed);
  const isRead = (rules: RedirectFile | undefined): boolean =>
    !host || pages.hosts.some(({ name }) => rules?.isReadBy(name));
  const ruleFiles = isLive ? [] : [file, ...others].filter(isRead);

  function fateOf({ url, page, reason }: RememberedLoss): Fate {
    const fate = answers.fateOf(url, page !== undefined);
    const isOpen = fate === "not-found" || fate === "unchecked";
    if (isOpen && ruleFiles.some((rules) => rules?.covers(url))) return "answers";
    if (fate !== "unchecked") return fate;
    if (isBlocked(url)) return "blocked";
    return reason === "blocked" && pages.server === undefined ? fate : reason;
  }

  const lost: RememberedLoss[] = [];
  const redirected: RememberedLoss[] = [];
  for (const loss of suspects) {
    const fate = fateOf(loss);
    const stays = fate === "noindex" || fate === "blocked";
    const target = moves.get(loss.url) ?? moves.get(loss.movedTo ?? "") ?? loss.movedTo;
    const movedTo = !stays && target !== undefined && entries.idOf(target) >= 0 ? target : undefined;
    if (fate !== "answers") lost.push({ ...loss, reason: fate, movedTo });
    else if (loss.saved && movedTo !== undefined && !isLive) redirected.push({ ...loss, movedTo });
  }

  const wanted = lost.flatMap(({ url, reason, movedTo }) =>
    reason === "not-found" && movedTo !== undefined ? [{ url, from: answers.sourceOfRule(url), to: movedTo }] : [],
  );
  const refused = await file?.save(wanted, log, options.dryRun);
  const saved = new Set(wanted.filter((move) => refused?.has(move) === false).map(({ url }) => url));
  // A file in a built folder is emptied with it, and filling it again is no news.
  const shown = lost.filter((loss) => !ruleFiles.includes(file) || !(loss.saved && saved.has(loss.url)));
  const saves = (url: string): boolean => !options.dryRun && (saved.has(url) || file?.covers(url) === true);
  reportLosses(
    shown,
    { site, redirects: file && { path: file.path, saves, unreadBy: isRead(file) ? undefined : host?.title } },
    log,
  );
  const unchecked = shown.filter(({ reason }) => reason === "unchecked");
  if (unchecked[0]) noteUnchecked(unchecked.length + unnamed, unchecked[0].url, pages.server !== undefined, log);

  const kept = lost.filter(({ reason }) => reason !== "unchecked" || pages.server !== undefined);
  const remembered = [...redirected, ...kept.map((loss) => ({ ...loss, saved: saved.has(loss.url) || undefined }))];
  if (kept.length > MAX_LOSSES) {
    log.note(
      `Later builds will show ${formatNumber(MAX_LOSSES)} of these ${countOf(kept.length, "lost URL")}, and no more.`,
    );
  }
  return {
    lost: shown.map(({ url, reason, movedTo }) => compact({ url, reason, movedTo })),
    remembered:
      remembered.length > 0
        ? remembered
            .slice(-MAX_LOSSES)
            .map(inOrder)
            .sort((a, b) => (a.url < b.url ? -1 : 1))
        : undefined,
  };
}

/** The same loss gives the same bytes in the state. */
function inOrder({
  url,
  reason,
  movedTo,
  saved,
  page,
  fingerprint,
  passages,
  date,
  declared,
}: RememberedLoss): RememberedLoss {
  return { url, reason, movedTo, saved, page, fingerprint, passages, date, declared };
}

/** The earlier losses and then the new removals, without those that the user wants. Past a limit, a list's are only counted. */
function suspectsOf(
  context: LossContext,
  isBlocked: (url: string) => boolean,
): { suspects: RememberedLoss[]; unnamed: number } {
  const { sources, options, entries, pages, past, former, log } = context;
  const { site } = sources;
  const passes = pathFilter({
    include: options.include,
    exclude: [...(options.exclude ?? []), ...(options.unlist ?? [])],
  });
  const accepted = (options.acceptLost ?? []).map((glob) => (site.contains(glob) ? site.below(glob) : glob));
  const [named, matchesGlob] = [new Set(accepted.map(unescaped)), globTest(accepted, "--accept-lost")];
  const pagesByLoc = new Map<string, RememberedPage>();
  for (const page of past.pages()) if (entries.idOf(page.loc) < 0) pagesByLoc.set(page.loc, page);
  const suspects = new Map<string, RememberedLoss>();
  let [unnamed, acceptedCount] = [0, 0];

  const canBeJudged = ({ url, page }: RememberedLoss): boolean =>
    page !== undefined || pages.server !== undefined || isBlocked(url);

  function add(loss: RememberedLoss): void {
    // The output may hold a sitemap that was built for another address.
    if (!site.contains(loss.url)) return;
    const address = site.below(loss.url);
    // An `--include` may name a page's file, which its address does not show.
    if (entries.idOf(loss.url) >= 0 || (passes && !passes(address, address.replace(/\/$/, "/index.html")))) return;
    // `transform` has dropped or renamed a page that is still there.
    if (typeof loss.page === "string" && pages.at(loss.page)?.verdict.loc !== undefined) return;
    if (named.has(unescaped(address)) || matchesGlob(address)) acceptedCount++;
    else if (suspects.size >= MAX_LOSSES && !canBeJudged(loss)) unnamed++;
    else suspects.set(urlKey(loss.url), loss);
  }

  for (const loss of former?.header.lost ?? []) add(loss);
  for (const url of context.removed) {
    // Without a state, only the sources tell whether it was a page.
    const known = pagesByLoc.get(url) ?? { page: (!former && sources.lists.length === 0) || undefined };
    const { page, fingerprint, passages, date, declared }: Partial<RememberedLoss> = known;
    add({ url, reason: "unchecked", page, fingerprint, passages, date, declared });
  }
  if (acceptedCount > 0)
    log.note(`By --accept-lost, ${countOf(acceptedCount, "URL")} that left the sitemap will not be looked for.`);
  return { suspects: [...suspects.values()], unnamed };
}
