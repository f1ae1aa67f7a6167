import { countOf, quote } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { Entry, Video } from "../../protocol/entry.js";
import { type Media, type MediaBlock, type MediaPolicy, mediaPolicy } from "../../protocol/media.js";
import type { Robots } from "../../protocol/robots.js";

interface Cause {
  block: MediaBlock;
  count: number;
  example: Media;
  page: string;
}

/** Takes out of entries the images and videos that robots.txt closes to Google, and says so once for each rule. */
export class ClosedMedia {
  readonly #policy: MediaPolicy;
  /** By line of robots.txt. */
  readonly #causes = new Map<number, Cause>();

  constructor(robots: Robots, origin: string) {
    this.#policy = mediaPolicy(robots, origin);
  }

  get hasRemovedAny(): boolean {
    return this.#causes.size > 0;
  }

  removeFrom(entry: Entry): void {
    const images = entry.images?.filter(({ loc }) => this.#ifOpen("image", loc, entry));
    if (images) entry.images = images.length > 0 ? images : undefined;
    const videos = entry.videos?.flatMap((video) => this.#openPart(video, entry) ?? []);
    if (videos) entry.videos = videos.length > 0 ? videos : undefined;
  }

  report(log: Log): void {
    for (const { block, count, example, page } of this.#causes.values()) {
      const rule = `robots.txt line ${block.line}, ${quote(`Disallow: ${block.pattern}`)}`;
      const files = countOf(count, "image or video address", "image and video addresses");
      log.warn({
        rule: "media-unreachable",
        url: page,
        field: example.kind,
        value: block.pattern,
        target: example.url,
        message: `Left out ${files} that ${rule}, closes to ${block.crawler}, such as ${example.url}`,
        hint: "To have them listed, allow them in robots.txt.",
      });
    }
  }

  /** A video stays while its thumbnail is open, and its file or its player. */
  #openPart(video: Video, entry: Entry): Video | undefined {
    if (!this.#ifOpen("video thumbnail", video.thumbnailLoc, entry)) return undefined;
    const contentLoc = this.#ifOpen("video", video.contentLoc, entry);
    const playerLoc = this.#ifOpen("video player", video.playerLoc, entry);
    return (contentLoc ?? playerLoc) ? { ...video, contentLoc, playerLoc } : undefined;
  }

  #ifOpen(kind: Media["kind"], url: string | undefined, { loc }: Entry): string | undefined {
    const block = url && this.#policy({ kind, url });
    if (!block) return url;
    const cause = this.#causes.get(block.line) ?? { block, count: 0, example: { kind, url }, page: loc };
    this.#causes.set(block.line, cause);
    cause.count++;
    return undefined;
  }
}
