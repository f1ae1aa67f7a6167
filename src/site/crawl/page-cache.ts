import { scryptSync } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import { now } from "../../base/clock.js";
import { hashText } from "../../base/hash.js";
import { packageVersion } from "../../base/version.js";
import { countOf } from "../../base/wording.js";
import { FINGERPRINT_VERSION } from "../../page/page.js";
import { VISIT_FORMAT, type Visit } from "../../page/visit.js";
import { DAY_MS } from "../../protocol/date.js";
import type { SurveyOptions } from "../survey.js";
import { CACHE_DAYS, CacheFiles } from "./cache-files.js";
import type { Connection } from "./connect.js";
import { type FetchedVisit, isTurnedAway, type Job } from "./job.js";
import type { Stamp } from "./stamp.js";

/** Raise it whenever a `Kept` or a `Stamp` changes its shape or meaning. */
const CACHE_FORMAT = 1;
/** One page in ten is read in full to try the server's 304s, up to this many. */
const MAX_SPOT_CHECKS = 8;

interface Kept {
  /** When the page was last read in full. */
  time: number;
  stamp: Stamp;
  visit: Visit;
}

/** Visits pages, and takes from the last crawl those that the server says have not changed. See docs/crawling.md. */
export class PageCache {
  readonly #files: CacheFiles;
  readonly #connection: Connection;
  readonly #note: (text: string) => void;
  readonly #time = now();
  #reused = 0;

  /** `purpose` is all that decides which addresses are visited. */
  constructor(purpose: unknown, connection: Connection, { crawl = {}, links, log }: SurveyOptions) {
    const { robots, preview, timeout, ...settings } = connection.settings;
    const name = hashText(JSON.stringify([purpose, settings, links]));
    // Unicode and ICU decide what counts in a fingerprint.
    const release = [packageVersion(), CACHE_FORMAT, VISIT_FORMAT, FINGERPRINT_VERSION, process.versions.icu];
    const sent = JSON.stringify(connection.headers);
    // Another cookie may show other pages. The hash is slow and short, so that it gives no password away.
    const login = sent === "{}" ? "" : scryptSync(sent, name, 4).toString("hex");
    const edition = hashText(JSON.stringify([release, robots, preview, crawl.maxPages, login]));
    this.#files = new CacheFiles(crawl.cache || undefined, name, edition, log.note);
    this.#connection = connection;
    this.#note = log.note;
  }

  /** Reads a few pages in full, before any is believed: the first, and others that differ from run to run. */
  async spotCheck(isWanted: (url: string) => boolean): Promise<void> {
    const { last } = this.#files;
    if (!last) return;
    const { visitor, concurrency } = this.#connection;
    const count = Math.min(MAX_SPOT_CHECKS, Math.ceil(last.size / 10));
    const ids = Array.from({ length: count }, (_, at) => at && Math.floor(((at + Math.random()) * last.size) / count));
    const check = async (id: number): Promise<void> => {
      const { url = "", text } = last.at(id) ?? {};
      const kept = isWanted(url) ? this.#unpack(text) : undefined;
      if (!kept) return;
      const full = await visitor.visit({ url });
      if (isTurnedAway(full) || isDeepStrictEqual(factsOf(full), factsOf(kept.visit))) return;
      const { status } = await visitor.visit({ url, known: kept.stamp });
      if (status === 304) this.#files.distrust(`it answered 304 Not Modified for ${url}, which had changed`);
    };
    await pMap(ids, check, { concurrency });
  }

  async visit({ url, suspect }: Job): Promise<FetchedVisit> {
    const files = this.#files;
    const text = files.doubt === undefined ? files.last?.get(url) : undefined;
    const kept = this.#unpack(text);
    const known = suspect && !kept?.visit.sketch ? undefined : kept?.stamp;
    const visit = await this.#connection.visitor.visit({ url, suspect, known });
    const { stamp, omitted } = visit;
    if (omitted) files.distrust(`its 304 Not Modified for ${url} leaves out the header ${omitted}`);
    if (text && kept && known && visit.status === 304) {
      files.carryOver(url, text);
      this.#reused++;
      if (!suspect) kept.visit.sketch = undefined;
      return Object.assign(kept.visit, { isCached: true } as const);
    }
    visit.stamp = visit.omitted = undefined;
    if (stamp && !visit.expires && files.doubt === undefined) {
      files.add(url, JSON.stringify({ time: this.#time, stamp, visit } satisfies Kept));
    }
    return visit;
  }

  /** Unless the crawl `isWhole`, the last one's pages stay. */
  close(isWhole: boolean): void {
    const { doubt } = this.#files;
    this.#files.close(isWhole);
    if (this.#reused > 0) {
      const pages = countOf(this.#reused, "page was", "pages were");
      this.#note(`${pages} not downloaded again, as the server said that nothing changed (--no-cache reads all).`);
    }
    if (doubt !== undefined) this.#note(`The server's word that a page has not changed is not taken, as ${doubt}.`);
  }

  #unpack(text: string | undefined): Kept | undefined {
    const kept: Kept | undefined = text === undefined ? undefined : JSON.parse(text);
    return kept && Math.abs(this.#time - kept.time) < CACHE_DAYS * DAY_MS ? kept : undefined;
  }
}

/** What a crawl goes by, as it would be stored. */
function factsOf(visit: Visit): unknown {
  return JSON.parse(JSON.stringify({ ...visit, stamp: undefined, sketch: undefined }));
}
