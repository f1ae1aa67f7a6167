import { fileURLToPath } from "node:url";
import type { Launch } from "./framework.js";

/** The port, in a shell command. */
export const PORT = process.platform === "win32" ? "%PORT%" : "$PORT";

/** A program of this folder. The path also holds from the CLI's bundle. */
export function ownProgram(name: string): string {
  return fileURLToPath(new URL(`../frameworks/${name}.js`, import.meta.url));
}

/** Serves a folder at the base path, and all else from the request handler that a module exports. */
export function handlerServer(module: string, folder: string, base = ""): Launch {
  return [ownProgram("start-handler"), module, folder, base];
}
