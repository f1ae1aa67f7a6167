import type { Html } from "../html/markup.js";

/** An element that the report's markup is known to hold. */
export function find<T extends Element>(selector: string, kind: new () => T, root: ParentNode = document): T {
  const element = root.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`The report has no ${selector}.`);
}

export function draw(element: Element, { text }: Html): void {
  element.innerHTML = text;
}

/** Listens for clicks on the elements that match, whenever they are drawn. */
export function onClick(root: Element, selector: string, act: (element: HTMLElement, event: MouseEvent) => void): void {
  root.addEventListener("click", (event) => {
    const element = event.target instanceof Element ? event.target.closest(selector) : null;
    if (element instanceof HTMLElement && event instanceof MouseEvent) act(element, event);
  });
}

/** For an element that takes the place of the button that was pressed. */
export function focusOn(element: Element | null | undefined): void {
  if (!(element instanceof HTMLElement)) return;
  element.tabIndex = -1;
  element.focus();
}
