import type { Inspected } from "../visit.js";

const PAGES_PER_BLOCK = 500;

/**
 * The pages of a crawl until it ends, packed as bytes. As objects they take three times the room, and the garbage
 * collector would let the heap grow to a multiple of that while pages are being parsed.
 */
export class PageStore {
  readonly #blocks: Buffer[] = [];
  #loose: Inspected[] = [];

  add(page: Inspected): void {
    if (this.#loose.push(page) < PAGES_PER_BLOCK) return;
    this.#blocks.push(Buffer.from(JSON.stringify(this.#loose)));
    this.#loose = [];
  }

  /** Hands over all pages in the order added, and forgets them. */
  take(): Inspected[] {
    const pages: Inspected[] = [];
    for (let block = this.#blocks.shift(); block; block = this.#blocks.shift()) {
      const unpacked: Inspected[] = JSON.parse(block.toString());
      pages.push(...unpacked.map(shareRepeats));
    }
    return pages.concat(this.#loose.splice(0));
  }
}

/** Most pages hold their address three times, and need only one copy of it. */
function shareRepeats(inspected: Inspected): Inspected {
  const { url, inspection } = inspected;
  const { verdict, page } = inspection;
  if (verdict.loc === url) verdict.loc = url;
  if (page?.canonical === url) page.canonical = url;
  return inspected;
}
