import { type CheckOptions, check } from "../../check/check.js";
import type { Command } from "../command.js";
import { REQUEST_FLAGS, SITE_FLAG } from "../common-flags.js";
import { REPORT_FLAGS, type ReportOptions, reportOn } from "../report-output.js";

export const command: Command<CheckOptions & ReportOptions> = {
  arguments: [{ spec: "<target...>", help: "a file, a folder, - for stdin, a sitemap's URL or a site's" }],
  flags: {
    Checking: [SITE_FLAG, { spec: "--fix", help: "repair local files in place, and report what remains" }],
    Report: REPORT_FLAGS,
    Requests: REQUEST_FLAGS,
  },
  examples: [
    "check dist --site https://example.com",
    "check https://example.com",
    "check sitemap.xml --fix",
    "check dist --format github --rule lastmod-uniform=error",
  ],
  run: (targets, options, terminal) =>
    reportOn({ command: "check", targets }, options, terminal, (maxFindings) =>
      check(targets, { ...options, maxFindings, signal: terminal.signal, onProgress: terminal.progress }),
    ),
};
