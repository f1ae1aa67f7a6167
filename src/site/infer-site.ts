import { openInspector } from "../page/inspect.js";
import { Site } from "../protocol/site.js";
import { fileUrl, readStart, siteFiles, spreadOver } from "./files.js";
import { commonest, impliedSite } from "./implied-site.js";

const SAMPLE_SIZE = 50;
const HEAD_BYTES = 256 * 1024;
/** The rest may be pages that were first published elsewhere. */
const AGREEMENT = 0.8;

/** A folder's public address, base path included, if the absolute canonicals of its pages agree on one. */
export async function inferSite(folder: string): Promise<string | undefined> {
  const unknown = new Site("https://site.invalid/");
  const inspector = await openInspector({ site: unknown.base });
  const pages = siteFiles(folder).filter(({ kind }) => kind === "html");
  const votes: string[] = [];
  for (const { file, path } of spreadOver(pages, SAMPLE_SIZE)) {
    const url = fileUrl(unknown, path);
    const { page, verdict } = await inspector.inspect({ url, body: readStart(file, HEAD_BYTES) });
    const canonical = verdict.reason === "not-canonical" ? page?.canonical : undefined;
    const vote = canonical && !unknown.contains(canonical) && impliedSite(unknown.pathOf(url), canonical);
    if (vote) votes.push(vote);
  }
  const winner = commonest(votes);
  return winner && winner.count >= votes.length * AGREEMENT ? winner.value : undefined;
}
