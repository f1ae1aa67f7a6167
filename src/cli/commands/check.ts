import { check } from "../../check/check.js";
import { CHECK } from "../../options/check.js";
import { type Command, forLibrary } from "../command.js";
import { reportOn } from "../report-output.js";

export const command: Command<typeof CHECK> = {
  arguments: [{ spec: "<target...>", help: "a file, a folder, - for stdin, a sitemap's URL or a site's" }],
  schema: CHECK,
  examples: [
    "check dist --site https://example.com",
    "check https://example.com",
    "check sitemap.xml --fix",
    "check dist --format github --rule lastmod-uniform=error",
  ],
  run: (targets, options, terminal) =>
    reportOn({ command: "check", targets }, options, terminal, (maxFindings) =>
      check(targets, { ...forLibrary(CHECK, options, terminal), maxFindings }),
    ),
};
