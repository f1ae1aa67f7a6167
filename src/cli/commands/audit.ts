import { audit } from "../../audit/audit.js";
import { openPagesFile } from "../../audit/pages/file.js";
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
    "audit https://example.com --pages pages.csv",
    "audit https://example.com --sample 500",
  ],
  run: ([target], options, terminal) =>
    reportOn({ command: "audit", targets: [target ?? "."] }, options, terminal, async (maxFindings) => {
      if (target !== undefined && (options.start !== undefined || options.framework !== undefined)) {
        throw new SitemapError("usage", "--start and --framework take the place of a target.", {
          hint: "Leave it out.",
        });
      }
      if (options.google) {
        const kept = "Google's answers so far are kept. Run the same command to go on.";
        terminal.signal.addEventListener("abort", () => terminal.say(kept));
      }
      // Left alone, V8 lets the heap grow to several times what the old and the new site need.
      if (options.against !== undefined) (await import("node:v8")).setFlagsFromString("--heap-growing-percent=20");
      // Written here, where the run's secrets are known.
      const savePages = await openPagesFile(options.pages);
      const given = { ...forLibrary(AUDIT, options, terminal), maxFindings, pages: undefined };
      const result =
        target === undefined
          ? await (await import("../../frameworks/project.js")).auditProject(given, options, audit)
          : await audit(target, given);
      await savePages?.(terminal.secrets.hideIn(result));
      return result;
    }),
};
