import type { RuleId } from "../findings/rules.js";
import type { Detail } from "../read/fault.js";
import type { Field, Row } from "../read/row.js";
import type { TextWindow } from "../read/window.js";

/** What a rule is given beside a row. A check logs what is reported, and a repair collects its edits. */
export interface RuleContext {
  readonly window: TextWindow;
  /** In epoch milliseconds. */
  readonly now: number;
  /** Whether edits are wanted. Those that are costly to make are left out otherwise. */
  readonly repairs: boolean;
  report(rule: RuleId, row: Row, at: number, detail: Detail): void;
}

/** Reports a fault of one of the row's own fields. */
export function reportField(rule: RuleId, row: Row, field: Field, context: RuleContext, detail: Detail): void {
  context.report(rule, row, fieldAt(row, field, context), { ...detail, field, value: row[field] });
}

/** The offset of a field that the row has. */
export function fieldAt(row: Row, field: Field, { window }: RuleContext): number {
  if (row.source) return row.source.fields[field]?.at ?? row.at;
  return window.base + window.text.indexOf(`<${field}>`, row.at - window.base);
}
