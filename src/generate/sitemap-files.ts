import { bytesOf } from "../base/content.js";
import { SitemapError } from "../base/error.js";
import type { RunOptions } from "../base/progress.js";
import { countOf } from "../base/wording.js";
import type { Publication } from "../publish/publication.js";
import type { Collection, Plan } from "../sitemap/index.js";
import { fileContent, indexContent } from "../sitemap/index.js";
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
  const files: BuiltFile[] = [];
  const queue = plan.files.entries();
  let done = 0;
  let failed = false;
  async function work(): Promise<void> {
    for (const [index, file] of queue) {
      if (failed) return;
      run.signal?.throwIfAborted();
      const { path, bytes, changed } = await publication.add(file.path, fileContent(entries, file, plan), file.bytes);
      files[index] = { path, urls: file.urls, bytes, changed };
      done += file.urls;
      run.onProgress?.({ stage: "write", done });
    }
  }
  const workers = Array.from({ length: FILES_AT_ONCE }, work);
  try {
    await Promise.all(workers);
  } finally {
    // Nothing may still be writing when the staged files are discarded.
    failed = true;
    await Promise.allSettled(workers);
  }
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
