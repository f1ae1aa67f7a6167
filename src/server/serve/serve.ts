import { once } from "node:events";
import { redactUrl } from "../../base/address.js";
import { invalidOption, SitemapError } from "../../base/error.js";
import type { BuildOptions } from "../../options/build.js";
import type { ServeOptions } from "../../options/live.js";
import { spellUrl } from "../../protocol/url.js";
import { indexNowKey, requireIndexNowKey } from "../../publish/indexnow-key.js";
import { keepOutbox } from "../store/outbox.js";
import { SitemapStore } from "../store/sitemap-store.js";
import { apiHandler } from "./api.js";
import { listen } from "./listen.js";
import type { Loaded } from "./load.js";
import { notifyIndexNow } from "./notifier.js";

export interface ServeEvents extends Pick<BuildOptions, "onProgress"> {
  /** Ends the serving. */
  signal: AbortSignal;
  onLoaded(loaded: Loaded): void;
  onListening(state: { sitemap: string; store: string; writable: boolean }): void;
  onSent(urls: number): void;
  onError(error: unknown): void;
}

/** Loads the sources, then serves the store until the signal is aborted and the requests under way have ended. */
export async function serve(options: ServeOptions, events: ServeEvents): Promise<void> {
  const { site, sources = [], host = "127.0.0.1", port = 8080 } = options;
  const { indexnow, indexnowEndpoint: endpoint, indexnowInterval: interval = 5 } = options;
  const { signal, onProgress, onSent, onError } = events;
  if (site === undefined) {
    throw new SitemapError("usage", "serve needs the site's address.", {
      hint: 'Give it with --site https://example.com, or as "site" in the config.',
    });
  }
  if (endpoint !== undefined && spellUrl(endpoint) === undefined) {
    throw invalidOption("--indexnow-endpoint", redactUrl(endpoint), "an http(s) URL");
  }
  const key = indexnow ? requireIndexNowKey() : indexNowKey();
  const token = process.env.SITEMAPSMITH_TOKEN?.trim() || undefined;

  const store = await SitemapStore.open({ ...options, site, onError });
  try {
    if (indexnow) await keepOutbox(store.database);
    if (sources.length > 0) {
      const { loadSources } = await import("./load.js");
      events.onLoaded(await loadSources(store, { ...options, splitBy: undefined, signal, onProgress }));
    }
    const { origin, drain } = await listen(apiHandler(store, { token, indexNowKey: key, onError }), host, port);
    const sitemap = origin + new URL(store.layout.urlOf(store.layout.indexName)).pathname;
    events.onListening({ sitemap, store: store.database.name, writable: token !== undefined });
    const notifying = indexnow && key && notifyIndexNow(store, { key, endpoint, interval, signal, onSent, onError });
    if (!signal.aborted) await once(signal, "abort");
    await Promise.all([drain(), notifying]);
  } finally {
    await store.close();
  }
}
