import * as v from "valibot";
import { decodePath, escapeByte } from "../../base/address.js";
import { escapeRegExp } from "../../base/text.js";
import { JsonList, jsonConfig } from "./json-list.js";
import type { NewRule, Rules, Syntax } from "./syntax.js";

const SPECIAL = /[:*+?(){}]/g;
const Plain = v.object({
  source: v.pipe(v.string(), v.regex(/^(?:[^\\:*+?(){}]|\\.)*$/)),
  has: v.optional(v.array(v.object({ type: v.literal("query"), key: v.string(), value: v.string() })), []),
  missing: v.optional(v.never()),
});

const literalOf = (pattern: string): string => pattern.replace(/\\(.)/g, "$1");

function fromOf(rule: unknown): string | undefined {
  const { success, output } = v.safeParse(Plain, rule);
  if (!success) return undefined;
  const query = output.has.map(({ key, value }) => `${key}=${encodeURIComponent(literalOf(value))}`).join("&");
  return literalOf(output.source) + (query && `?${query}`);
}

/** A destination has no way to escape what Vercel would fill in. */
function destinationOf(target: string): string {
  return target.replace(/^(https?:\/\/[^/]+)|[*(){}+$]|:(?=\w)/g, (char, origin) => origin ?? escapeByte(char));
}

function itemOf({ path, query, target }: NewRule): object {
  const has = [...new URLSearchParams(query)].map(([key, value]) => ({
    type: "query",
    key,
    value: escapeRegExp(value),
  }));
  const source = path.replace(SPECIAL, "\\$&");
  return { source, has: query === "" ? undefined : has, destination: destinationOf(target), permanent: true };
}

export const hosts: Syntax["hosts"] = ["vercel"];

/** vercel.json. */
export async function read(text: string, file: string): Promise<Rules> {
  const hasRoutes = (await jsonConfig(text, file)).at(["routes"]) !== undefined;
  const list = new JsonList(text, file, ["redirects"], fromOf);
  return {
    rules: list.rules,
    obstacleTo({ query }): string | undefined {
      if (hasRoutes) return 'its "routes" would come before any "redirects"';
      return query.includes("%") && decodePath(query) === query ? "its query is not UTF-8" : undefined;
    },
    target: (target) => JSON.stringify(destinationOf(target)),
    remove: list.remove,
    add: (added) => list.add(added.map(itemOf)),
  };
}
