import { isAbsolute, relative, resolve, sep } from "node:path";

/** A local file as CI systems want it: relative to the current folder, with slashes. Undefined if it is outside. */
export function projectPath(file: string): string | undefined {
  const path = relative(process.cwd(), resolve(file));
  return isAbsolute(path) || path.split(sep)[0] === ".." ? undefined : path.replaceAll(sep, "/");
}
