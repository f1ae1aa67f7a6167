import type { Claims } from "./claims.js";

/** Listed pages that claims and ties join, with the claims that they make. */
export interface Component {
  members: number[];
  claims: number[];
}

interface Joins {
  isListed(node: number): boolean;
  claimHolds(claim: number): boolean;
  tieHolds(node: number): boolean;
}

/** Union-find, in time close to linear. */
export function* componentsOf(claims: Claims, { isListed, claimHolds, tieHolds }: Joins): Generator<Component> {
  const nodes = claims.urls.length;
  const parents = new Int32Array(nodes);
  for (let node = 0; node < nodes; node++) parents[node] = node;
  function root(start: number): number {
    let node = start;
    for (let parent = parents[node] ?? node; parent !== node; parent = parents[node] ?? node) {
      const grandparent = parents[parent] ?? parent;
      parents[node] = grandparent;
      node = grandparent;
    }
    return node;
  }
  function join(a: number, b: number): void {
    const rootA = root(a);
    const rootB = root(b);
    parents[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
  }

  const firstOfTie = new Int32Array(claims.tieCount + 1).fill(-1);
  for (let node = 0; node < nodes; node++) {
    const tie = claims.tie.get(node);
    if (tie === 0 || !tieHolds(node)) continue;
    if (firstOfTie[tie] === -1) firstOfTie[tie] = node;
    join(firstOfTie[tie] ?? node, node);
  }
  for (let claim = 0; claim < claims.count; claim++) {
    const target = claims.to.get(claim);
    if (isListed(target) && claimHolds(claim)) join(claims.from.get(claim), target);
  }

  const membersOf = bucket(nodes, nodes, (node) => (isListed(node) ? root(node) : -1));
  const claimsOf = bucket(nodes, claims.count, (claim) => root(claims.from.get(claim)));
  for (let node = 0; node < nodes; node++) {
    if (isListed(node) && root(node) === node) yield { members: membersOf(node), claims: claimsOf(node) };
  }
}

/** Sorts the items 0 to `items` into buckets, as linked lists in two typed arrays. Bucket -1 is dropped. */
function bucket(buckets: number, items: number, bucketOf: (item: number) => number): (bucket: number) => number[] {
  const first = new Int32Array(buckets).fill(-1);
  const next = new Int32Array(items);
  for (let item = items - 1; item >= 0; item--) {
    const index = bucketOf(item);
    if (index < 0) continue;
    next[item] = first[index] ?? -1;
    first[index] = item;
  }
  return (index) => {
    const found: number[] = [];
    for (let item = first[index] ?? -1; item >= 0; item = next[item] ?? -1) found.push(item);
    return found;
  };
}
