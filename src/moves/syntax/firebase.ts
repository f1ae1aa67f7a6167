import { decodePath } from "../../base/address.js";
import { escapeRegExp } from "../../base/text.js";
import type { Fault } from "../../findings/log.js";
import { siteIn } from "../../hosting/firebase.js";
import { JsonList, jsonConfig } from "./json-list.js";
import { matchedBy, type NewRule, type RuleSetting, type Rules, type Syntax, utf8Bytes } from "./syntax.js";

/** What a glob takes as it is. */
const PLAIN = /^[\w/.~-]+$/;
const EITHER = /^\^\(\?:((?:[^\\|]|\\.)*)\|.*\)\$$/;

function fromOf({ source, glob = source, regex }: Record<string, unknown>): string | undefined {
  if (typeof glob === "string") return /[*?:!{[(]/.test(glob) ? undefined : glob.replace(/^\/*/, "/");
  const from = typeof regex === "string" ? matchedBy(regex.replace(EITHER, "^$1$$")) : undefined;
  return typeof from === "string" ? from : undefined;
}

/** The emulator escapes a destination once more, so it is written unescaped. One that is not UTF-8 stays as it is. */
function destinationOf(target: string): string {
  return decodePath(target) === target ? target : decodeURI(target);
}

function itemOf({ path, target }: NewRule): object {
  // The emulator matches a decoded path. Nothing says that the service does, so either spelling is taken.
  const spellings = [...new Set([decodePath(path), path])].map(escapeRegExp);
  const regex = spellings.length > 1 ? `^(?:${spellings.join("|")})$` : `^${spellings[0]}$`;
  return { ...(PLAIN.test(path) ? { source: path } : { regex }), destination: destinationOf(target), type: 301 };
}

export const hosts: Syntax["hosts"] = ["firebase"];

/** firebase.json. */
export async function read(text: string, file: string, { site, folder }: RuleSetting): Promise<Rules> {
  const config = await jsonConfig(text, file);
  const doubts: Fault[] = [];
  const key = siteIn(config, site, folder, (fault) => doubts.push(fault));
  const list = new JsonList(text, file, [...key, "redirects"], fromOf);
  return {
    rules: list.rules,
    ignoresSlash: true,
    obstacleTo({ query, target }): string | undefined {
      if (doubts.length > 0) return "it has several sites, and none is known to be this one";
      if (/[%\\]|\/:/.test(destinationOf(target))) return "Firebase has no way to spell the new address";
      return query === "" ? undefined : "Firebase's rules cannot look at a query";
    },
    target: (target) => utf8Bytes(JSON.stringify(destinationOf(target))),
    remove: list.remove,
    add: (added) => list.add(added.map(itemOf)),
  };
}
