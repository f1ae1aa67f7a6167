import { branchAt, branchRows } from "../html/section-tree.js";
import type { Data } from "./data.js";
import { focusOn, onClick } from "./dom.js";

const levelOf = (row: Element | null): number => Number(row?.getAttribute("data-level"));

/** A section's inner ones are counted when it is opened. */
export function enableTree(tree: HTMLElement, data: Data): void {
  onClick(tree, "[data-path]", (button) => {
    const { path = "", from } = button.dataset;
    const row = button.closest("tr");
    if (!row) return;
    if (button.getAttribute("aria-expanded") === "true") {
      while (levelOf(row.nextElementSibling) > levelOf(row)) row.nextElementSibling?.remove();
      button.setAttribute("aria-expanded", "false");
      return;
    }
    const branch = branchAt(path, data.pages, data.site ?? "");
    row.insertAdjacentHTML("afterend", branchRows(branch, data, Number(from ?? 0)).text);
    button.setAttribute("aria-expanded", "true");
    if (from === undefined) return;
    focusOn(row.nextElementSibling);
    row.remove();
  });
}
