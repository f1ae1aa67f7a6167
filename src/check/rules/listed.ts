import { Column } from "../../base/column.js";
import { TextStore } from "../../base/text-store.js";
import { UrlTable } from "../../base/url-table.js";
import { quote } from "../../base/wording.js";
import type { ReadFault } from "../../read/fault.js";
import type { Row } from "../../read/row.js";
import type { RuleContext } from "../context.js";

/** `sitemap.xml.gz` and `sitemap.txt` are copies of `sitemap.xml` on purpose. */
const stemOf = (name: string): string => name.replace(/(?:\.(?:xml|txt))?(?:\.gz)?$/, "");

/** Sitemaps of these kinds repeat the URLs of the main one by design. Ordinary ones have images too, so the name tells. */
const Kind = { page: 0, news: 1, video: 2, image: 3 } as const;
const IMAGE_SITEMAP = /(?:image|img)[^/\\]{0,100}$/i;

/** What one file lists and claims, as plain data. */
export interface PackedListing
  extends Record<"hashes" | "entries" | "lines" | "claimants" | "targets", ArrayLike<number>> {
  home: string | undefined;
  /** By URL, one on each line. */
  texts: string;
}

/** The rules that span files: every URL that is listed, and every translation that is claimed, in a few bytes each. */
export class ListedUrls {
  readonly #files: string[] = [];
  /** URLs on the first origin are entered by their path alone, which halves the cost of hashing them. */
  readonly #urls = new UrlTable();
  #home: string | undefined;
  #origin = "";
  #isHome = false;
  #isImageSitemap = false;
  /** By URL: four times the number of the file that lists it (from 1), plus the `Kind` of that entry. */
  readonly #entries = new Column(Uint32Array);
  readonly #line = new Column(Uint32Array);
  /** Only of the URLs that have or are translations. */
  readonly #texts = new TextStore();
  /** By entry with translations: its URL, file, line and column, and where its targets end. */
  readonly #claimants = new Column(Uint32Array);
  #claimantCount = 0;
  readonly #targets = new Column(Uint32Array);
  #targetCount = 0;

  /** Rows that are added from now on are this file's. */
  startFile(name: string): void {
    this.#files.push(name);
    this.#isImageSitemap = IMAGE_SITEMAP.test(name);
  }

  /** Gives the URL's id. */
  add(key: string, origin: string, row: Row, context: RuleContext): number {
    const id = this.#urls.add(key, this.#unhashed(origin));
    const entry = this.#files.length * 4 + this.#kindOf(row);
    const earlier = this.#entries.get(id);
    if (earlier !== 0 && this.#reportDuplicate(id, earlier, entry, row, context)) return id;
    this.#entries.set(id, entry);
    this.#line.set(id, context.window.lineOf(row.at));
    return id;
  }

  /** For a page whose key stands within a longer text. Gives false if the URL is listed, and must be `add`ed. */
  addIfNew(text: string, start: number, end: number, origin: string, line: number): boolean {
    const id = this.#urls.add(text, start + this.#unhashed(origin), end);
    if (this.#entries.get(id) !== 0) return false;
    this.#entries.set(id, this.#files.length * 4 + Kind.page);
    this.#line.set(id, line);
    return true;
  }

  /** How much of the start of this origin's URLs is left out of the table. */
  #unhashed(origin: string): number {
    if (origin !== this.#origin) {
      this.#home ??= `${origin}/`;
      this.#isHome = this.#home === `${origin}/`;
    }
    // Also when they are equal: a string is compared with itself at once.
    this.#origin = origin;
    return this.#isHome ? origin.length : 0;
  }

  has(key: string): boolean {
    const id = this.#urls.find(this.#shortened(key));
    return id >= 0 && this.#entries.get(id) !== 0;
  }

  #shortened(key: string): string {
    const home = this.#home ?? "/";
    return key.lastIndexOf(home, 0) === 0 ? key.slice(home.length - 1) : key;
  }

  #kindOf({ news, videos, images }: Row): number {
    if (news) return Kind.news;
    if (videos) return Kind.video;
    return images && this.#isImageSitemap ? Kind.image : Kind.page;
  }

  #reportDuplicate(id: number, earlier: number, entry: number, row: Row, context: RuleContext): boolean {
    const [first = "", current = ""] = [earlier, entry].map((value) => this.#files[(value >> 2) - 1]);
    const isSameFile = earlier >> 2 === entry >> 2;
    if (!isSameFile && (earlier % 4 !== entry % 4 || stemOf(first) === stemOf(current))) return false;
    context.report("loc-duplicate", row, row.at, {
      message: `${quote(row.loc)} is already listed ${isSameFile ? "on line " : `at ${first}:`}${this.#line.get(id)}.`,
      hint: "List each URL once.",
    });
    return true;
  }

  claim(id: number, key: string, targets: string[], line: number, column: number): void {
    const start = this.#targetCount;
    for (const target of targets) {
      if (target === key) continue;
      const targetId = this.#urls.add(this.#shortened(target));
      this.#keepText(targetId, target);
      this.#targets.set(this.#targetCount++, targetId);
    }
    if (this.#targetCount === start) return;
    this.#keepText(id, key);
    this.#addClaimant(id, line, column);
  }

  #keepText(id: number, text: string): void {
    if (!this.#texts.has(id)) this.#texts.set(id, text);
  }

  #addClaimant(id: number, line: number, column: number): void {
    const at = this.#claimantCount++ * 5;
    this.#claimants.set(at, id);
    this.#claimants.set(at + 1, this.#files.length);
    this.#claimants.set(at + 2, line);
    this.#claimants.set(at + 3, column);
    this.#claimants.set(at + 4, this.#targetCount);
  }

  /** For a thread that has added one file. */
  pack(): PackedListing {
    const { size } = this.#urls;
    return {
      home: this.#home,
      hashes: this.#urls.pack(),
      entries: this.#entries.pack(size),
      lines: this.#line.pack(size),
      claimants: this.#claimants.pack(this.#claimantCount * 5),
      targets: this.#targets.pack(this.#targetCount),
      texts: Array.from({ length: this.#targetCount > 0 ? size : 0 }, (_, id) => this.#texts.get(id)).join("\n"),
    };
  }

  /** Adds a file that a thread has read. It declines one that repeats a listed URL, since only its rows can say where. */
  absorb(name: string, { home, hashes, entries, lines, claimants, targets, texts }: PackedListing): boolean {
    this.#home ??= home;
    if (home !== undefined && home !== this.#home) return false;
    const ids = new Uint32Array(hashes.length / 2);
    for (let index = 0; index < ids.length; index++) {
      ids[index] = this.#urls.addHashed(hashes, index);
      if (entries[index] && this.#entries.get(ids[index] ?? 0) !== 0) return false;
    }
    this.startFile(name);
    const file = this.#files.length;
    for (let index = 0; index < ids.length; index++) {
      const [id = 0, entry] = [ids[index], entries[index]];
      if (!entry) continue;
      this.#entries.set(id, file * 4 + (entry % 4));
      this.#line.set(id, lines[index] ?? 0);
    }
    const idOf = (index: number | undefined): number => ids[index ?? 0] ?? 0;
    for (const [index, text] of texts.split("\n").entries()) if (text !== "") this.#keepText(idOf(index), text);
    for (let at = 0, claim = 0; at < claimants.length; at += 5) {
      while (claim < (claimants[at + 4] ?? 0)) this.#targets.set(this.#targetCount++, idOf(targets[claim++]));
      this.#addClaimant(idOf(claimants[at]), claimants[at + 2] ?? 0, claimants[at + 3] ?? 0);
    }
    return true;
  }

  /** A target that is not listed at all may be in another sitemap, and is given the benefit of the doubt. */
  *missingReturns(): Generator<ReadFault> {
    const size = this.#urls.size;
    const pairs = new Float64Array(this.#targetCount);
    for (const { id, start, end } of this.#eachClaimant()) {
      for (let claim = start; claim < end; claim++) pairs[claim] = id * size + this.#targets.get(claim);
    }
    pairs.sort();
    for (const { id, at, start, end } of this.#eachClaimant()) {
      let reported: Set<number> | undefined;
      for (let claim = start; claim < end; claim++) {
        const target = this.#targets.get(claim);
        if (this.#entries.get(target) === 0 || holds(pairs, target * size + id) || reported?.has(target)) continue;
        reported = (reported ?? new Set()).add(target);
        const [url, other] = [this.#texts.get(id), this.#texts.get(target)];
        yield {
          rule: "hreflang-return",
          message: `${quote(url)} names ${quote(other)} as an alternate, which does not name it back.`,
          hint: "Google ignores a pair unless each side names the other. Give all versions the same list.",
          file: this.#files[this.#claimants.get(at + 1) - 1],
          line: this.#claimants.get(at + 2),
          column: this.#claimants.get(at + 3),
          url,
          target: other,
        };
      }
    }
  }

  *#eachClaimant(): Generator<{ id: number; at: number; start: number; end: number }> {
    for (let at = 0, start = 0; at < this.#claimantCount * 5; at += 5) {
      const end = this.#claimants.get(at + 4);
      yield { id: this.#claimants.get(at), at, start, end };
      start = end;
    }
  }
}

function holds(sorted: Float64Array, value: number): boolean {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) < value) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === value;
}
