/** An element that the report's markup is known to hold. */
export function find<T extends Element>(selector: string, kind: new () => T, root: ParentNode = document): T {
  const element = root.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`The report has no ${selector}.`);
}
