import { isLoopback, redactUrl } from "../../base/address.js";
import { quote } from "../../base/wording.js";
import { type MediaPolicy, mediaOf, mediaPolicy } from "../../protocol/media.js";
import { type RobotsPolicy, SEARCH_AGENT } from "../../protocol/robots.js";
import { bareHost, originOf, scopeOf, spellUrl, withoutFragment } from "../../protocol/url.js";
import type { Detail } from "../../read/fault.js";
import type { InputFile } from "../../read/file.js";
import type { Row } from "../../read/row.js";
import type { FoundRobots } from "../../read/target.js";
import type { RuleContext } from "../context.js";

export type RobotsLookup = (origin: string) => Promise<FoundRobots | undefined>;

/** What an origin's robots.txt says to one file. */
interface Standing {
  /** The file may list any of its URLs: it lies at the root, or robots.txt names it or an index above it. */
  coversAll: boolean;
  robots?: { name: string; policy: RobotsPolicy; media: MediaPolicy };
}

/** Holds the URLs of one file to one origin, to the file's own folder, and to robots.txt. */
export class Scope {
  readonly #file: InputFile;
  readonly #context: RuleContext;
  readonly #lookUp: RobotsLookup;
  readonly #folder: string | undefined;
  /** An origin is here from its first URL on, and has its standing once that batch is settled. */
  readonly #origins = new Map<string, Standing | undefined>();
  /** Each is reported at the first entry that names it. */
  readonly #closedMedia = new Set<string>();
  #firstOrigin: string | undefined;
  #waiting: { row: Row; url: string; origin: string }[] = [];

  constructor(file: InputFile, context: RuleContext, lookUp: RobotsLookup) {
    this.#file = file;
    this.#context = context;
    this.#lookUp = lookUp;
    this.#folder = file.address && scopeOf(file.address);
  }

  check(row: Row, url: string, origin: string): void {
    const standing = this.#origins.get(origin);
    if (standing) {
      this.#judge(row, url, origin, standing);
      return;
    }
    this.#waiting.push({ row, url, origin });
    if (this.#origins.has(origin)) return;
    this.#origins.set(origin, undefined);
    this.#firstOrigin ??= origin;
    if (origin === this.#firstOrigin) return;
    this.#context.report("loc-mixed-origin", row, row.at, {
      message: `${quote(row.loc)} is on ${origin}, but the file began with ${this.#firstOrigin}.`,
      hint: "A sitemap covers one scheme and host. Correct the URLs, or give each site a file of its own.",
    });
  }

  /** Tells the URLs of a settled origin of which `check` would say nothing, if they have no media. Undefined for all. */
  testFor(origin: string): ((url: string) => boolean) | undefined {
    const standing = this.#origins.get(origin);
    if (!standing) return () => false;
    if (!standing.robots && (standing.coversAll || this.#folder === undefined)) return undefined;
    return (url) => !this.#isOutside(url, standing) && !blockOf(url, origin, standing);
  }

  /** Judges the rows whose origin was new. Call it after each batch. */
  async settle(): Promise<void> {
    for (const { row, url, origin } of this.#waiting) {
      const standing = this.#origins.get(origin) ?? (await this.#standingOf(origin));
      this.#origins.set(origin, standing);
      this.#judge(row, url, origin, standing);
    }
    this.#waiting = [];
  }

  /** Why crawlers may not fetch the file itself, if so. The row of an index says that for its sitemaps. */
  async ownBlock(): Promise<Detail | undefined> {
    const { address, parent } = this.#file;
    if (address === undefined || parent) return undefined;
    return blockOf(address, originOf(address), await this.#standingOf(originOf(address)));
  }

  async #standingOf(origin: string): Promise<Standing> {
    // Without an address, the robots.txt beside a file is taken for that of its first URL.
    const found = this.#folder !== undefined || origin === this.#firstOrigin ? await this.#lookUp(origin) : undefined;
    let coversAll = this.#folder === `${origin}/`;
    if (!found) return { coversAll };
    const named = new Set(found.robots.sitemaps.map(({ url }) => spellUrl(url, `${origin}/`)));
    for (let file: InputFile | undefined = this.#file; file; file = file.parent) {
      coversAll ||= [file.address, file.listedAs].some(
        (url) => url !== undefined && named.has(spellUrl(url, `${origin}/`)),
      );
    }
    const { name, robots } = found;
    return { coversAll, robots: { name, policy: robots.policyFor(SEARCH_AGENT), media: mediaPolicy(robots, origin) } };
  }

  #judge(row: Row, url: string, origin: string, standing: Standing): void {
    if (this.#isOutside(url, standing)) this.#reportOutside(row, url, origin, this.#folder ?? "");
    const block = standing.robots && blockOf(url, origin, standing);
    if (block) this.#context.report("loc-blocked", row, row.at, block);
    if (standing.robots && (row.images || row.videos)) this.#judgeMedia(row, standing.robots);
  }

  #isOutside(url: string, { coversAll }: Standing): boolean {
    return this.#folder !== undefined && !coversAll && url.lastIndexOf(this.#folder, 0) !== 0;
  }

  #judgeMedia(row: Row, robots: NonNullable<Standing["robots"]>): void {
    for (const media of mediaOf(row) ?? []) {
      const block = robots.media(media);
      if (!block || this.#closedMedia.has(media.url)) continue;
      this.#closedMedia.add(media.url);
      const rule = `${quote(`Disallow: ${block.pattern}`)} at ${robots.name}:${block.line}`;
      this.#context.report("media-unreachable", row, row.at, {
        field: media.kind,
        value: block.pattern,
        target: media.url,
        message: `The ${media.kind} ${media.url} is closed to ${block.crawler} by ${rule}.`,
        hint: "Remove it from the entry, or allow it in robots.txt.",
      });
    }
  }

  #reportOutside(row: Row, url: string, origin: string, folder: string): void {
    const { listedAs, format, path } = this.#file;
    // A local index may be meant for another place than the site, such as a CDN.
    const mayLiveElsewhere = format === "index" && path !== undefined;
    if (mayLiveElsewhere && url.startsWith(scopeOf(listedAs ?? folder))) return;
    this.#context.report("loc-out-of-scope", row, row.at, {
      message: `${quote(row.loc)} is outside ${folder}, which is all that this ${format === "index" ? "index" : "sitemap"} covers.`,
      hint: mayLiveElsewhere
        ? "Correct the URL. If these files are served there, name the index by that address in robots.txt."
        : scopeHint(origin, originOf(folder), entryPointOf(this.#file).address ?? folder),
      tolerated: mayLiveElsewhere,
    });
  }
}

/** Naming it in robots.txt covers every sitemap below it. */
function entryPointOf(file: InputFile): InputFile {
  return file.parent ? entryPointOf(file.parent) : file;
}

function blockOf(url: string, origin: string, { robots }: Standing): Detail | undefined {
  const rule = robots?.policy.blockedBy(withoutFragment(url).slice(origin.length));
  if (!robots || !rule) return undefined;
  return {
    field: "Disallow",
    value: rule.pattern,
    message: `${quote(url)} is blocked by ${quote(`Disallow: ${rule.pattern}`)} at ${robots.name}:${rule.line}.`,
    hint: "Leave it out of the sitemap, or allow it in robots.txt.",
  };
}

function scopeHint(origin: string, own: string, address: string): string {
  const line = `add "Sitemap: ${redactUrl(address)}" to ${origin}/robots.txt`;
  if (origin === own) return `Move the file up to the folder that it lists, or ${line}`;
  if (bareHost(origin) === bareHost(own)) return `Scheme and "www" must be those of the sitemap's own address, ${own}`;
  if (isLoopback(own)) return `If this server is a preview, pass --site ${origin}`;
  if (isLoopback(origin)) return "That is a development server. Generate the sitemap with the site's public address.";
  return `Correct the URL, or ${line}`;
}
