import { withoutQuery } from "../base/address.js";
import type { RunOptions } from "../base/progress.js";
import { originOf } from "../protocol/url.js";
import { RequestError } from "./failure.js";
import { describeStatus } from "./retry.js";

/** A limit on requests is mostly counted by the minute, so one that lasts longer will not be waited out. */
const PATIENCE_MS = 60_000;
const MIN_REPLIES = 6;
const REPLIES_WORTH_SAYING = 8;

/** The overloaded replies from below one folder since its last normal one. */
interface Streak {
  since: number;
  replies: number;
  firstUrl: string;
  /** The deepest folder that holds all their URLs. */
  section: string;
}

/** The folders above a URL, from the top. */
function foldersOf(url: string): string[] {
  const start = originOf(url).length;
  const path = withoutQuery(url.slice(start));
  return Array.from(path.matchAll(/\//g), ({ index }) => url.slice(0, start + index + 1));
}

/** Gives up on a section that answers nothing but 429 or 503. Each of its pages would otherwise wait its turn thrice. */
export class Overloads {
  readonly #streaks = new Map<string, Streak>();
  /** The status that each section was given up for. */
  readonly #givenUp = new Map<string, number>();
  readonly #onProgress: RunOptions["onProgress"];
  #replies = 0;

  constructor({ onProgress }: RunOptions) {
    this.#onProgress = onProgress;
  }

  /** Throws if the URL is in a section that was given up. */
  admit(url: string): void {
    for (const [section, status] of this.#givenUp) {
      if (!url.startsWith(section)) continue;
      throw new RequestError(url, {
        kind: "status",
        reason: `${section} was given up, as it answered only ${describeStatus(status)} for a minute`,
        hint: "Try again later, with a lower --concurrency or a --rate that the server accepts.",
      });
    }
  }

  noteNormal(url: string): void {
    if (this.#streaks.size > 0) for (const folder of foldersOf(url)) this.#streaks.delete(folder);
  }

  /** Gives true if the URL's section is given up now. */
  noteOverload(url: string, status: number): boolean {
    if (++this.#replies === REPLIES_WORTH_SAYING) {
      const detail = `${originOf(url)}, which answers ${describeStatus(status)}. Requests go slower until it recovers.`;
      this.#onProgress?.({ stage: "wait", done: 0, detail });
    }
    const folders = foldersOf(url);
    if (folders.some((folder) => this.#givenUp.has(folder))) return true;
    const time = performance.now();
    for (const folder of folders) {
      const streak = this.#streaks.get(folder) ?? { since: time, replies: 0, firstUrl: url, section: url };
      this.#streaks.set(folder, streak);
      streak.section = folders.findLast((above) => streak.section.startsWith(above)) ?? folder;
      // One page alone says nothing of its neighbours.
      if (++streak.replies < MIN_REPLIES || time - streak.since < PATIENCE_MS || url === streak.firstUrl) continue;
      this.#givenUp.set(streak.section, status);
      this.noteNormal(url);
      return true;
    }
    return false;
  }
}
