import type { FormatName } from "../options/check.js";
import type { Report } from "./report.js";

export interface ReportFormat {
  /** A report comes in pieces, since no string can hold a million findings. A piece never cuts a finding's text. */
  load(): Promise<{ render(report: Report): Generator<string> | Promise<Generator<string>> }>;
  /** How a `--report` file's name ends when it asks for this format. */
  extension?: RegExp;
  /** Findings kept of each rule unless `--max-findings` is given. Default: that of `check`. */
  maxFindings?: number;
  /** Whether people read the summary and the notes in it, so that stderr need not repeat them. */
  speaksForItself?: boolean;
}

/** For the formats that are worked through as a to-do list. */
const FULL_LIST = 100_000;

export const FORMATS: Record<FormatName, ReportFormat> = {
  pretty: { load: () => import("./pretty.js"), maxFindings: 10, speaksForItself: true },
  json: { load: () => import("./json.js"), extension: /\.json$/i },
  sarif: { load: () => import("./sarif.js"), extension: /\.sarif(?:\.json)?$/i },
  junit: { load: () => import("./junit.js"), extension: /\.xml$/i },
  github: { load: () => import("./github.js"), speaksForItself: true },
  csv: { load: () => import("./csv.js"), extension: /\.csv$/i, maxFindings: FULL_LIST },
  html: { load: () => import("./html/document.js"), extension: /\.html?$/i, maxFindings: FULL_LIST },
  markdown: { load: () => import("./markdown/report.js"), extension: /\.md$/i, maxFindings: 20, speaksForItself: true },
};

/** The format that a file's name asks for. The last match wins, as `.sarif.json` is also `.json`. */
export function formatOfFile(file: string): ReportFormat | undefined {
  return Object.values(FORMATS).findLast((format) => format.extension?.test(file));
}
