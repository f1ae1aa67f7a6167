import { SpillStore } from "../../base/spill-store.js";
import { Spool } from "../../base/spool.js";
import { lean, type Visit } from "../../page/visit.js";

/** Too few to matter to the heap, so they are not worth packing. */
const FIRST_VISITS = 10_000;

/**
 * The visits of a crawl until it ends, most of them in a temporary file. The garbage collector would let the heap grow to a multiple
 * of their size while pages are being parsed.
 */
export class PackedVisits {
  readonly #first: Visit[] = [];
  readonly #store = new SpillStore();
  readonly #spool = new Spool(this.#store);

  add(visit: Visit): void {
    if (this.#first.length < FIRST_VISITS) {
      this.#first.push(visit);
      return;
    }
    const text = `,${JSON.stringify(visit)}`;
    this.#spool.add(text, Buffer.byteLength(text));
  }

  /** In the order added. */
  all(): Visit[] {
    const visits = [...this.#first];
    for (const { bytes } of this.#spool.read(Array.from(Array(this.#spool.count).keys()))) {
      for (const visit of JSON.parse(`[${new TextDecoder().decode(bytes.subarray(1))}]`)) visits.push(lean(visit));
    }
    return visits;
  }

  close(): void {
    this.#store.close();
  }
}
