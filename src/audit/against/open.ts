import { SitemapError } from "../../base/error.js";
import { targetName } from "../../read/target.js";
import type { AuditContext } from "../context.js";
import type { Against } from "./run.js";

/** Undefined without `--against`, which spares loading the readers of lists. */
export async function openAgainst(context: AuditContext): Promise<Against | undefined> {
  const { against, redirects } = context.options;
  if (against !== undefined) return (await import("./run.js")).readAgainst(targetName(against), context);
  if (redirects === undefined) return undefined;
  throw new SitemapError("usage", "--redirects saves the URLs of an old site, and needs --against.", {
    hint: "Give the old sitemap, as in --against old-sitemap.xml",
  });
}
