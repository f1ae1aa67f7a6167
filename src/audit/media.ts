import { countOf } from "../base/wording.js";
import { withClient } from "../http/client.js";
import type { Media } from "../protocol/media.js";
import { inOrder } from "../site/crawl/in-order.js";
import type { AuditContext } from "./context.js";
import type { Listed } from "./listing.js";
import { mediaProbe } from "./media-probe.js";

/** Checks each distinct image and video once, and reports it where it first stands. */
export async function auditMedia(context: AuditContext): Promise<void> {
  const { run, subject, site, wanted } = context;
  const { crawl, externalMedia, signal, onProgress } = context.options;
  const firstUses = new Map<string, { media: Media; listed: Listed }>();
  for (const listed of wanted) {
    for (const media of listed.media ?? []) if (!firstUses.has(media.url)) firstUses.set(media.url, { media, listed });
  }
  const uses = [...firstUses.values()];
  let [done, unchecked] = [0, 0];
  await withClient(subject.kind === "live" ? subject.start : site.base, { ...crawl, signal }, async (client) => {
    const probe = mediaProbe(context, client);
    for await (const [{ media, listed }, fault] of inOrder(uses, 0, client.concurrency, (use) => probe(use.media))) {
      signal?.throwIfAborted();
      onProgress?.({ stage: "check", done: ++done, queued: uses.length - done });
      if (fault === undefined) unchecked++;
      if (!fault) continue;
      const message = `The ${media.kind} ${media.url} of ${listed.url} ${fault}.`;
      const hint = "Make the file available to crawlers, or remove it from the entry.";
      run.log.add({ ...listed, rule: "media-unreachable", field: media.kind, target: media.url, message, hint });
    }
  });
  if (unchecked === 0) return;
  const reason = externalMedia ? "robots.txt keeps this crawler out" : "--external-media requests those on other hosts";
  run.log.note(`${countOf(unchecked, "image or video was", "images and videos were")} not checked: ${reason}.`);
}
