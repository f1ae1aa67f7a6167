import type { RuleId } from "../../findings/rules.js";
import type { Detail } from "../fault.js";
import type { Spot } from "../window.js";

/** `core` is the file's own format: the sitemap protocol, RSS or Atom. */
export type Vocabulary = "core" | "image" | "video" | "news" | "xhtml" | "mobile" | "media" | "foreign";

export interface Binding {
  uri: string;
  vocabulary: Vocabulary;
  /** Reported when the namespace is first used: a misspelling that nothing uses does no harm. */
  fault?: { rule: RuleId; spot: Spot; detail: Detail };
}

/** The prefixes in force. That of the default namespace is empty. */
export interface Prefixes {
  bindings: Map<string, Binding>;
  parent?: Prefixes;
}

export function prefixOf(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf(":")));
}

export function lookUp(innermost: Prefixes, prefix: string): Binding | undefined {
  for (let scope: Prefixes | undefined = innermost; scope; scope = scope.parent) {
    const binding = scope.bindings.get(prefix);
    if (binding) return binding;
  }
  return undefined;
}

/** The prefix under which a scope itself declares exactly this URI. */
export function prefixFor(scope: Prefixes, uri: string): string | undefined {
  return [...scope.bindings].find(([prefix, binding]) => prefix !== "" && binding.uri === uri)?.[0];
}
