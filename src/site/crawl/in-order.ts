import { pMapIterable } from "p-map";

/** How far work may run ahead of an item that is slow to finish. It bounds the results held in memory. */
const MAX_LEAD = 2000;

/**
 * Works on up to `width` items at once, and yields the results in the order of the items, starting at `first`.
 * Items that are appended on seeing a result are worked on too.
 */
export async function* inOrder<Item, Result>(
  items: readonly Item[],
  first: number,
  width: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  let seen = first;
  let wake = (): void => {};
  async function* growing(): AsyncGenerator<Item> {
    for (let next = first; seen < items.length; ) {
      const item = items[next];
      if (item === undefined) await new Promise<void>((resolve) => (wake = resolve));
      else {
        next++;
        yield item;
      }
    }
  }
  const paired = async (item: Item): Promise<[Item, Result]> => [item, await work(item)];
  const limits = { concurrency: Math.min(width, MAX_LEAD), backpressure: MAX_LEAD };
  for await (const pair of pMapIterable(growing(), paired, limits)) {
    yield pair;
    seen++;
    wake();
  }
}
