import { isRemote } from "../base/address.js";
import { describePlace, type Finding } from "../base/finding.js";
import { printable } from "../base/wording.js";
import { goneLines } from "./baseline.js";
import { groupByRule } from "./groups.js";
import { projectPath } from "./project-path.js";
import { describeRun, notesOf, type Report } from "./report.js";

/** Workflow commands for GitHub Actions. Errors come first, because GitHub shows only the first few annotations. */
export function* render({ result }: Report): Generator<string> {
  const groups = groupByRule(result).sort((a, b) => a.severity.localeCompare(b.severity));
  for (const { findings } of groups) for (const finding of findings) yield `${annotation(finding)}\n`;
  const gone = goneLines(result).map(escapeData).join("%0A");
  if (gone) yield `::notice title=Gone since the baseline::${gone}\n`;
  for (const note of notesOf(result)) yield `::notice title=sitemapsmith::${escapeData(note)}\n`;
  yield `${describeRun(result)}\n`;
}

function annotation(finding: Finding): string {
  const { file, line, column, rule, severity, message, hint } = finding;
  const path = file === undefined || isRemote(file) ? undefined : projectPath(file);
  const properties = Object.entries({ ...(path && { file: path, line, col: column }), title: rule })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  // GitHub can point only at files of the repository, so any other place goes into the text.
  const place = path ? "" : describePlace(finding);
  const lines = [place === "" ? message : `${place}: ${message}`, ...(hint ? [hint] : [])];
  return `::${severity} ${properties.join(",")}::${lines.map(escapeData).join("%0A")}`;
}

function escapeData(text: string): string {
  return printable(text).replaceAll("%", "%25");
}

function escapeProperty(text: string): string {
  return escapeData(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}
