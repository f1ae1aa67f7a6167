import { join } from "node:path";
import { decodePath, withoutQuery } from "../../base/address.js";
import { isFile } from "../../base/files.js";
import { groupBy } from "../../base/groups.js";
import { follow } from "../../hosting/follow.js";
import type { Host } from "../../hosting/host.js";
import type { Visit } from "../../page/visit.js";
import { MADE_UP_PATH } from "../../site/crawl/fallback.js";
import { type Finder, journeyFrom } from "../../site/journey.js";
import { VisitIndex } from "../../site/visit-index.js";
import type { Collection } from "../../sitemap/index.js";
import type { LossReason } from "../../state/losses.js";
import type { GatheredPages, GatheredVisit } from "../gather/gathered-pages.js";

/** `answers` is a page, a redirect to one, or a 410. */
export type Fate = LossReason | "answers";

const failing = (url: string, status: number): Visit => ({ url, status, verdict: { reason: "status", detail: "" } });
const served = (url: string): Visit => ({ url, status: 200, verdict: { loc: url } });

/** A file is shown whatever the query, so the home page answers at `/?p=12` without being that page. */
function unlessAnother(url: string, visit: GatheredVisit | undefined, isMeant = false): Visit | undefined {
  return visit && url.includes("?") && !isMeant && !visit.formerUrls?.includes(url) ? failing(url, 404) : visit;
}

/** What has become of the URLs that have left the sitemap, by the folders and their hosts or by the server. */
export class Answers {
  readonly #pages: GatheredPages;
  readonly #entries: Collection;
  readonly #folders: readonly string[];
  readonly #asked: VisitIndex;
  readonly #byFile: Map<string | undefined, GatheredVisit[]>;

  constructor(pages: GatheredPages, entries: Collection, folders: readonly string[]) {
    [this.#pages, this.#entries, this.#folders] = [pages, entries, folders];
    this.#asked = new VisitIndex(entries.site);
    this.#byFile = groupBy(pages.hosts.length > 0 ? pages.visits : [], ({ file }) => file);
  }

  /** Requests those that the build has not visited, if it makes requests at all. */
  async ask(urls: readonly string[]): Promise<void> {
    for (const visit of await this.#pages.askAside(urls.filter((url) => !this.#pages.find(url))))
      this.#asked.add(visit);
  }

  /** Only a page's absence from a folder says anything: a list's URL may be some server's. */
  fateOf(url: string, wasPage: boolean): Fate {
    const { hosts, server } = this.#pages;
    const onServer: Finder = (address) => this.#pages.at(address) ?? this.#asked.at(address);
    const inFolder: Finder = (address) => this.#inFolder(address);
    const hosted = hosts.map(
      (host): Finder =>
        (address) =>
          this.#hosted(host, address),
    );
    const local = hosted.length > 0 || server !== undefined || this.#folders.length === 0 ? hosted : [inFolder];
    const fates = [...(server === undefined ? [] : [onServer]), ...local].map((find) => this.#fateBy(find, url));
    const [fate = "unchecked"] = fates;
    if (fates.includes("answers")) return "answers";
    return fate === "not-found" && !wasPage && server === undefined ? "unchecked" : fate;
  }

  /** The address that a rule must be for: a host may respell a URL before it looks at its rules. */
  sourceOfRule(url: string): string {
    const [host] = this.#pages.hosts;
    return host ? follow(host, url).url : url;
  }

  #fateBy(find: Finder, url: string): Fate {
    const { hops, end, loops } = journeyFrom(url, { find, site: this.#entries.site });
    const reason = end?.verdict.reason;
    const isMissing = end?.status === 404 || reason === "soft-404";
    if (hops.length > 0) return loops || isMissing ? "redirect-broken" : "answers";
    if (isMissing) return "not-found";
    if (reason === "noindex" || reason === "blocked") return reason;
    // A login, a firewall or a server's error says nothing about the page.
    return !end || reason === "unreachable" || (reason === "status" && end.status !== 410) ? "unchecked" : "answers";
  }

  #hosted(host: Host, url: string): Visit | undefined {
    if (!url.startsWith(`${this.#entries.site.origin}/`)) return undefined;
    if (this.#entries.idOf(url) >= 0) return served(url);
    const { hops, end } = follow(host, url);
    const hop = hops.find(({ rule }) => rule);
    if (hop) return { url, status: hop.status, verdict: { reason: "redirect", detail: "", target: hop.location } };
    if (end?.kind === "error") return failing(url, end.status);
    if (end?.kind !== "file") return undefined;
    // An app's shell, or the home page, may be shown at every address that has no file.
    const beside = end.rewritten ? host.answer(url.replace(/\/?(?:\?.*)?$/, `-${MADE_UP_PATH}`)) : undefined;
    if (beside?.kind === "file" && beside.file === end.file) return failing(url, 404);
    return unlessAnother(url, this.#byFile.get(end.file)?.[0], end.rewritten) ?? served(url);
  }

  /** With no host to ask, `/a` may be either `a.html` or `a/index.html`, but a file's own name is no other file's. */
  #inFolder(url: string): Visit | undefined {
    const { site } = this.#entries;
    if (!site.contains(url)) return undefined;
    if (this.#entries.idOf(url) >= 0) return served(url);
    const path = site.pathOf(url);
    const visit = this.#pages.find(url);
    if (url.includes("?")) return unlessAnother(url, this.#pages.find(withoutQuery(url))) ?? failing(url, 404);
    const hasFile = (name: string): boolean => this.#folders.some((folder) => isFile(join(folder, decodePath(name))));
    const namesFile = /\.html?$/.test(path) || (path.endsWith("/") && /\.html?$/.test(visit?.verdict.loc ?? ""));
    if (visit && !namesFile) return visit;
    if (!hasFile(path.replace(/\/$/, "/index.html"))) return this.#pages.at(url) ?? failing(url, 404);
    return visit ?? served(url);
  }
}
