import { compact } from "../../../base/json.js";
import { readExports } from "../../../engines/export/exports.js";
import { hasGoogle } from "../../../options/indexing.js";
import type { AuditContext } from "../../context.js";
import type { EngineInput, IndexingContext } from "../input.js";
import { expandPaths } from "../paths.js";
import type { Indexing } from "../result.js";
import { openApi } from "./api.js";
import { tellExports } from "./exports.js";
import { judgeStatuses } from "./findings.js";

/** Search Console's side of the stories, from its exports and its API. */
export async function openGoogle(audit: AuditContext): Promise<EngineInput | undefined> {
  if (!hasGoogle(audit.options)) return undefined;
  const { googleExport = [], google, encoding } = audit.options;
  const exports = await readExports(await expandPaths(googleExport, "--google-export"), encoding);
  const tellApi = google ? await openApi(audit) : undefined;
  return {
    async tell(context): Promise<Partial<Indexing>> {
      const summaries = exports.length > 0 ? tellExports(exports, context) : undefined;
      const api = await tellApi?.(context);
      forgetOutdated(context);
      return compact({ google: api, googleExports: summaries });
    },
    judge: judgeStatuses,
  };
}

/** A page that was shown only after Google called it not indexed has been indexed since. */
function forgetOutdated({ pages, stories }: IndexingContext): void {
  for (const { url } of pages) {
    const story = stories.find(url) ?? {};
    const { status, traffic } = story;
    const isLater = status?.date !== undefined && traffic?.from !== undefined && traffic.from > status.date;
    if (isLater && traffic.impressions > 0 && !status.indexed) delete story.status;
  }
}
