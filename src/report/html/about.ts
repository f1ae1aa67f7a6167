import type { PageRow } from "../../audit/pages/row.js";
import type { RuleGroup } from "../groups.js";

// The report's script imports most files of this folder, so that what it draws is like what the file came with.

/** What is needed to name an address or a file briefly. */
export interface Names {
  /** The audited site. A check has none, and no look-up. */
  site?: string;
  /** Where all the files are. */
  folder: string;
}

/** One rule, as the report shows it. */
export interface ShownGroup extends RuleGroup {
  /** Its element's. For new findings it is the rule. */
  id: string;
  /** Whether these are findings that the baseline holds. */
  known?: boolean;
  /** The hint that all the findings share. It is shown once, above them. */
  hint?: string;
}

/** What the script knows besides the long lists. */
export interface About extends Names {
  /** The sitemap's own files. */
  files: string[];
  groups: ShownGroup[];
  /** The findings that the baseline holds. Only their total is exact. */
  known: { groups: ShownGroup[]; total: number };
  /** Whether the audit had logs or Google's figures. */
  hasStories: boolean;
  /** Whether the pages are only a sample of the listed URLs. */
  sampled: boolean;
  /** Whether the whole sitemap was read, and the site searched for pages that it lacks. */
  compared: boolean;
  /** Whether every link was followed. */
  complete: boolean;
}

// Parsing the lists is most of the wait in a large report, and these two forms halve their text.

/** A piece of a list. What all its items have in common is written once. */
export interface Part<Item> {
  shared: Partial<Item>;
  items: Item[];
}

export interface PackedPage extends Omit<PageRow, "linkedFrom"> {
  /** A page that has a row is named by that row's place. */
  linkedFrom?: (number | string)[];
}
