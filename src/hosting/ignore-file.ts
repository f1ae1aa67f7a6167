import { textIn } from "./text-file.js";

/** The test for the files that a list in the form of .gitignore keeps from being deployed, if there is such a list. */
export async function ignoredBy(file: string): Promise<((path: string) => boolean) | undefined> {
  const text = textIn(file);
  if (text === undefined) return undefined;
  const list = (await import("ignore")).default({ allowRelativePaths: true }).add(text);
  return (path) => list.ignores(path);
}
