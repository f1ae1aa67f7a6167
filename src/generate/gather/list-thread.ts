import Tinypool, { type Transferable } from "tinypool";
import { discard } from "../../base/discard.js";
import type { BlockTask } from "../../sources/shared-blocks.js";
import { BlockReader } from "./block-reader.js";

const reader = new BlockReader(Tinypool.workerData);

/** A copy would stay behind as garbage, of which a thread holds tens of megabytes before it collects any. */
function handedOver(value: object, arrays: (Uint8Array | undefined)[]): unknown {
  const buffers = arrays.flatMap((array) => array?.buffer ?? []);
  const movable: object = { [Tinypool.valueSymbol]: value, [Tinypool.transferableSymbol]: buffers };
  return Tinypool.move(movable as Transferable);
}

export function ready(): void {}

export default function readBlock(task: BlockTask): unknown {
  const result = reader.read(task);
  discard(task.bytes);
  return result && handedOver(result, [result.part.records.spool.bytes, result.state?.spool.bytes]);
}
