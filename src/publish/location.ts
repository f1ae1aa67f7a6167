import { relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { SitemapError } from "../base/error.js";
import { isFolder } from "../base/files.js";
import type { BuildOptions } from "../options/build.js";
import { stemOf } from "../sitemap/index.js";
import { FolderOutput } from "./folder-output.js";
import { isBucket, isInside, type Output } from "./output.js";

export const STDOUT = "-";

/** The source folder, if exactly one source is a folder. */
export function onlyFolder({ sources = [] }: BuildOptions): string | undefined {
  const folders = sources
    .map((source) => (source instanceof URL && source.protocol === "file:" ? fileURLToPath(source) : source))
    .filter((source) => typeof source === "string")
    .filter(isFolder);
  return folders.length === 1 ? folders[0] : undefined;
}

export function outOf(options: BuildOptions): string {
  const out = options.out?.replace(/^S3:\/\//, "s3://") ?? onlyFolder(options) ?? ".";
  if (/\.(?:xml|txt|gz)$/i.test(out) && !isFolder(out)) {
    throw new SitemapError("usage", `--out names a folder, and ${out} looks like a file.`, {
      hint: "Give the folder with --out and the file's name with --name.",
    });
  }
  if (/^(?!s3:)[a-z][a-z\d+]+:\/\//i.test(out) || out === "") {
    throw new SitemapError("usage", "--out must be a folder, - for stdout, or s3://bucket/prefix.");
  }
  return out;
}

/** The output's path within the one source folder, if it lies below that. */
export function outBelowSource(options: BuildOptions): string | undefined {
  const [folder, out] = [onlyFolder(options), outOf(options)];
  if (folder === undefined || out === STDOUT || isBucket(out)) return undefined;
  const path = relative(folder, out).replaceAll(sep, "/");
  return isInside(path) ? path : undefined;
}

export async function outputAt(out: string, options: BuildOptions): Promise<Output> {
  const owner = stemOf(options.name);
  if (isBucket(out)) return (await import("./s3-output.js")).s3Output(out, { ...options, owner });
  return new FolderOutput(out, owner, options);
}
