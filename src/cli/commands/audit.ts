import { audit } from "../../audit/audit.js";
import { AUDIT } from "../../options/audit.js";
import { type Command, forLibrary } from "../command.js";
import { reportOn } from "../report-output.js";

export const command: Command<typeof AUDIT> = {
  arguments: [{ spec: "<target>", help: "the folder of a built site, or a running site's address" }],
  schema: AUDIT,
  examples: [
    "audit dist --site https://example.com",
    "audit https://example.com --report audit.html",
    "audit http://localhost:3000 --site https://example.com",
    "audit https://example.com --sample 500",
  ],
  run: ([target = ""], options, terminal) =>
    reportOn({ command: "audit", targets: [target] }, options, terminal, (maxFindings) =>
      audit(target, { ...forLibrary(AUDIT, options, terminal), maxFindings }),
    ),
};
