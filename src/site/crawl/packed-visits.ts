import type { Visit } from "../../page/visit.js";

const VISITS_PER_BLOCK = 500;

/**
 * The visits of a crawl until it ends, packed as bytes. As objects they take three times the room, and the garbage
 * collector would let the heap grow to a multiple of that while pages are being parsed.
 */
export class PackedVisits {
  readonly #blocks: Buffer[] = [];
  readonly #loose: Visit[] = [];

  add(visit: Visit): void {
    if (this.#loose.push(visit) < VISITS_PER_BLOCK) return;
    this.#blocks.push(Buffer.from(JSON.stringify(this.#loose.splice(0))));
  }

  /** Hands over all visits in the order added, and forgets them. */
  take(): Visit[] {
    const visits: Visit[] = [];
    for (let block = this.#blocks.shift(); block; block = this.#blocks.shift()) {
      visits.push(...JSON.parse(block.toString()).map(shareRepeats));
    }
    return visits.concat(this.#loose.splice(0));
  }
}

/** Most visits hold their address three times, and need only one copy of it. */
function shareRepeats(visit: Visit): Visit {
  const { url, verdict, page } = visit;
  if (verdict.loc === url) verdict.loc = url;
  if (page?.canonical === url) page.canonical = url;
  return visit;
}
