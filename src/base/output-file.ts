import { access, constants, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { cannot, SitemapError } from "./error.js";
import { quote } from "./wording.js";

/** It refuses to write over one of the run's inputs. */
type Save = (pieces: Iterable<string>, inputs: readonly { file: string }[]) => Promise<void>;

/** Tries the path before the work starts: a run can take an hour, which a mistyped path must not waste. */
export async function openOutput(file: string, { flag, what }: { flag: string; what: string }): Promise<Save> {
  function refuse(cause: unknown): never {
    throw cannot("unwritable", `write ${what} to ${quote(file)}`, cause, `Name another file with ${flag}.`);
  }
  const existing = await stat(file).catch(() => undefined);
  if (existing?.isDirectory()) refuse(new Error("it is a folder"));
  await mkdir(dirname(file), { recursive: true }).catch(refuse);
  await access(existing ? file : dirname(file), constants.W_OK).catch(refuse);
  return async (pieces, inputs) => {
    if (inputs.some((input) => resolve(input.file) === resolve(file))) {
      throw new SitemapError("usage", `${flag} ${quote(file)} is one of the sitemaps, and was left as it is.`, {
        hint: `Give ${what} a file of its own.`,
      });
    }
    await writeFile(file, pieces).catch(refuse);
  };
}
