import type { Facts, Place } from "../../base/finding.js";
import type { Fault } from "../../findings/log.js";
import { X_DEFAULT } from "../../protocol/language.js";
import type { Claims } from "./claims.js";
import { type Component, componentsOf } from "./components.js";
import { UNPREFIXED } from "./language-folders.js";

/** Translations that all name each other. */
export interface Cluster {
  /** The nodes that carry the links. */
  members: number[];
  /** Each code's node. */
  links: Map<string, number>;
}

/** What a site says of the languages of all its pages. */
export interface Voice {
  unprefixed: string | undefined;
  xDefault: string | undefined;
}

interface ClusterContext {
  isListed(node: number): boolean;
  /** For a node that is not listed: whether it is known to be a page that no link with this code should name. */
  isLeftOut(node: number, code: string | undefined): boolean;
  voiceOf(node: number): Voice | undefined;
  warn(fault: Fault): void;
}

interface Reading {
  links: Map<string, number>;
  /** Codes claimed for two URLs, with the second one. */
  conflicts: Map<string, number>;
}

/**
 * Completes clusters from claims. Where claims agree, one side's word is enough to join two pages.
 * Where they conflict, as when every untranslated page names a home page, only links that are returned count,
 * and a code that still has two URLs is dropped. Nothing is guessed.
 */
export function* completeClusters(claims: Claims, context: ClusterContext): Generator<Cluster> {
  const { isListed } = context;
  const always = (): boolean => true;
  const disputed = new Uint8Array(claims.urls.length);
  const named = new Uint8Array(claims.urls.length);
  const disputedPairs = new Set<number>();
  const pair = (from: number, to: number): number => from * claims.urls.length + to;

  for (const component of componentsOf(claims, { isListed, claimHolds: always, tieHolds: always })) {
    const reading = read(claims, component, context, named);
    if (reading.conflicts.size === 0) {
      yield* finish(claims, component, reading, context);
      continue;
    }
    for (const node of component.members) disputed[node] = 1;
    for (const claim of component.claims) disputedPairs.add(pair(claims.from.get(claim), claims.to.get(claim)));
  }
  if (!disputed.includes(1)) return;

  const isReturned = (claim: number): boolean => disputedPairs.has(pair(claims.to.get(claim), claims.from.get(claim)));
  const joins = { isListed, claimHolds: isReturned, tieHolds: (node: number): boolean => claims.loose.get(node) === 0 };
  for (const { members, claims: made } of componentsOf(claims, joins)) {
    if (!disputed[members[0] ?? 0]) continue;
    const inside = new Set(members);
    const standing = made.filter((claim) => {
      const target = claims.to.get(claim);
      if (inside.has(target) || !isListed(target)) return true;
      const link = linkOf(claims, claim);
      context.warn({
        rule: "hreflang-conflict",
        ...link,
        message: `Its "${link.value}" link to ${link.target} was dropped: that page does not link back, and other claims contradict it.`,
        hint: "Link a page only to its own translations, and make each of them link back.",
      });
      return false;
    });
    const component = { members, claims: standing };
    yield* finish(claims, component, read(claims, component, context, named), context);
  }
}

/** `named` is scratch space, by node: whether a claim gives the node a code. */
function read(claims: Claims, component: Component, context: ClusterContext, named: Uint8Array): Reading {
  const { isListed, isLeftOut, voiceOf } = context;
  for (const node of component.members) named[node] = 0;
  const links = new Map<string, number>();
  const conflicts = new Map<string, number>();
  function name(code: string, node: number): void {
    const known = links.get(code);
    if (known === undefined) links.set(code, node);
    else if (known !== node) conflicts.set(code, node);
  }
  for (const claim of component.claims) {
    const target = claims.to.get(claim);
    const code = claims.codes[claims.code.get(claim)] ?? "";
    if (!isListed(target) && isLeftOut(target, code)) continue;
    name(code, target);
    // A page that is only the x-default may be a language chooser, unless its group or folder gives it a language.
    if (code !== X_DEFAULT || claims.tie.get(target) === 0) named[target] = 1;
  }
  for (const node of component.members) {
    const own = named[node] ? undefined : claims.codes[claims.ownCode.get(node) - 1];
    const code = own === UNPREFIXED ? voiceOf(node)?.unprefixed : own;
    if (code !== undefined) name(code, node);
  }
  return { links, conflicts };
}

function* finish(
  claims: Claims,
  component: Component,
  { links, conflicts }: Reading,
  context: ClusterContext,
): Generator<Cluster> {
  const { warn, voiceOf } = context;
  const { urls } = claims;
  warnOfLeftOut(claims, component, context);
  for (const [code, other] of conflicts) {
    warn({
      rule: "hreflang-conflict",
      url: urls[component.members[0] ?? 0],
      field: "hreflang",
      value: code,
      target: urls[other],
      message: `Both ${urls[links.get(code) ?? 0]} and ${urls[other]} claim "${code}" among its translations, so neither is linked as such.`,
      hint: "Give each language one URL among the translations of a page.",
    });
    links.delete(code);
  }
  const xDefault = voiceOf(component.members[0] ?? 0)?.xDefault;
  const fallback = xDefault === undefined ? undefined : links.get(xDefault);
  if (fallback !== undefined && !links.has(X_DEFAULT)) links.set(X_DEFAULT, fallback);

  const linked = new Set(links.values());
  const members = component.members.filter((node) => linked.has(node));
  if (members.length > 0 && linked.size > 1) yield { members, links };
  // With no listed page to link back, a lone page's links can stand as they were given.
  else if (members.length === 0 && linked.size > 0 && component.members.length === 1)
    yield { members: component.members, links };
  if (conflicts.size > 0 || component.claims.length === 0) return;
  for (const node of component.members) {
    if (linked.has(node) || linked.size === 0 || claims.codes[claims.ownCode.get(node) - 1] === UNPREFIXED) continue;
    warn({
      rule: "hreflang-self",
      url: urls[node],
      message: "It has translations, but nothing says which language it is in, so they cannot link back to it.",
      hint: 'Add the page itself to its alternates, or give it a "lang".',
    });
  }
}

/** A claim as the place and facts of a finding. */
function linkOf({ urls, codes, from, to, code }: Claims, claim: number): Place & Facts {
  return { url: urls[from.get(claim)], field: "hreflang", value: codes[code.get(claim)], target: urls[to.get(claim)] };
}

function warnOfLeftOut(claims: Claims, component: Component, { isListed, isLeftOut, warn }: ClusterContext): void {
  let reported: Set<number> | undefined;
  for (const claim of component.claims) {
    const target = claims.to.get(claim);
    if (isListed(target) || !isLeftOut(target, claims.codes[claims.code.get(claim)]) || reported?.has(target)) continue;
    reported = (reported ?? new Set<number>()).add(target);
    const link = linkOf(claims, claim);
    warn({
      rule: "hreflang-return",
      ...link,
      message: `Its "${link.value}" translation ${link.target} is not listed, so the link was dropped.`,
      hint: "The translation is missing or was left out. --explain says why.",
    });
  }
}
