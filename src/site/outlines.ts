import { SpillStore } from "../base/spill-store.js";
import { Spool } from "../base/spool.js";
import { type Run, unpackOutline } from "../page/outline.js";
import type { Page } from "../page/page.js";

/** Keeps pages' outlines in a temporary file until the template is learnt. They are most of what a page weighs. */
export class Outlines {
  readonly #store = new SpillStore();
  readonly #spool = new Spool(this.#store);

  /** Leaves a number in the place of the page's outline. */
  stow(page: Page): void {
    const { outline } = page;
    if (typeof outline !== "string") return;
    page.outline = this.#spool.count;
    this.#spool.add(outline, outline.length);
  }

  runsOf({ outline = "" }: Page): Run[] {
    return unpackOutline(typeof outline === "string" ? outline : this.#spool.textOf(outline));
  }

  close(): void {
    this.#store.close();
  }
}
