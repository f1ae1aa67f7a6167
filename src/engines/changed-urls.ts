import { isRemote, redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { countOf, quote } from "../base/wording.js";
import type { Site } from "../protocol/site.js";
import { originOf, spellUrl, withoutFragment } from "../protocol/url.js";
import { requireIndexNowKey } from "../publish/indexnow-key.js";
import { siteAt } from "../sitemap/index.js";
import { read } from "../sources/read.js";
import type { PendingChanges } from "../state/pending.js";
import type { UrlRecord } from "../state/state-format.js";
import { MAX_INDEXNOW_URLS, sendToIndexNow } from "./indexnow.js";
import type { IndexNowResult } from "./result.js";
import type { Submission } from "./submission.js";

/** Bounds the memory of batches that were accepted and are not yet noted in the state. */
const MAX_UNNOTED_URLS = 20 * MAX_INDEXNOW_URLS;

/** Sends IndexNow the URLs that the options call for, and keeps count in `result` as it goes. */
export async function submitUrls(submission: Submission, result: IndexNowResult): Promise<void> {
  const { urls = [], all, dryRun } = submission.options;
  if (dryRun) result.urls = [];
  if (urls.length > 0) return sendGiven(submission, result, urls);
  const { site, changes, out } = await submission.lastBuild();
  if (changes) return sendChanges(submission, result, site, changes);
  if (all) return sendSitemap(submission, result);
  throw new SitemapError(
    "state",
    `No build of ${site.base} into ${quote(out)} has left a state, so its changes are unknown.`,
    {
      hint: "Give the same --site, --out and --state as for build, from the same folder. Or name URLs, or use --all.",
    },
  );
}

/** Sends the batches of one site. `folder` is where its key file lies. */
class Sender {
  readonly #submission: Submission;
  readonly #result: IndexNowResult;
  readonly #folder: string;
  readonly #key: string;

  private constructor(submission: Submission, result: IndexNowResult, folder: string, key: string) {
    this.#submission = submission;
    this.#result = result;
    this.#folder = folder;
    this.#key = key;
  }

  /** An engine answers 202 before it has looked at the key file, so we look first. */
  static async open(submission: Submission, result: IndexNowResult, folder: string, home = folder): Promise<Sender> {
    const key = (await submission.credentials(requireIndexNowKey)) ?? "";
    if (!submission.options.dryRun) await submission.live.expectKeyFile(folder, key, home);
    return new Sender(submission, result, folder, key);
  }

  async send(urls: readonly string[]): Promise<void> {
    const [{ options, requests, notes }, result] = [this.#submission, this.#result];
    for (let start = 0; start < urls.length; start += MAX_INDEXNOW_URLS) {
      const batch = urls.slice(start, start + MAX_INDEXNOW_URLS);
      if (options.dryRun) {
        result.urls?.push(...batch);
        continue;
      }
      const target = { site: this.#folder, key: this.#key, endpoint: options.indexnowEndpoint };
      const { verified } = await sendToIndexNow(batch, { ...requests, ...target });
      if (!verified) notes.add("IndexNow has yet to verify the key (202 Accepted), as is usual for a new one.");
      result.sent += batch.length;
      result.batches++;
      options.onProgress?.({ stage: "submit", done: result.sent });
    }
  }
}

async function sendChanges(
  submission: Submission,
  result: IndexNowResult,
  site: Site,
  changes: PendingChanges,
): Promise<void> {
  const { all, dryRun } = submission.options;
  const { state } = submission.location;
  const isPending = ({ mark }: UrlRecord): boolean => mark !== "=";
  // Reading it through also finds a damaged state before anything is sent.
  let pending = 0;
  for await (const batch of changes.batches(MAX_INDEXNOW_URLS)) pending += batch.length;
  result.pending = pending;
  if (pending === 0 && !all) {
    await submission.credentials(requireIndexNowKey);
    return;
  }
  if (typeof state === "string" && isRemote(state))
    submission.notes.add(
      "The state is on the live site: these changes can be sent again until the next build replaces them.",
    );
  const sender = await Sender.open(submission, result, site.base);
  if (!dryRun) await submission.expectDeployed();
  let unnoted: UrlRecord[] = [];
  try {
    for await (const batch of changes.batches(MAX_INDEXNOW_URLS, all)) {
      await sender.send(batch.map(({ loc }) => loc));
      if (dryRun) continue;
      const accepted = batch.filter(isPending);
      unnoted.push(...accepted);
      result.pending -= accepted.length;
      // Each note rewrites the whole state, so a long run notes ever more batches at a time.
      if (unnoted.length < Math.min(result.sent / 4, MAX_UNNOTED_URLS)) continue;
      await changes.acknowledge(unnoted);
      unnoted = [];
    }
  } finally {
    await changes.acknowledge(unnoted);
  }
}

/** Without a state, `all` means the URLs of the live sitemap, whatever wrote it. */
async function sendSitemap(submission: Submission, result: IndexNowResult): Promise<void> {
  const { signal, dryRun } = submission.options;
  const { site, sitemap } = await submission.lastBuild();
  const sender = await Sender.open(submission, result, site.base);
  if (!dryRun) await submission.expectDeployed();
  const { target, crawl } = await submission.sitemapSource();
  const urls = new Set<string>();
  let foreign = 0;
  for await (const { loc } of read(target, { crawl, signal })) {
    const url = spellUrl(loc);
    if (url !== undefined && site.contains(url)) urls.add(withoutFragment(url));
    else foreign++;
  }
  if (foreign > 0)
    submission.notes.add(`Left out ${countOf(foreign, "entry", "entries")} of ${sitemap} not under ${site.base}.`);
  await sender.send([...urls]);
}

/** One request holds one host, so URLs outside the site are grouped by origin, each with a key file of its own. */
async function sendGiven(submission: Submission, result: IndexNowResult, texts: readonly string[]): Promise<void> {
  const site = await siteIfKnown(submission);
  const groups = new Map<string, Set<string>>();
  for (const text of texts) {
    const url = site ? site.resolve(text) : spellUrl(text);
    if (url === undefined) {
      throw new SitemapError("usage", `${quote(redactUrl(text))} is not the address of a page.`, {
        hint: "Give a full http(s) URL, or a path together with --site.",
      });
    }
    const page = site?.clean(url) ?? withoutFragment(url);
    const folder = site?.contains(page) ? site.base : `${originOf(page)}/`;
    groups.set(folder, (groups.get(folder) ?? new Set()).add(page));
  }
  const [home] = site ? [site.base] : groups.keys();
  const ready: [Sender, string[]][] = [];
  for (const [folder, urls] of groups) ready.push([await Sender.open(submission, result, folder, home), [...urls]]);
  for (const [sender, urls] of ready) await sender.send(urls);
}

async function siteIfKnown(submission: Submission): Promise<Site | undefined> {
  const { location } = submission;
  if (location.site !== undefined) return siteAt(location.site, location);
  try {
    return (await submission.lastBuild()).site;
  } catch (error) {
    // Full URLs need no site.
    if (error instanceof SitemapError && error.code === "usage") return undefined;
    throw error;
  }
}
