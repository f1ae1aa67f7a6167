import { withoutSlash } from "./request.js";

/** Rules in their order. A site may have thousands for one path each, and no page is held against all of them. */
export class RuleList<Rule> {
  readonly #byPath = new Map<string, [order: number, rule: Rule][]>();
  readonly #patterns: [order: number, rule: Rule][] = [];
  #size = 0;

  /** With `path`, the rule can match only that path, with or without a final slash. */
  add(rule: Rule, path?: string): void {
    const key = path === undefined ? undefined : withoutSlash(path);
    const list = key === undefined ? this.#patterns : (this.#byPath.get(key) ?? []);
    list.push([this.#size++, rule]);
    if (key !== undefined) this.#byPath.set(key, list);
  }

  /** The rules that may match a path. */
  for(path: string): Rule[] {
    const own = this.#byPath.get(withoutSlash(path));
    const rules = own ? [...own, ...this.#patterns].sort(([a], [b]) => a - b) : this.#patterns;
    return rules.map(([, rule]) => rule);
  }
}
