import { describePlace } from "../base/finding.js";
import { formatNumber, printable } from "../base/wording.js";
import { goneLines } from "./baseline.js";
import { describeCount, groupByRule, messageUnder, type RuleGroup } from "./groups.js";
import { describeRun, notesOf, type Report } from "./report.js";

/** One test case a rule. It fails if the rule is among the reasons for exit code 1, so that CI and report agree. */
export function* render({ command, targets, result, failed }: Report): Generator<string> {
  const groups = groupByRule(result);
  const fails = (group: RuleGroup): boolean => failed && (group.severity === "error" || result.summary.errors === 0);
  const suite = `sitemapsmith.${command}`;
  const totals = `tests="${groups.length || 1}" failures="${groups.filter(fails).length}" errors="0"`;
  yield `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="sitemapsmith" ${totals}>
  <testsuite name="${xml(`${command} ${targets.join(" ")}`)}" ${totals} skipped="0">
`;
  // CI systems treat a report without a test as a broken one.
  if (groups.length === 0) yield `    <testcase classname="${suite}" name="all rules"/>\n`;
  for (const group of groups) yield* testCase(suite, group, fails(group));
  const gone = goneLines(result).map((line) => `gone: ${line}`);
  yield `    <system-out>${[describeRun(result), ...notesOf(result), ...gone].map(xml).join("\n")}</system-out>
  </testsuite>
</testsuites>
`;
}

function* testCase(suite: string, group: RuleGroup, fails: boolean): Generator<string> {
  const { rule, title, severity, count, findings } = group;
  yield `    <testcase classname="${suite}" name="${xml(rule)}">\n      `;
  yield fails ? `<failure type="${severity}" message="${xml(`${title}: ${describeCount(group)}`)}">` : "<system-out>";
  for (const [at, finding] of findings.entries()) {
    yield (at === 0 ? "" : "\n") +
      xml([describePlace(finding), messageUnder(severity, finding)].filter(Boolean).join(": "));
  }
  if (count > findings.length) yield `\n… and ${formatNumber(count - findings.length)} more`;
  for (const hint of new Set(findings.map((finding) => finding.hint))) if (hint) yield `\nhint: ${xml(hint)}`;
  yield `</${fails ? "failure" : "system-out"}>\n    </testcase>\n`;
}

function xml(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"]/g, (char) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[char] ?? "&quot;");
}
