import type { RunOptions } from "../base/progress.js";
import type { Fault } from "../findings/log.js";
import type { HttpClient } from "../http/client.js";
import { RequestError } from "../http/failure.js";
import { describeStatus } from "../http/retry.js";
import { inOrder } from "../site/crawl/in-order.js";
import type { Listed, ListedMedia } from "./listing.js";

/** What is wrong with a file, in words that follow its URL. False if nothing is, and undefined if it was not checked. */
export type MediaProbe = (media: ListedMedia) => Promise<string | false | undefined>;

interface MediaOptions extends RunOptions {
  probe: MediaProbe;
  concurrency: number;
  report: (fault: Fault) => void;
}

/** Checks each distinct image and video once, and reports it where it first stands. Gives how many were not checked. */
export async function checkMedia(entries: Listed[], options: MediaOptions): Promise<number> {
  const { probe, concurrency, report, signal, onProgress } = options;
  const firstUses = new Map<string, { media: ListedMedia; listed: Listed }>();
  for (const listed of entries) {
    for (const media of listed.media ?? []) if (!firstUses.has(media.url)) firstUses.set(media.url, { media, listed });
  }
  const uses = [...firstUses.values()];
  let [done, unchecked] = [0, 0];
  for await (const [{ media, listed }, fault] of inOrder(uses, 0, concurrency, (use) => probe(use.media))) {
    signal?.throwIfAborted();
    onProgress?.({ stage: "check", done: ++done, queued: uses.length - done });
    if (fault === undefined) unchecked++;
    if (!fault) continue;
    const { file, line, column, url } = listed;
    report({
      rule: "media-unreachable",
      message: `The ${media.kind} ${media.url} of ${url} ${fault}.`,
      hint: "Make the file available to crawlers, or remove it from the entry.",
      file,
      line,
      column,
      url,
    });
  }
  return unchecked;
}

/** Asks with HEAD, and with GET before it believes bad news: many servers answer HEAD wrongly. No body is read. */
export async function fetchMedia(client: HttpClient, { kind, url }: ListedMedia): Promise<string | false> {
  const ask = async (method: "HEAD" | "GET"): Promise<string | false> => {
    try {
      const retries = method === "HEAD" ? 0 : undefined;
      return await client.fetch(
        url,
        (response) => {
          if (!response.ok) return `answers ${describeStatus(response.status)}`;
          const isPage = /^text\/html/i.test(response.header("content-type") ?? "");
          return isPage && kind !== "video player" && "answers with an HTML page";
        },
        { method, retries },
      );
    } catch (error) {
      if (error instanceof RequestError) return `cannot be reached: ${error.reason}`;
      throw error;
    }
  };
  return (await ask("HEAD")) && ask("GET");
}
