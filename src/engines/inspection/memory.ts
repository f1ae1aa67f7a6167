import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import * as v from "valibot";
import { textContent } from "../../base/content.js";
import { cannot, SitemapError, systemCode } from "../../base/error.js";
import { hashText } from "../../base/hash.js";
import type { RunOptions } from "../../base/progress.js";
import { urlKey } from "../../protocol/url.js";
import { STATE_FOLDER, stateOutput } from "../../state/state-location.js";
import { jsonIn, valueAt } from "../service.js";

const FORMAT = "sitemapsmith-google";
const VERSION = 1;

const DAY = v.pipe(v.string(), v.isoDate());
const ANSWER = v.object({
  url: v.string(),
  date: DAY,
  lastmod: v.optional(v.string()),
  indexed: v.boolean(),
  reason: v.optional(v.string()),
  canonical: v.optional(v.string()),
  lastCrawled: v.optional(v.nullable(v.string())),
});
const FILE = v.object({
  quota: v.record(v.string(), v.object({ day: DAY, spent: v.number() })),
  seen: v.string(),
  answers: v.array(ANSWER),
});

/** What Google said of a URL on `date`, when the sitemap gave it this `lastmod`. */
export type Answer = v.InferOutput<typeof ANSWER>;

/** What earlier audits have learnt from Google. */
export interface Memory {
  /** By property: the inspections of the latest day that had any. */
  quota: v.InferOutput<typeof FILE>["quota"];
  /** The marks of the listed URLs that are new no more. */
  seen: Set<string>;
  /** By `urlKey`. */
  answers: Map<string, Answer>;
}

/** Short, since there may be a million. A clash only costs a new page its place at the front. */
export function markOf(url: string): string {
  return hashText(urlKey(url)).slice(0, 8);
}

export function defaultMemoryPath(siteBase: string): string {
  const host = new URL(siteBase).host.replace(/[^\w.-]+/g, "-").slice(0, 80);
  return join(STATE_FOLDER, `${host}.google.json`);
}

/** A file that is not ours, or not whole, is refused: it would otherwise be replaced. */
export async function readMemory(path: string): Promise<Memory> {
  const bytes = await readFile(path).catch((cause: unknown) => {
    if (systemCode(cause) !== "ENOENT") throw cannot("state", `read ${path}`, cause, ANOTHER_FILE);
  });
  if (!bytes) return { quota: {}, seen: new Set(), answers: new Map() };
  const json = jsonIn(bytes);
  const version = valueAt(json, "format") === FORMAT ? valueAt(json, "version") : undefined;
  if (typeof version === "number" && version > VERSION) {
    const message = `${path} has format version ${version}, and this release reads up to ${VERSION}.`;
    throw new SitemapError("state", message, { hint: "Upgrade sitemapsmith." });
  }
  const parsed = v.safeParse(FILE, json);
  if (version !== VERSION || !parsed.success) {
    throw new SitemapError("state", `${path} is damaged, or is not a file of Google's answers. It was left as it is.`, {
      hint: `Restore it, or delete it to ask Google again. ${ANOTHER_FILE}`,
    });
  }
  const { quota, seen, answers } = parsed.output;
  return { quota, seen: new Set(seen.match(/\S+/g)), answers: new Map(answers.map((it) => [urlKey(it.url), it])) };
}

const ANOTHER_FILE = "--google-state names another file.";

/** One answer to a line, sorted, so that a diff shows what Google changed. */
function render({ quota, seen, answers }: Memory): string {
  const head = JSON.stringify({ format: FORMAT, version: VERSION, quota }).slice(0, -1);
  const lines = Array.from(answers.values(), (answer) => JSON.stringify(answer)).sort();
  return `${head},\n"answers":[\n${lines.join(",\n")}\n],\n"seen":"${[...seen].join(" ")}"}\n`;
}

/** Runs `work` under the file's lock, so that two audits neither ask twice nor lose each other's answers. */
export async function withMemory<T>(
  path: string,
  run: RunOptions,
  work: (memory: Memory, save: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const output = stateOutput(path, run);
  const name = basename(path);
  const explain = (error: unknown): never => {
    if (!(error instanceof SitemapError) || error.code !== "unwritable") throw error;
    throw cannot("unwritable", `keep Google's answers in ${path}`, error.cause, ANOTHER_FILE);
  };
  try {
    await output.open().catch(explain);
    const memory = await readMemory(path);
    async function write(): Promise<void> {
      await output.stage(name, textContent(render(memory)));
      await output.prepare([]);
      await output.commit([name], []);
    }
    let saved = Promise.resolve();
    const save = (): Promise<void> => {
      saved = saved.then(() => write().catch(explain));
      return saved;
    };
    try {
      return await work(memory, save);
    } finally {
      await save();
    }
  } finally {
    await output.close();
  }
}
