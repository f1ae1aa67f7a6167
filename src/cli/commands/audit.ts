import { audit } from "../../audit/audit.js";
import { openPagesFile } from "../../audit/pages/file.js";
import { SitemapError } from "../../base/error.js";
import { AUDIT, type AuditOptions } from "../../options/audit.js";
import { SITES, type SiteOptions } from "../../options/sites.js";
import { onlyFolder } from "../../publish/location.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";
import { reportOn } from "../report-output.js";
import { isChosen } from "../sites.js";

const AUDIT_COMMAND = { ...AUDIT, sites: SITES };

/** Of the config's several sites, the folder of the one that `--site` names. */
function folderOfChosen(
  sites: readonly SiteOptions[],
  chosen: unknown,
): Pick<AuditOptions, "site" | "sitemap"> & { target: string } {
  const [own, other] = sites.filter(({ site }) => isChosen(site, chosen));
  if (!own || other) {
    throw new SitemapError("usage", `The config has ${sites.length} sites, and an audit is of one.`, {
      hint: `Audit each with --site, which is the "site" input of the GitHub Action: ${sites.map(({ site }) => site).join(", ")}`,
    });
  }
  const target = onlyFolder(own);
  if (target !== undefined) return { target, site: String(own.site), sitemap: own.out };
  throw new SitemapError("usage", `The config gives ${own.site} no one folder of its own to audit.`, {
    hint: `Name its folder or address, as in "sitemapsmith audit ${own.site}".`,
  });
}

export const command: Command<typeof AUDIT_COMMAND> = {
  arguments: [
    { spec: "[target]", help: "the folder of a built site, or a running site's address (default: the project here)" },
  ],
  schema: AUDIT_COMMAND,
  defaultSubject: ["framework", "start", "sites"],
  examples: [
    "audit",
    "audit dist --site https://example.com",
    "audit https://example.com --report audit.html",
    "audit http://localhost:3000 --site https://example.com",
    "audit https://example.com --pages pages.csv",
    "audit https://example.com --sample 500",
  ],
  run([named], { sites, ...settings }, terminal): Promise<ExitCode> {
    const ofSites = sites && !settings.start && !settings.framework ? folderOfChosen(sites, settings.site) : undefined;
    const { target = named, ...own } = ofSites ?? {};
    const options = { ...own, ...settings };
    return reportOn({ command: "audit", targets: [target ?? "."] }, options, terminal, async (maxFindings) => {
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
      if (options.against !== undefined) (await import("node:v8")).setFlagsFromString("--heap-growing-percent=10");
      // Written here, where the run's secrets are known.
      const savePages = await openPagesFile(options.pages);
      const given = { ...forLibrary(AUDIT, options, terminal), maxFindings, pages: undefined };
      const result =
        target === undefined
          ? await (await import("../../frameworks/project.js")).auditProject(given, options, audit)
          : await audit(target, given);
      await savePages?.(terminal.secrets.hideIn(result));
      return result;
    });
  },
};
