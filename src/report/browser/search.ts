import { decodePath } from "../../base/address.js";
import { escapeRegExp } from "../../base/text.js";
import { Address, addressKey, isAddress } from "./address.js";

/** What can be searched of an item. */
export interface Searchable<Item> {
  /** The addresses that it is about. Others that it only mentions are not among them. */
  addresses(item: Item): (string | undefined)[];
  texts(item: Item): (string | undefined)[];
}

/** Makes the test for a query: an address must be the item's own, and words must all occur in it. */
export function searchFor<Item>(
  query: string,
  site: string | undefined,
  { addresses, texts }: Searchable<Item>,
): (item: Item) => boolean {
  const text = query.trim();
  if (text === "") return () => true;
  if (isAddress(text, site)) {
    const address = new Address(text, site);
    return (item) => addresses(item).some((url) => url !== undefined && address.matches(addressKey(url)));
  }
  // A pattern needs no lower-case copy of each text.
  const words = decodePath(text)
    .normalize()
    .split(/\s+/)
    .map((word) => new RegExp(escapeRegExp(word), "i"));
  return (item) =>
    words.every(
      (word) =>
        texts(item).some((part) => part !== undefined && word.test(part)) ||
        addresses(item).some((url) => url !== undefined && word.test(addressKey(url))),
    );
}
