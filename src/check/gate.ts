import { dirname, relative, resolve, sep } from "node:path";
import { isRemote } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { isFolder } from "../base/files.js";
import { openOutput } from "../base/output-file.js";
import { joined } from "../base/pieces.js";
import { lastingAddress } from "../findings/identity.js";
import { DEFAULT_MAX_FINDINGS, type Log } from "../findings/log.js";
import { isRuleId } from "../findings/rules.js";
import type { CheckOptions } from "../options/check.js";
import { nameOfPath } from "../read/bytes.js";
import type { CheckResult } from "./result.js";

type GateOptions = Pick<CheckOptions, "baseline" | "updateBaseline" | "maxFindings">;

/** Holds a check or an audit against its baseline, if it has one. The file is read first, as an audit can take an hour. */
export async function withBaseline<Result extends CheckResult>(
  targets: readonly string[],
  { baseline: file, updateBaseline: update = false, maxFindings = DEFAULT_MAX_FINDINGS }: GateOptions,
  log: Log,
  run: () => Promise<Result>,
): Promise<Result> {
  if (file === undefined) {
    if (update) throw new SitemapError("usage", "--update-baseline needs --baseline, which names the file.");
    return run();
  }
  const { Baseline } = await import("../findings/baseline.js");
  const { baselineText, readBaseline } = await import("../findings/baseline-file.js");
  const accepted = await readBaseline(
    file,
    update ? (damage) => log.note(`${damage} It was written anew.`) : undefined,
  );
  const save = update ? await openOutput(file, { flag: "--baseline", what: "the baseline" }) : undefined;
  log.baseline = new Baseline(accepted, { file, update, maxFindings, nameOf: fileNamer(targets) });
  const found = await run();
  const { result, current } = log.baseline.settle((rule) => isRuleId(rule) && log.isOn(rule));
  await save?.(joined(baselineText(current)), found.files);
  return { ...found, baseline: result };
}

/** Names a file by its path below the target, which is the same for a folder, its preview and the live site. */
function fileNamer(targets: readonly string[]): (file: string) => string {
  const hosts = new Set(targets.filter(isRemote).map((target) => URL.parse(target)?.host));
  const folders = targets.filter((name) => !isRemote(name)).map((path) => (isFolder(path) ? path : dirname(path)));
  let root = resolve(folders[0] ?? ".");
  const isOutside = (folder: string): boolean => relative(root, folder).split(sep)[0] === "..";
  while (folders.some(isOutside)) root = dirname(root);
  return (file) => {
    if (isRemote(file)) return hosts.size > 1 ? lastingAddress(file) : file.replace(/^\w+:\/\/[^/]*\//, "");
    return file === nameOfPath("-") ? file : relative(root, file).replaceAll(sep, "/");
  };
}
