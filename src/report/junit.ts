import { describePlace } from "../base/finding.js";
import { formatNumber, printable } from "../base/wording.js";
import { describeCount, groupByRule, messageUnder, type RuleGroup } from "./groups.js";
import { describeRun, notesOf, type Report } from "./report.js";

/** One test case a rule. It fails if the rule is among the reasons for exit code 1, so that CI and report agree. */
export function render({ command, targets, result, failed }: Report): string {
  const groups = groupByRule(result);
  const fails = (group: RuleGroup): boolean => failed && (group.severity === "error" || result.summary.errors === 0);
  const suite = `sitemapsmith.${command}`;
  // CI systems treat a report without a test as a broken one.
  const cases = groups.length === 0 ? [`    <testcase classname="${suite}" name="all rules"/>`] : [];
  for (const group of groups) cases.push(testCase(suite, group, fails(group)));
  const totals = `tests="${cases.length}" failures="${groups.filter(fails).length}" errors="0"`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="sitemapsmith" ${totals}>
  <testsuite name="${xml(`${command} ${targets.join(" ")}`)}" ${totals} skipped="0">
${cases.join("\n")}
    <system-out>${[describeRun(result), ...notesOf(result)].map(xml).join("\n")}</system-out>
  </testsuite>
</testsuites>
`;
}

function testCase(suite: string, group: RuleGroup, fails: boolean): string {
  const { rule, title, severity, count, findings } = group;
  const lines = findings.map((finding) =>
    [describePlace(finding), messageUnder(severity, finding)].filter(Boolean).join(": "),
  );
  if (count > findings.length) lines.push(`… and ${formatNumber(count - findings.length)} more`);
  for (const hint of new Set(findings.map((finding) => finding.hint))) if (hint) lines.push(`hint: ${hint}`);
  const text = lines.map(xml).join("\n");
  const body = fails
    ? `<failure type="${severity}" message="${xml(`${title}: ${describeCount(group)}`)}">${text}</failure>`
    : `<system-out>${text}</system-out>`;
  return `    <testcase classname="${suite}" name="${xml(rule)}">\n      ${body}\n    </testcase>`;
}

function xml(text: string): string {
  return printable(text)
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"]/g, (char) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[char] ?? "&quot;");
}
