import { SitemapError } from "../base/error.js";
import { describePlace, type Finding } from "../base/finding.js";
import { MemoryStore } from "../base/spool.js";
import { countOf } from "../base/wording.js";
import { BuildLog } from "../generate/build-log.js";
import type { EntryInput } from "../protocol/entry.js";
import { MAX_NEWS } from "../protocol/limits.js";
import type { SpellingOptions } from "../protocol/site.js";
import { Collection } from "./collection.js";
import { NEWS, REST } from "./files/groups.js";
import type { LayoutOptions } from "./files/layout.js";
import { planFiles } from "./files/plan.js";
import { PlannedFile } from "./files/planned-file.js";
import { bytesOf, fileContent, indexContent } from "./files/render.js";
import { Intake, type IntakeOptions } from "./intake/intake.js";
import { firstOrigin, siteAt } from "./site-address.js";
import type { LanguageOptions } from "./translations/language-folders.js";
import type { DocumentOptions } from "./xml/document.js";

export interface MemoryOptions extends SpellingOptions, IntakeOptions, LanguageOptions, Omit<LayoutOptions, "gzip"> {
  site: string | URL;
}

/** The core of a build without files, state or Node: rows in, bytes out. */
export class MemoryBuild {
  readonly log = new BuildLog({});
  readonly entries: Collection;
  readonly #intake: Intake;
  #rows = 0;

  constructor(options: Partial<MemoryOptions>) {
    this.entries = new Collection(
      siteAt(options.site, options),
      { ...options, gzip: false },
      new MemoryStore(),
      this.log,
    );
    this.#intake = new Intake(this.entries, options, this.log);
    this.#intake.place.file = "entries";
  }

  add(rows: Iterable<unknown>): void {
    const intake = this.#intake;
    for (const row of rows) {
      intake.place.line = ++this.#rows;
      const entry = intake.normalise(row);
      if (!entry || !intake.admits(entry.loc)) continue;
      intake.applyDefaults(entry);
      intake.list(entry);
    }
  }

  /** Ends the input. Throws if there is no URL, since an empty sitemap is not valid. */
  complete(): void {
    if (this.entries.size === 0) {
      throw new SitemapError("empty", "There is no URL to list.", { findings: this.log.findings.findings });
    }
    this.entries.complete();
  }

  /** After `complete`: each file by its path, the entry point last. */
  files(): Map<string, Uint8Array<ArrayBuffer>> {
    const plan = planFiles(this.entries);
    const files = new Map(plan.files.map((file) => [file.path, bytesOf(fileContent(this.entries, file, plan))]));
    return plan.indexed ? files.set(plan.entryPoint, bytesOf(indexContent(this.entries, plan))) : files;
  }
}

export interface ToXmlOptions extends SpellingOptions, IntakeOptions, LanguageOptions, DocumentOptions {
  /** The site's public address. Default: the origin of the first absolute URL. */
  site?: string | URL;
  /** Receives each bad row or field, which is then left out. Without it, bad input throws. */
  onFinding?: (finding: Finding) => void;
}

/**
 * One urlset as a string, spelt, checked and paired as by `build`. Throws when one file cannot hold the entries.
 *
 * @example
 * toXml(["/", { loc: "/news", lastmod: "2026-03-01" }], { site: "https://example.com" });
 */
export function toXml(input: Iterable<EntryInput>, options: ToXmlOptions = {}): string {
  const rows = [...input];
  const build = new MemoryBuild({ ...options, site: options.site ?? firstOrigin(rows) });
  build.add(rows);
  const { entries, log } = build;
  const { findings } = log.findings;
  if (log.losses > 0 && !options.onFinding) {
    const first = findings.find((finding) => finding.rule !== "deprecated-tag");
    throw new SitemapError("invalid-entry", `${describePlace(first ?? {})}: ${first?.message}`, {
      hint: "Correct the entry, or pass onFinding to have bad rows and fields left out.",
      findings,
    });
  }
  build.complete();
  for (const finding of findings) options.onFinding?.(finding);
  const file = new PlannedFile(entries, REST);
  let news = 0;
  for (let id = 0; id < entries.size; id++) {
    if (entries.groupOf(id) === NEWS) news++;
    if (news <= MAX_NEWS && file.take(id)) continue;
    throw new SitemapError("too-large", `${countOf(entries.size, "URL")} do not fit in one sitemap file.`, {
      hint: "A file holds 50,000 URLs, 1,000 news articles and 50 MB. build() and sitemapHandler() cut files for you.",
    });
  }
  return new TextDecoder().decode(bytesOf(fileContent(entries, file, { indexed: false })));
}
