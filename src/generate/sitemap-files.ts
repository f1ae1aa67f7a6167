import pMap from "p-map";
import { bytesOf } from "../base/content.js";
import { SitemapError } from "../base/error.js";
import type { RunOptions } from "../base/progress.js";
import { countOf } from "../base/wording.js";
import type { Publication } from "../publish/publication.js";
import { type Collection, fileContent, indexContent, type Plan } from "../sitemap/index.js";
import type { BuiltFile } from "./result.js";

/** Enough to keep the thread pool compressing while the next file is rendered. */
const FILES_AT_ONCE = 3;

/** Stages the planned files and then their index. Gives the entry point first. */
export async function stageSitemap(
  entries: Collection,
  plan: Plan,
  publication: Publication,
  run: RunOptions,
): Promise<BuiltFile[]> {
  let done = 0;
  async function stage(file: Plan["files"][number]): Promise<BuiltFile> {
    run.signal?.throwIfAborted();
    const { path, bytes, changed } = await publication.add(file.path, fileContent(entries, file, plan), file.bytes);
    done += file.urls;
    run.onProgress?.({ stage: "write", done });
    return { path, urls: file.urls, bytes, changed };
  }
  const begun: Promise<BuiltFile>[] = [];
  const files = await pMap(plan.files, (file, at) => (begun[at] = stage(file)), { concurrency: FILES_AT_ONCE })
    // Nothing may still be writing when the staged files are discarded.
    .finally(() => Promise.allSettled(begun));
  if (!plan.indexed) return files;
  const { path, bytes, changed } = await publication.add(plan.entryPoint, indexContent(entries, plan));
  return [{ path, urls: 0, bytes, changed }, ...files];
}

/** The whole sitemap as text, for stdout. */
export function singleFile(entries: Collection, plan: Plan): { files: BuiltFile[]; content: string } {
  const [file] = plan.files;
  if (!file || plan.indexed) {
    throw new SitemapError(
      "too-large",
      `${countOf(entries.size, "URL")} need ${countOf(plan.files.length, "file")} and an index, and stdout takes one file.`,
      {
        hint: "Give a folder with --out.",
      },
    );
  }
  const content = new TextDecoder().decode(bytesOf(fileContent(entries, file, plan)));
  return { files: [{ path: file.path, urls: entries.size, bytes: file.bytes, changed: true }], content };
}
