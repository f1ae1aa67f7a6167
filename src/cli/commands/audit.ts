import { audit } from "../../audit/audit.js";
import { SitemapError } from "../../base/error.js";
import { AUDIT } from "../../options/audit.js";
import { type Command, forLibrary } from "../command.js";
import { reportOn } from "../report-output.js";

export const command: Command<typeof AUDIT> = {
  arguments: [
    { spec: "[target]", help: "the folder of a built site, or a running site's address (default: the project here)" },
  ],
  schema: AUDIT,
  defaultSubject: ["framework", "start"],
  examples: [
    "audit",
    "audit dist --site https://example.com",
    "audit https://example.com --report audit.html",
    "audit http://localhost:3000 --site https://example.com",
    "audit https://example.com --sample 500",
  ],
  run: ([target], options, terminal) =>
    reportOn({ command: "audit", targets: [target ?? "."] }, options, terminal, async (maxFindings) => {
      const given = { ...forLibrary(AUDIT, options, terminal), maxFindings };
      if (target === undefined)
        return (await import("../../frameworks/project.js")).auditProject(given, options, audit);
      if (options.start === undefined && options.framework === undefined) return audit(target, given);
      throw new SitemapError("usage", "--start and --framework take the place of a target.", { hint: "Leave it out." });
    }),
};
