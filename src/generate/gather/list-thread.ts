import Tinypool from "tinypool";
import type { BlockTask } from "../../sources/shared-blocks.js";
import { BlockReader, type BlockResult } from "./block-reader.js";

const reader = new BlockReader(Tinypool.workerData);

export function ready(): void {}

export default function readBlock(task: BlockTask): BlockResult | undefined {
  return reader.read(task);
}
