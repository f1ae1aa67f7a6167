import type { Facts } from "../base/finding.js";
import type { Fault } from "../findings/log.js";
import type { Arrival } from "./arrival.js";

/** Replaces the text from `start` to `end`, which are offsets in a file's decoded text. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** What is wrong, what to do about it, and what follows from it. */
export interface Detail extends Facts, Pick<Fault, "tolerated"> {
  message: string;
  hint?: string;
  /** The repair, where there is only one way to make it. */
  edit?: TextEdit;
  /** Entries may be missing because of it. */
  loses?: boolean;
}

/** A fault of a file that is being read. */
export type ReadFault = Fault &
  Pick<Detail, "edit" | "loses"> & {
    /** The file that it is about, if that answered with a failure. */
    reply?: { file: string; fetch: Arrival };
  };

/** Reports broken XML at an offset. */
export type Complain = (at: number, detail: Detail) => void;

export function replacing(start: number, end: number, text = ""): TextEdit {
  return { start, end, text };
}

/** Ends the reading of a file that passes one of the reader's limits. */
export class LimitReached extends Error {
  readonly at: number;

  constructor(at: number, message: string) {
    super(message);
    this.at = at;
  }
}
