import { UrlTable } from "../../base/url-table.js";

/** Items by a key of which only the hash is kept, since the keys would weigh as much as the URLs. */
export class KeyedGroups<Item> {
  readonly groups: Item[][] = [];
  readonly #keys = new UrlTable();

  /** An item without a key is left out. */
  constructor(items: Iterable<Item>, keyOf: (item: Item) => string | undefined) {
    for (const item of items) {
      const key = keyOf(item);
      if (key !== undefined) this.groups[this.#keys.add(key)]?.push(item) ?? this.groups.push([item]);
    }
  }

  /** Each group with those of the others that have its key, if any do. */
  *meet<Other>(others: Iterable<Other>, keyOf: (other: Other) => string | undefined): Generator<[Item[], Other[]]> {
    if (this.groups.length === 0) return;
    const met = new Array<Other[] | undefined>(this.groups.length);
    for (const other of others) {
      const key = keyOf(other);
      const at = key === undefined ? -1 : this.#keys.find(key);
      if (met[at]) met[at].push(other);
      else if (at >= 0) met[at] = [other];
    }
    for (const [at, group] of this.groups.entries()) if (met[at]) yield [group, met[at]];
  }
}
