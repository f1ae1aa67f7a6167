import { quote } from "../../base/wording.js";
import type { Cell } from "./cells.js";
import { type Check, foldName } from "./names.js";

/** These may as well mean "draft" or "sold out". */
const VAGUE_STATUS_NAME = /^(?:status|statut|stato|estado|response|responsecode)$/;

/** Whether a column or key of a vague name holds HTTP codes, 200 among them. `values` is a sample without empty ones. */
export function holdsStatus(name: string, values: Cell[]): boolean {
  if (!VAGUE_STATUS_NAME.test(foldName(name))) return false;
  const codes = values.map(String).filter((value) => /^[1-5]\d\d(?:[.,]0+)?$/.test(value));
  return codes.length * 2 > values.length && codes.some((code) => code.startsWith("200"));
}

/** Why a crawler's export, such as Screaming Frog's, says that a row is not a page to index. */
export function crawlerRefusal(cellOf: (check: Check) => Cell): [reason: string, detail: string] | undefined {
  const [status = "", indexability = "", type = ""] = (["status", "indexability", "type"] as const).map((check) =>
    String(cellOf(check) ?? ""),
  );
  if (/^(?!200)(?:0|\d{3})(?:[.,]0+)?$/.test(status)) return ["status", `the export gives the status ${status}`];
  if (/^(?:non?|not|nicht)\b/i.test(indexability)) return ["non-indexable", `the export says ${quote(indexability)}`];
  const isAsset = /^(?:image|font|audio|video)\/|css|javascript|json|font/i.test(type);
  return isAsset ? ["not-a-page", `the export gives the type ${quote(type)}`] : undefined;
}
