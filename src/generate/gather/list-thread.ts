import Tinypool from "tinypool";
import { IdleGlobs } from "../../base/path-filter.js";
import { MemoryStore } from "../../base/spool.js";
import { Tape } from "../../findings/tape.js";
import { parseRobots, SEARCH_AGENT } from "../../protocol/robots.js";
import { Site } from "../../protocol/site.js";
import { ClosedMedia, type EntrySink, Family, Intake, Layout, Part } from "../../sitemap/index.js";
import { readJsonBlock } from "../../sources/json/lines.js";
import { countLineEnds } from "../../sources/lines.js";
import { type BlockTask, blockOf } from "../../sources/shared-blocks.js";
import { readTextBlock } from "../../sources/text.js";
import { StateLines } from "../../state/state-lines.js";
import type { BlockResult, ListSettings } from "./list-help.js";

const { options, siteIsGuess, hasState, robotsText, ...address }: ListSettings = Tinypool.workerData;
const site = new Site(address.base, address.spelling);
const layout = new Layout(site, options);
const robots = robotsText === undefined ? undefined : parseRobots(robotsText);
const idleGlobs = new IdleGlobs(options);
const tape = new Tape();
let part = new Part(site, layout, options);
const family = new Family(address.bases.map((base) => new Site(base)));
const sink: Required<Omit<EntrySink, "allowAsDefault" | "rename">> = {
  site,
  add: (entry) => part.add(entry),
  isOthers: (url) => family.holds(url),
  dropLinksTo: (url) => part.dropLinksTo(url),
};
const intake = new Intake(sink, options, tape);
intake.robots = robots?.policyFor(SEARCH_AGENT);

export function ready(): void {}

/** Does to a block's rows what the gatherer would. Gives nothing where that depends on more than the block. */
export default function listBlock(task: BlockTask): BlockResult | undefined {
  const { reading, file } = task;
  const block = blockOf(task);
  if (!block) return undefined;
  part = new Part(site, layout, options);
  tape.calls = [];
  intake.closedMedia = robots && new ClosedMedia(robots, site.origin);
  intake.place.file = file;
  const context = { ...tape, options: { ...options, site: site.base } };
  const batch =
    reading.kind === "text"
      ? readTextBlock(block, file, reading.hasCaptions, context)
      : readJsonBlock(block, file, reading.keys, context);
  if (!batch) return undefined;
  const state = hasState ? new StateLines(new MemoryStore()) : undefined;
  const lines = new Uint32Array(batch.rows.length);
  const callsBefore = new Uint32Array(batch.rows.length);
  const globbed: string[] = [];
  const onListed = state?.add.bind(state);
  for (let index = 0; index < batch.rows.length; index++) {
    const { size } = part;
    lines[size] = intake.place.line = batch.lines?.[index] ?? 0;
    const entry = intake.normalise(batch.rows[index]);
    if (!entry && siteIsGuess) return undefined;
    if (!entry) continue;
    if (idleGlobs.remain && idleGlobs.see(site.below(entry.loc))) globbed.push(site.below(entry.loc));
    if (intake.admits(entry.loc)) intake.list(entry, onListed);
    callsBefore[size] = tape.calls.length;
  }
  if (intake.closedMedia?.hasRemovedAny) return undefined;
  const lineCount = countLineEnds(block.text) + 1;
  return { part: part.pack(), state: state?.pack(), calls: tape.calls, lineCount, lines, callsBefore, globbed };
}
