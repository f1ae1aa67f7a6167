import { unescapedBytes } from "../base/address.js";
import { requestFor, withoutSlash } from "../hosting/request.js";
import type { Site } from "../protocol/site.js";
import { originOf } from "../protocol/url.js";
import type { NewRule, OldRule, Rules } from "./syntax/syntax.js";

/** Both are spelt URLs. */
export interface Move {
  from: string;
  to: string;
}

export interface RulePlan {
  added: NewRule[];
  /** Rules that led to an address which has now moved, each with its new target. */
  retargeted: Map<OldRule, string>;
  /** Rules for an address that their page has moved back to. */
  removed: Set<OldRule>;
  /** Why a move gets no rule, to follow "since". */
  refused: Map<Move, string>;
}

/** The rules of a file, by the address that they are for and by the one that they lead to. */
export class RuleIndex {
  readonly #site: Site;
  readonly #file: Rules;
  readonly #bySource = new Map<string, OldRule>();
  readonly #patterns: [RegExp, OldRule][] = [];

  constructor(file: Rules, site: Site) {
    [this.#file, this.#site] = [file, site];
    for (const rule of file.rules.toReversed()) {
      if (typeof rule.from === "string") this.#bySource.set(this.keyOf(rule.from), rule);
      else if (rule.from) this.#patterns.unshift([rule.from, rule]);
    }
  }

  /** What the spellings of an address share that one rule would match. */
  keyOf(address: string): string {
    const { origin } = this.#site;
    const local = address.startsWith(`${origin}/`) ? address.slice(origin.length) : address;
    const [path = "", ...query] = local.replace(/#.*/, "").split("?");
    return [this.#file.ignoresSlash ? withoutSlash(path) : path, ...query].map(unescapedBytes).join("\0");
  }

  /** The rule that is for this path and query, or for the path with any query. */
  #at(address: string): OldRule | undefined {
    const key = this.keyOf(address);
    return this.#bySource.get(key) ?? this.#bySource.get(key.replace(/\0.*/s, ""));
  }

  exactlyAt(address: string): OldRule | undefined {
    return this.#bySource.get(this.keyOf(address));
  }

  /** The rule that answers this address, by name or by pattern. */
  covering(address: string): OldRule | undefined {
    const path = this.keyOf(address).replace(/\0.*/s, "");
    const folders = [...path.matchAll(/\//g)].flatMap(({ index }) => [path.slice(0, index), path.slice(0, index + 1)]);
    const above = folders.map((folder) => this.#bySource.get(folder)).find((rule) => rule?.coversBelow);
    return this.#at(address) ?? above ?? this.#patterns.find(([pattern]) => pattern.test(path))?.[1];
  }
}

/** What must change in a file so that each old address leads to its new one in a single hop. */
export function planRules(moves: readonly Move[], file: Rules, site: Site): RulePlan {
  const index = new RuleIndex(file, site);
  const plan: RulePlan = { added: [], retargeted: new Map(), removed: new Set(), refused: new Map() };
  const local = (url: string): string => url.slice(originOf(url).length);
  const movesByKey = new Map(moves.map((move) => [index.keyOf(local(move.from)), move]));
  const targets = new Map<string, string>();

  function obstacleTo(rule: NewRule, from: string, to: string): string | undefined {
    const [key, targetKey] = [index.keyOf(from), index.keyOf(local(to))];
    // A rule for a path holds whatever the query.
    const catches = (source: string): boolean => targetKey === source || targetKey.startsWith(`${source}\0`);
    if (catches(key)) return "the rule would also match the new address, and never end";
    if (movesByKey.has(targetKey)) return "its new address has moved too";
    const onward = index.covering(local(to));
    const leadsBack = onward?.to && index.keyOf(onward.to.target) === key && onward === index.exactlyAt(local(to));
    if (onward?.to && !leadsBack) return "a rule there redirects its new address too";
    return file.obstacleTo?.(rule);
  }

  for (const [key, move] of movesByKey) {
    const { path, search } = requestFor(move.from);
    const target = originOf(move.from) === originOf(move.to) ? local(move.to) : move.to;
    const rule = { path, query: search.slice(1), target };
    const own = index.exactlyAt(path + search);
    const isThere = own?.to && index.keyOf(own.to.target) === index.keyOf(target);
    const obstacle = own ? "it has another rule there" : obstacleTo(rule, path + search, move.to);
    if (isThere) continue;
    if (obstacle === undefined) {
      plan.added.push(rule);
      if (file.rules.length > 0) targets.set(key, target);
    } else plan.refused.set(move, obstacle);
  }
  for (const rule of file.rules) {
    const target = rule.to && targets.get(index.keyOf(rule.to.target));
    if (target === undefined) continue;
    if (typeof rule.from === "string" && index.keyOf(rule.from) === index.keyOf(target)) plan.removed.add(rule);
    else plan.retargeted.set(rule, target + (/#[!-~]*$/.exec(rule.to?.target ?? "")?.[0] ?? ""));
  }
  // The rule for a query must come before the one for its path, and that for a longer query before a shorter one's.
  const parameters = ({ query }: NewRule): number => (query === "" ? 0 : query.split("=").length - 1);
  plan.added.sort((a, b) => parameters(b) - parameters(a) || Number(a.path > b.path) - Number(a.path < b.path));
  return plan;
}
