import { setTimeout as sleep } from "node:timers/promises";
import { SitemapError } from "../../base/error.js";
import { MAX_INDEXNOW_URLS, sendToIndexNow } from "../../engines/indexnow.js";
import { LEASE_MS, sendFromOutbox } from "../store/outbox.js";
import type { SitemapStore } from "../store/sitemap-store.js";

interface NotifierOptions {
  key: string;
  endpoint: string | undefined;
  /** Seconds between batches. */
  interval: number;
  signal: AbortSignal;
  onSent(urls: number): void;
  onError(error: unknown): void;
}

const MAX_PAUSE_MS = 3_600_000;

/** Sends the outbox to IndexNow until the signal is aborted. Each failure doubles the pause, and loses nothing. */
export async function notifyIndexNow(store: SitemapStore, options: NotifierOptions): Promise<void> {
  const { key, endpoint, interval, signal, onSent, onError } = options;

  /** Ends before the lease does, so that no other process starts on the same URLs. */
  async function send(urls: string[]): Promise<void> {
    const limit = AbortSignal.timeout(LEASE_MS * 0.9);
    try {
      await sendToIndexNow(urls, { site: store.site.base, key, endpoint, signal: AbortSignal.any([signal, limit]) });
    } catch (error) {
      throw limit.aborted ? new SitemapError("network", "IndexNow did not take the URLs in time.") : error;
    }
  }

  for (let failures = 0; !signal.aborted; ) {
    let sent = 0;
    try {
      sent = await sendFromOutbox(store.database, MAX_INDEXNOW_URLS, send);
      failures = 0;
      if (sent > 0) onSent(sent);
    } catch (error) {
      failures++;
      if (!signal.aborted) onError(error);
    }
    if (sent === MAX_INDEXNOW_URLS) continue;
    await sleep(Math.min(interval * 1000 * 2 ** failures, MAX_PAUSE_MS), undefined, { signal }).catch(() => {});
  }
}
