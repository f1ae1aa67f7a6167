import { parse } from "csv-parse";
import { escapeUnit } from "../../base/wording.js";
import { MAX_ROW_LENGTH } from "../lines.js";

/** A quote inside a cell is text, and rows may differ in length. */
export const CSV_OPTIONS = { record_delimiter: "\n", ltrim: true, relax_quotes: true, relax_column_count: true };

const QUOTE = 34;
const LINE_FEED = 10;

/**
 * The records of delimited text, which comes in pieces that end with a line. Cells may keep their padding.
 * Regular records are cut here, several times faster than by the parser, which takes over at the first odd one.
 */
export async function* recordsOf(
  pieces: AsyncIterable<string>,
  delimiter: string,
  width: number,
): AsyncGenerator<string[][]> {
  const cell = regularCell(delimiter);
  let parser: Parser | undefined;
  let rest = "";
  for await (const piece of pieces) {
    let text = rest + piece;
    rest = "";
    if (!parser) {
      const { records, length } = cutRegular(text, cell);
      text = text.slice(length);
      if (records.length > 0) {
        // What is left may only be a quoted cell that goes on in the next piece.
        rest = text;
        yield records;
        continue;
      }
      parser = parserFor(delimiter, width);
    }
    yield* parser(text);
  }
  if (rest !== "") {
    parser = parserFor(delimiter, width);
    yield* parser(rest);
  }
  if (parser) yield* parser();
}

/** A cell that is wholly in quotes or does not start with one, and the delimiter or line end after it. */
function regularCell(delimiter: string): RegExp {
  const ends = `\\n${escapeUnit(delimiter)}`;
  return new RegExp(`(?:"[^"]*(?:""[^"]*){0,10000}"|(?![^\\S${ends}]*")[^${ends}]*)[${ends}]`, "y");
}

/** The regular records that the text starts with, and how much of it they take. */
function cutRegular(text: string, cell: RegExp): { records: string[][]; length: number } {
  const records: string[][] = [];
  let record: string[] = [];
  let length = 0;
  cell.lastIndex = 0;
  for (let start = 0; cell.test(text); start = cell.lastIndex) {
    const end = cell.lastIndex - 1;
    record.push(text.charCodeAt(start) === QUOTE ? unquote(text.slice(start + 1, end - 1)) : text.slice(start, end));
    if (text.charCodeAt(end) !== LINE_FEED) continue;
    records.push(record);
    record = [];
    length = end + 1;
  }
  return { records, length };
}

function unquote(inner: string): string {
  return inner.includes('"') ? inner.replaceAll('""', '"') : inner;
}

/** Takes more text, or none at the end. It gives the records before a fault, and then throws. */
type Parser = (text?: string) => AsyncGenerator<string[][]>;

function parserFor(delimiter: string, width: number): Parser {
  const records: string[][] = [];
  let emptyLines = 0;
  /** Empty lines are given back as records, since the caller counts lines. */
  const catchUp = (): void => {
    for (; emptyLines < stream.info.empty_lines; emptyLines++) records.push([""]);
  };
  const on_record = (record: string[]): undefined => {
    catchUp();
    records.push(record);
  };
  // The parser builds an error, slowly, for each row whose length differs from the first's. So it skips empty lines, and
  // its first row is never a title.
  const options = { delimiter, max_record_size: MAX_ROW_LENGTH, from: 2, skip_empty_lines: true, on_record };
  const stream = parse({ ...CSV_OPTIONS, ...options }).on("error", () => {});
  let lead = `x${delimiter.repeat(Math.max(width - 1, 0))}\n`;
  return async function* (text) {
    const error = await new Promise((done) =>
      text === undefined ? stream.end(done) : stream.write(lead + text, done),
    );
    lead = "";
    // It counts the nothing after the last line end as one more.
    if (text === undefined) emptyLines++;
    catchUp();
    yield records.splice(0);
    if (error) throw error;
  };
}
