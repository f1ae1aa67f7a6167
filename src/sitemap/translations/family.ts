import { Column } from "../../base/column.js";
import { UrlTable } from "../../base/url-table.js";
import type { Log } from "../../findings/log.js";
import { X_DEFAULT } from "../../protocol/language.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { hreflangLength, hreflangXml } from "../xml/entry-xml.js";
import { Claims } from "./claims.js";
import { type Cluster, completeClusters, type Voice } from "./clusters.js";

/** A site whose entries are all known. */
export interface Member extends Voice {
  site: Site;
  log: Log;
  /** A listed URL's entry id, else -1. */
  idOf(url: string): number;
  /** By entry id: its cluster's number, which is set here. */
  clusterOf: Column;
}

/** The sites whose pages may be translations of each other, which is mostly one, and the links that they share. */
export class Family {
  readonly claims = new Claims();
  /** Links to these URLs are dropped, unless they are listed after all. */
  readonly leftOut = new UrlTable();
  /** x-default links to these URLs stand, whether or not they are listed. */
  readonly defaults = new UrlTable();
  readonly renamed: [url: string, listedAs: string][] = [];
  readonly sites: readonly Site[];
  readonly #members = new Map<string, Member>();
  readonly #failed = new Set<string>();
  /** By cluster: where its links end in the two lists below, and their size as XML. */
  readonly #linksEnd = new Column(Uint32Array);
  readonly #linksBytes = new Column(Uint32Array);
  readonly #linkCodes: string[] = [];
  readonly #linkUrls: string[] = [];
  #sortedCodes: string[] = [];
  #clusters = 0;
  #isComplete = false;

  /** The sites give their entries one after the other. */
  constructor(sites: readonly Site[]) {
    this.sites = sites;
  }

  get isSeveral(): boolean {
    return this.sites.length > 1;
  }

  get hasLinks(): boolean {
    return this.#clusters > 0;
  }

  holds(url: string): boolean {
    return this.sites.some((site) => site.contains(url));
  }

  admit(member: Member): void {
    this.#members.set(member.site.base, member);
  }

  /** Forgets what the latest site said. What it has published before may then be given in its place. */
  dismiss(site: Site): void {
    this.#members.delete(site.base);
    this.#failed.add(site.base);
    this.claims.forgetLatest((url) => site.contains(url));
  }

  /** Gives the members' entries their clusters. Later calls do nothing. */
  complete(): void {
    if (this.#isComplete) return;
    this.#isComplete = true;
    const { claims } = this;
    const { urls } = claims;
    const members = [...this.#members.values()];
    const memberAt = (url = ""): Member | undefined =>
      this.isSeveral ? members.find(({ site }) => site.contains(url)) : members[0];
    const idOf = (url = ""): number => memberAt(url)?.idOf(url) ?? -1;
    claims.redirect(this.renamed.filter(([url]) => idOf(url) < 0));
    const ids = new Int32Array(urls.length);
    for (let node = 0; node < ids.length; node++) ids[node] = (claims.entryId.get(node) || idOf(urls[node]) + 1) - 1;
    const has = (table: UrlTable, node: number): boolean => table.size > 0 && table.find(urlKey(urls[node] ?? "")) >= 0;
    // A site that was built beside this one would not name the page back.
    const isPassedOver = (node: number): boolean => {
      const site = this.isSeveral ? memberAt(urls[node])?.site : undefined;
      return site !== undefined && !this.#failed.has(site.base);
    };
    const clusters = completeClusters(claims, {
      isListed: (node) => (ids[node] ?? -1) >= 0,
      isLeftOut: (node, code) =>
        code === X_DEFAULT
          ? has(this.leftOut, node) && !has(this.defaults, node)
          : has(this.leftOut, node) || isPassedOver(node),
      voiceOf: (node) => memberAt(urls[node]),
      warn: (fault) => memberAt(fault.url)?.log.warn(fault),
    });
    for (const cluster of clusters) {
      this.#store(cluster);
      for (const node of cluster.members) memberAt(urls[node])?.clusterOf.set(ids[node] ?? 0, this.#clusters);
    }
  }

  /** Sorted, so that the order of the input does not show in the output. */
  #store({ links }: Cluster): void {
    // Most clusters have the same codes as the one before.
    if (this.#sortedCodes.length !== links.size || !this.#sortedCodes.every((code) => links.has(code))) {
      this.#sortedCodes = [...links.keys()].sort((a, b) => (b === X_DEFAULT || (a < b && a !== X_DEFAULT) ? -1 : 1));
    }
    let bytes = 0;
    for (const code of this.#sortedCodes) {
      const url = this.claims.urls[links.get(code) ?? 0] ?? "";
      this.#linkCodes.push(code);
      this.#linkUrls.push(url);
      bytes += hreflangLength(code, url);
    }
    this.#linksEnd.set(++this.#clusters, this.#linkCodes.length);
    this.#linksBytes.set(this.#clusters, bytes);
  }

  xmlOf(cluster: number): string {
    let xml = "";
    for (let link = this.#linksEnd.get(cluster - 1); link < this.#linksEnd.get(cluster); link++) {
      xml += hreflangXml(this.#linkCodes[link] ?? "", this.#linkUrls[link] ?? "");
    }
    return xml;
  }

  bytesOf(cluster: number): number {
    return this.#linksBytes.get(cluster);
  }
}
