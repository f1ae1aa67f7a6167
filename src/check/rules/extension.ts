import { quote } from "../../base/wording.js";
import type { RuleId } from "../../findings/rules.js";
import type { Detail } from "../../read/fault.js";
import type { Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import type { RuleContext } from "../context.js";
import { acceptedTime, invalidDate } from "./fields.js";

/** One `<image:image>`, `<video:video>` or `<news:news>`, and the rule that its faults break. */
export class Extension {
  readonly element: XmlElement;
  readonly row: Row;
  readonly context: RuleContext;
  readonly #rule: RuleId;

  constructor(element: XmlElement, row: Row, context: RuleContext, rule: RuleId) {
    this.element = element;
    this.row = row;
    this.context = context;
    this.#rule = rule;
  }

  report({ at, name, value }: XmlElement, detail: Detail, rule = this.#rule): void {
    this.context.report(rule, this.row, at, { field: name, value: value || undefined, ...detail });
  }

  required(name: string, parent: XmlElement = this.element): XmlElement | undefined {
    const child = parent.child(name);
    if (child && (child.value !== "" || child.children.length > 0)) return child;
    const message = child ? `<${child.name}> is empty.` : `<${parent.name}> has no <${parent.prefix}${name}>.`;
    this.report(child ?? parent, { field: parent.prefix + name, message, hint: "Google requires it." });
    return undefined;
  }

  /** `meant` is the value that would be right, if that is plain to see. */
  wrong(child: XmlElement, expected: string, meant?: string): void {
    const edit = meant === undefined ? undefined : child.rewriting(this.context.window, meant, true);
    const message = `<${child.name}> cannot be ${quote(child.value)}.`;
    this.report(child, { message, hint: `It must be ${expected}.`, edit });
  }

  /** What Google advises against, or only the schema refuses. */
  doubt(child: XmlElement, message: string, hint: string, meant?: string): void {
    const edit = meant === undefined ? undefined : child.rewriting(this.context.window, meant, true);
    this.report(child, { message, hint, edit, tolerated: true });
  }

  /** Gives the time of a valid date, else NaN. */
  date(child: XmlElement): number {
    const time = acceptedTime(child.value);
    if (Number.isNaN(time))
      this.report(child, invalidDate(child.local, child.value, child.value ? child : undefined, this.context));
    return time;
  }
}
