import Tinypool from "tinypool";
import { Tape } from "../findings/tape.js";
import { fileChunks } from "../read/bytes.js";
import { type InputFile, readFile } from "../read/file.js";
import { LocalTarget } from "../read/local.js";
import type { FoundRobots } from "../read/target.js";
import { FileCheck } from "./file-check.js";
import type { FileResult, FileSettings } from "./file-help.js";
import { ListedUrls } from "./rules/listed.js";
import { Months } from "./rules/totals.js";

const { target, site, encoding, now, ...levels }: FileSettings = Tinypool.workerData;
const governor = new LocalTarget(target, site);

export function ready(): void {}

/** Checks a local file as if it were the only one. Gives nothing for an index, whose sitemaps must be followed. */
export default async function checkFile(file: InputFile): Promise<FileResult | undefined> {
  const [log, listed, months] = [new Tape(levels), new ListedUrls(), new Months()];
  const origins: string[] = [];
  async function robotsFor(origin: string): Promise<FoundRobots | undefined> {
    origins.push(origin);
    const found = await governor.robotsFor(origin);
    return typeof found === "object" && "robots" in found ? found : undefined;
  }
  let check: FileCheck | undefined;
  for await (const batch of readFile(file, { chunks: fileChunks(file.path ?? "") }, encoding)) {
    if (file.format === "index") return undefined;
    check ??= new FileCheck(file, { log, now, listed, months, robotsFor });
    await check.take(batch);
  }
  const outcome = await check?.finish();
  return outcome && { outcome, origins, calls: log.calls, listed: listed.pack(), months: months.pack() };
}
