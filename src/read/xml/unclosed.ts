import { type Detail, replacing } from "../fault.js";
import type { TextWindow } from "../window.js";
import type { XmlElement } from "./element.js";

/** Whether an element that was never closed is really its parent's end tag, typed without the slash. */
export function isSlashless(element: XmlElement, parent: XmlElement | undefined): boolean {
  if (element.name !== parent?.name || element.attributes.length > 0 || element.value !== "") return false;
  return element.children.length === 0 || (parent.value !== "" && parent.children[0] === element);
}

/** Ends an element at its slashless end tag, and gives its parent what was taken for the content of that tag. */
export function endAtSlashless(element: XmlElement, endTag: XmlElement, parent: XmlElement | undefined): void {
  element.children.pop();
  element.end = endTag.contentAt;
  for (const child of endTag.children) parent?.children.push(child);
}

export function withoutSlash({ name, at }: XmlElement): Detail {
  return {
    message: `<${name}> stands where </${name}> belongs.`,
    hint: "Add the slash.",
    edit: replacing(at + 1, at + 1, "/"),
  };
}

/**
 * Settles where an element without an end tag ends, and gives its parent the children that are not its own.
 * One with text has none. Any other keeps them up to the first that is its twin or of another vocabulary.
 */
export function endUnclosed(element: XmlElement, parent: XmlElement | undefined): void {
  const { children, name, vocabulary } = element;
  const stranger = children.findIndex(
    (child) => element.value !== "" || child.name === name || child.vocabulary !== vocabulary,
  );
  for (const child of stranger < 0 ? [] : children.splice(stranger)) parent?.children.push(child);
  element.end = children.at(-1)?.end ?? element.contentEnd;
}

export function unclosed({ name, contentAt, contentEnd, children, spot }: XmlElement, window: TextWindow): Detail {
  // Outside an entry the text and children are not kept, so the place for the end tag is not known.
  const textEnd = spot ? undefined : contentAt + window.slice(contentAt, contentEnd).trimEnd().length;
  const end = children.at(-1)?.end ?? textEnd;
  const edit = end === undefined ? undefined : replacing(end, end, `</${name}>`);
  return { message: `<${name}> is never closed.`, hint: `Add </${name}>.`, edit };
}
