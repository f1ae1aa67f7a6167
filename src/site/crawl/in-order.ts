/** How far work may run ahead of an item that is slow to finish. It bounds the results held in memory. */
const MAX_LEAD = 2000;

/**
 * Works on up to `width` items at once, and yields the results in the order of the items, starting at `first`.
 * Items that are appended meanwhile are worked on too. The first failure of any work is thrown at once.
 */
export async function* inOrder<Item, Result>(
  items: readonly Item[],
  first: number,
  width: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Result]> {
  const finished = new Map<number, [Item, Result]>();
  const failures: unknown[] = [];
  let [started, yielded, running] = [first, first, 0];
  let ended = false;
  let wake = (): void => {};

  async function run(index: number, item: Item): Promise<void> {
    running++;
    try {
      finished.set(index, [item, await work(item)]);
    } catch (error) {
      failures.push(error);
    }
    running--;
    fill();
    wake();
  }

  function fill(): void {
    while (!ended && failures.length === 0 && running < width && started - yielded < MAX_LEAD) {
      const item = items[started];
      if (item === undefined) return;
      void run(started++, item);
    }
  }

  try {
    while (yielded < items.length) {
      fill();
      if (failures.length > 0) throw failures[0];
      const next = finished.get(yielded);
      if (next === undefined) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      } else {
        finished.delete(yielded++);
        yield next;
      }
    }
  } finally {
    ended = true;
  }
}
