import { SitemapError } from "../../base/error.js";
import { linesAt, type NewRule, type OldRule, type RuleSetting, type Rules, type Span } from "./syntax.js";

const HEADINGS = {
  from: /\b(?:from|source|old|origin|request)/i,
  to: /\b(?:to\b|target|new|destination)/i,
  status: /\b(?:status|code|type)/i,
};
const IS_ADDRESS = /^(?:\/|https?:\/\/)/;

interface Row {
  cells: { text: string; span: Span }[];
  span: Span;
}

/** csv-parse does not say where in the text a cell stands. */
function rowsOf(text: string, delimiter: string): Row[] {
  const cell = new RegExp(`("(?:[^"]|"")*"|[^${delimiter}\\r\\n]*)(${delimiter}|\\r\\n?|\\n|$)`, "g");
  const rows: Row[] = [];
  let cells: Row["cells"] = [];
  for (const { 0: whole, 1: raw = "", 2: end, index } of text.matchAll(cell)) {
    const unquoted = raw.replace(/^"(.*)"$/s, "$1").replaceAll('""', '"');
    cells.push({ text: unquoted.replace(/^[ \t]+|[ \t]+$/g, ""), span: [index, index + raw.length] });
    if (end === delimiter) continue;
    if (cells.length > 1) rows.push({ cells, span: [cells[0]?.span[0] ?? index, index + whole.length] });
    cells = [];
  }
  return rows;
}

/** A table to import into a CMS or a CDN. One that exists keeps its columns, its delimiter and its kind of address. */
export function read(text: string, file: string, { site }: RuleSetting): Rules {
  const [, declared, first] = /^sep=([,;\t])|^(?!#)(?:"[^"]*")?[^,;\t\r\n]*([,;\t])/m.exec(text) ?? [];
  const delimiter = declared ?? first ?? ",";
  const rows = rowsOf(text, delimiter).filter(({ cells }) => !/^#|^sep=$/.test(cells[0]?.text ?? ""));
  const isData = ({ cells }: Row): boolean => cells.some((cell) => IS_ADDRESS.test(cell.text));
  const firstData = rows.findIndex(isData);
  const header = firstData < 0 ? rows.at(-1) : rows[firstData - 1];
  const model = rows[firstData]?.cells.map((cell) => cell.text);
  const headings = header?.cells.map((cell) => cell.text.replaceAll("_", " ")) ?? [];
  const addresses = model?.flatMap((cell, index) => (IS_ADDRESS.test(cell) ? [index] : [])) ?? [0, 1];
  const named = [HEADINGS.from, HEADINGS.to].map((pattern) => headings.findIndex((name) => pattern.test(name)));
  const [from = 0, to = -1] = named.includes(-1) || named[0] === named[1] ? addresses : named;
  if (to < 0 || (rows.length === 0 && text.trim() !== "")) {
    throw new SitemapError("unreadable", `${file} has no columns of old and new addresses.`, {
      hint: 'Give it the headings "source" and "target", or name another file.',
    });
  }
  const withCode = rows.map(({ cells }) => cells.findIndex((cell) => /^30\d$/.test(cell.text))).find((at) => at >= 0);
  const status = withCode ?? headings.findIndex((name) => HEADINGS.status.test(name));

  /** Spreadsheets also split at a semicolon. */
  const quoted = (cell: string): string => (/[,;]/.test(cell) ? `"${cell}"` : cell);
  const inColumn = (column: number, address: string): string =>
    quoted(model?.[column]?.startsWith("http") && address.startsWith("/") ? site.origin + address : address);

  function lineOf({ path, query, target }: NewRule): string {
    const cells = (model ?? header?.cells ?? ["", "", ""]).map(() => "");
    cells[rows.length === 0 ? 2 : status] = "301";
    [cells[from], cells[to]] = [inColumn(from, path + (query && `?${query}`)), inColumn(to, target)];
    return cells.join(delimiter);
  }

  return {
    rules: rows.filter(isData).map(({ cells, span }): OldRule => {
      const target = cells[to];
      return {
        from: cells[from]?.text,
        to: target?.text ? { target: target.text, span: target.span } : undefined,
        span,
      };
    }),
    target: (target) => inColumn(to, target),
    add: (added) =>
      linesAt(text, text.length, [...(rows.length === 0 ? ["source,target,status"] : []), ...added.map(lineOf)]),
  };
}
