import { decodePath } from "../base/address.js";
import { countOf, formatNumber } from "../base/wording.js";
import type { Report } from "./report.js";

const SHOWN = 5;

/** A label and a text for each of the worst sections. With only one section, the site's own sentence has said it. */
export function worstSections({ sections = [] }: Report["result"]): [label: string, text: string][] {
  const bad = sections.length > 1 ? sections.filter(({ faulty, missing }) => faulty + missing > 0) : [];
  const lines = bad.slice(0, SHOWN).map(({ section, listed, faulty, missing }): [string, string] => {
    const parts = [
      faulty > 0 && `${formatNumber(faulty)} of ${countOf(listed, "listed URL")} cannot be indexed`,
      missing > 0 && `${countOf(missing, "page is", "pages are")} not listed`,
    ];
    return [`${decodePath(section)}:`, parts.filter(Boolean).join(", ")];
  });
  return bad.length > SHOWN ? [...lines, ["…", `and ${countOf(bad.length - SHOWN, "more section")}`]] : lines;
}
