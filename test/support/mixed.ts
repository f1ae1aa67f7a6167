import fc from "fast-check";

/** `count` results of `ordinary`, of which one in ten is made by one of `odd` instead. Each is given a number too. */
export function mixed(seed, count, ordinary, odd) {
  const rolls = fc.sample(fc.noBias(fc.tuple(fc.nat(odd.length * 10 - 1), fc.nat(count))), { seed, numRuns: count });
  return rolls.map(([roll, other], at) => (odd[roll] ?? ordinary)(at, other));
}
