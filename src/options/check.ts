import { CRAWL, crawlFlags, ENCODING, REQUEST_KEYS, RULE_LEVELS, RUN, SITE } from "./common.js";
import { choice, onOff, text, wholeNumber } from "./kinds.js";
import { cliOnly, type OptionsOf, option, type SettingsOf, section } from "./schema.js";

const FORMAT_NAMES = ["pretty", "json", "sarif", "junit", "github", "csv", "html", "markdown"] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

/** What `check` and `audit` share. */
export const REPORT = section("Report", {
  format: cliOnly(
    option<FormatName>(
      choice(FORMAT_NAMES),
      "--format <name>",
      "default: by the name of the --report file, else pretty",
    ),
  ),
  report: cliOnly(option(text, "--report <file>", "write the report to this file in place of stdout")),
  /** Turns rules off, or changes their severity. */
  rules: RULE_LEVELS,
  /** A file of accepted findings. Only the others are in the result's findings and counts. */
  baseline: option(text, "--baseline <file>", "let the findings in this file pass, and fail on every new one"),
  /** Accept all findings of this run: write them to `baseline`, and remove those that are gone. */
  updateBaseline: option(onOff, "--update-baseline", "accept today's findings: write them to the --baseline file"),
  maxWarnings: cliOnly(
    option(
      wholeNumber(),
      "--max-warnings <n>",
      "exit with 1 when there are more warnings than this (default with --baseline: 0)",
    ),
  ),
  /** How many findings of each rule to keep. All are counted. Default: 100. */
  maxFindings: option(
    wholeNumber(),
    "--max-findings <n>",
    "findings to show of each rule (default: 10 in pretty, 20 in markdown, 100,000 in csv and html, else 100)",
  ),
});

export interface ReportOptions extends Omit<SettingsOf<typeof REPORT>, "rules"> {}

export const AS_GOOGLEBOT = option(
  onOff,
  "--as-googlebot",
  "fetch robots.txt and the sitemap again with Googlebot's user agent, and compare",
);

export const CHECK = {
  ...section("Checking", {
    /**
     * The public address of a local folder, or of the site that a preview server shows.
     * Sitemaps named under it are then read from that folder or server.
     */
    site: SITE,
    /** For bytes with no mark or label that are not UTF-8. Default: `windows-1252`, with a warning. */
    encoding: ENCODING,
    /** Repair local files in place first, and report what remains. */
    fix: option(onOff, "--fix", "repair local files in place, and report what remains"),
    /** Fetch robots.txt and the first sitemaps again with Googlebot's user agent, and report what differs. */
    asGooglebot: AS_GOOGLEBOT,
  }),
  ...REPORT,
  ...section("Requests", { crawl: CRAWL, ...crawlFlags(REQUEST_KEYS) }),
  ...RUN,
};

export interface CheckOptions extends OptionsOf<typeof CHECK> {}
