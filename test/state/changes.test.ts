import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../support/build.js";

const DATES = [undefined, "2024-01-01", "2024-01-02"];
const edits = fc.array(fc.tuple(fc.nat(70), fc.integer({ min: -1, max: 2 })), { maxLength: 8 });

test("the changes are the same whether the input keeps its order or not, and match a plain comparison", async () => {
  const [ordered, reversed] = [project({ maxUrls: 25 }), project({ maxUrls: 25 })];
  let before = new Map();
  for (const [round, changes] of fc.sample(edits, { seed: 5, numRuns: 40 }).entries()) {
    const after =
      round === 0 ? new Map(Array.from({ length: 60 }, (_, number) => [number, undefined])) : new Map(before);
    for (const [number, date] of changes) {
      if (date < 0) after.delete(number);
      else after.set(number, DATES[date]);
    }
    const rows = [...after].sort(([a], [b]) => a - b).map(([number, lastmod]) => ({ loc: `/${number}`, lastmod }));
    const expected = {
      added: [...after.keys()].filter((number) => !before.has(number)).length,
      changed: [...after].filter(([number, date]) => before.has(number) && before.get(number) !== date).length,
      removed: [...before.keys()].filter((number) => !after.has(number)).length,
    };
    const quick = await ordered.build([rows]);
    const slow = await reversed.build([round === 0 ? rows : rows.toReversed()]);
    expect([quick.changes, slow.changes, quick.pending]).toEqual([expected, expected, slow.pending]);
    before = after;
  }
});
