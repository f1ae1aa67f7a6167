import { withBaseline } from "../check/gate.js";
import { Log } from "../findings/log.js";
import { AUDIT, type AuditOptions } from "../options/audit.js";
import { checkOptions } from "../options/schema.js";
import { targetName } from "../read/target.js";
import { openPagesFile } from "./pages/file.js";
import type { AuditResult } from "./result.js";

/**
 * Checks a site's sitemap, then compares it with the site's pages. The target is the folder of a built site, which is
 * read offline, or the address of a running one.
 *
 * @example
 * const { summary, findings } = await audit("dist", { site: "https://example.com" });
 */
export async function audit(target: string | URL, options: AuditOptions = {}): Promise<AuditResult> {
  const { checked, warnings } = checkOptions(AUDIT, options);
  const { runAudit } = await import("./run.js");
  const savePages = await openPagesFile(checked.pages);
  const [name, log] = [targetName(target), new Log(checked, warnings)];
  const result = await withBaseline([name], checked, log, () => runAudit(name, checked, log));
  await savePages?.(result);
  return result;
}
