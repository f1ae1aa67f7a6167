import { BUILD } from "./build.js";
import { CHECK } from "./check.js";
import { CRAWL, crawlFlags, JSON_OUTPUT, ON_FINDING, REQUEST_KEYS, RUN } from "./common.js";
import { choice, onOff } from "./kinds.js";
import { cliOnly, type OptionsOf, option, pick, section } from "./schema.js";

const READING = {
  ...section("Lists and databases", pick(BUILD, "from", "column", "sheet", "dateOrder", "timezone", "query")),
  ...section("Requests", { crawl: CRAWL, ...crawlFlags(REQUEST_KEYS) }),
  /** Called for each repair (a warning), and for each fault because of which entries may be missing (an error). */
  onFinding: ON_FINDING,
  ...RUN,
};

export const LIST = {
  ...section("Listing", {
    format: cliOnly(option(choice(["text", "jsonl", "csv"]), "--format <name>", "default: text, one URL a line")),
    /** With false, an index gives its own rows in place of the entries of its sitemaps. */
    follow: option(onOff, "--no-follow", "print an index's own rows, not the entries of its sitemaps"),
    ...pick(CHECK, "site", "encoding"),
  }),
  ...READING,
};

export interface ReadOptions extends OptionsOf<typeof LIST> {}

export const DIFF = {
  ...section("Comparing", {
    format: cliOnly(option(choice(["text", "json"]), "--format <name>", "default: text")),
    json: JSON_OUTPUT,
    exitCode: cliOnly(option(onOff, "--exit-code", "exit with 1 if there is a difference")),
    ...pick(CHECK, "site", "encoding"),
  }),
  ...READING,
};

export type DiffOptions = Omit<ReadOptions, "follow">;
