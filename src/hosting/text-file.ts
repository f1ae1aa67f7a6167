import { readFileSync } from "node:fs";
import { cannot } from "../base/error.js";
import { isFile } from "../base/files.js";

/** The text of a small file, if it is there. Hosts read UTF-8 and nothing else. */
export function textIn(file: string): string | undefined {
  try {
    return isFile(file) ? new TextDecoder().decode(readFileSync(file)) : undefined;
  } catch (cause) {
    throw cannot(
      "unreadable",
      `read ${file}`,
      cause,
      "Make it readable, or go without the host's rules: --hosting none",
    );
  }
}
