import { Column } from "../../base/column.js";
import { UrlTable } from "../../base/url-table.js";
import { urlKey } from "../../protocol/url.js";

const RECENT_NODES = 4;

/** How a page is tied to others without naming them. */
export interface Tie {
  /** Pages with the same key are translations of each other. */
  key: string;
  /** A loose tie gives way when it contradicts the links that pages declare. */
  loose: boolean;
}

/**
 * All that was said about languages, as numbers: every URL involved is a node, and each claim says that one node
 * calls another (or itself) the version for a language. Millions of claims fit in a few typed arrays.
 */
export class Claims {
  readonly urls: string[] = [];
  readonly codes: string[] = [];
  count = 0;
  readonly from = new Column(Uint32Array);
  readonly to = new Column(Uint32Array);
  readonly code = new Column(Uint32Array);
  /** By node, each plus one so that 0 means none. */
  readonly entryId = new Column(Uint32Array);
  readonly ownCode = new Column(Uint32Array);
  readonly tie = new Column(Uint32Array);
  readonly loose = new Column(Uint8Array);
  readonly #nodes = new UrlTable();
  readonly #ties = new UrlTable();
  readonly #codeIds = new Map<string, number>();

  get tieCount(): number {
    return this.#ties.size;
  }

  /** Registers a listed page with the language it has unless a claim says otherwise, and gives its node. */
  page(id: number, loc: string, language: string | undefined, tie: Tie | undefined): number {
    const node = this.#node(loc);
    this.urls[node] = loc;
    this.entryId.set(node, id + 1);
    if (language !== undefined) this.ownCode.set(node, this.#codeId(language) + 1);
    if (tie) {
      this.tie.set(node, this.#ties.add(tie.key) + 1);
      this.loose.set(node, Number(tie.loose));
    }
    return node;
  }

  add(from: number, code: string, href: string): void {
    this.from.set(this.count, from);
    this.to.set(this.count, this.#node(href));
    this.code.set(this.count, this.#codeId(code));
    this.count++;
  }

  /** Takes back these pages and their claims, which must be the latest. */
  forgetLatest(isForgotten: (url: string) => boolean): void {
    while (this.count > 0 && isForgotten(this.urls[this.from.get(this.count - 1)] ?? "")) this.count--;
    for (const [node, url] of this.urls.entries()) {
      if (isForgotten(url)) for (const column of [this.entryId, this.ownCode, this.tie]) column.set(node, 0);
    }
  }

  /** Makes the claims about each first URL count for the second. */
  redirect(moves: readonly [from: string, to: string][]): void {
    if (moves.length === 0 || this.count === 0) return;
    const targets = new Map(moves.map(([from, to]) => [this.#node(from), this.#node(to)]));
    for (let claim = 0; claim < this.count; claim++)
      this.to.set(claim, targets.get(this.to.get(claim)) ?? this.to.get(claim));
  }

  #node(url: string): number {
    const { urls } = this;
    // Translations tend to come together, and comparing a few strings is quicker than hashing one.
    for (let node = urls.length - 1; node >= 0 && node >= urls.length - RECENT_NODES; node--)
      if (urls[node] === url) return node;
    const node = this.#nodes.add(urlKey(url));
    if (node === urls.length) urls.push(url);
    return node;
  }

  #codeId(code: string): number {
    let id = this.#codeIds.get(code);
    if (id === undefined) {
      id = this.codes.push(code) - 1;
      this.#codeIds.set(code, id);
    }
    return id;
  }
}
