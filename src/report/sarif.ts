import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { isRemote } from "../base/address.js";
import { describePlace, type Finding } from "../base/finding.js";
import { printable } from "../base/wording.js";
import { identifier, lastingAddress, lastingFacts } from "../findings/identity.js";
import { spellUrl } from "../protocol/url.js";
import { groupByRule, type RuleGroup } from "./groups.js";
import { toJson } from "./json.js";
import { projectPath } from "./project-path.js";
import { notesOf, type Report } from "./report.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const KNOWN = { baselineState: "unchanged", suppressions: [{ kind: "external", justification: "In the baseline." }] };
const NEW = { baselineState: "new", suppressions: [] };

export function render({ targets, result, version }: Report): Generator<string> {
  const { baseline, summary, counts, omitted } = result;
  const known = new Set(baseline?.knownFindings);
  const groups = groupByRule({ ...result, findings: [...known, ...result.findings] });
  const notifications = notesOf(result).map((note) => ({ level: "note", message: message(note) }));
  const [identify, identifyRemote] = [identifier(), identifier()];
  const uris = new Map(result.files.map(({ file }) => [file, uriOf(file)]));
  function* results(): Generator<object> {
    for (const [ruleIndex, { findings }] of groups.entries()) {
      for (const finding of findings) {
        // GitHub refuses a result without a location, so the target stands in for a missing one.
        const uri = uris.get(finding.file ?? "") ?? uriOf(finding.file ?? finding.url ?? targets[0] ?? ".");
        const isLocal = !isRemote(uri);
        const place = isLocal || finding.file === undefined ? undefined : `(${describePlace(finding)})`;
        yield {
          ruleId: finding.rule,
          ruleIndex,
          level: finding.severity,
          message: message([finding.message, finding.hint, place].filter(Boolean).join(" ")),
          locations: [location(finding, isLocal ? uri : asRelative(uri))],
          partialFingerprints: {
            // However the file was named on the command line.
            "sitemapsmith/v1": digest(identify({ ...finding, file: finding.file && uri })),
            // The only one that GitHub reads. Its upload step makes it for the files that it can open.
            ...(!isLocal && { primaryLocationLineHash: digest(identifyRemote(lastingFacts(finding, lastingAddress))) }),
          },
          ...(baseline && (known.has(finding) ? KNOWN : NEW)),
        };
      }
    }
  }
  const run = {
    tool: { driver: { name: "sitemapsmith", version, rules: groups.map(descriptor) } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    columnKind: "utf16CodeUnits",
    results: results(),
    // GitHub reads no baselineState, and would show an `absent` result as an open alert.
    properties: { summary, counts, omitted, baseline: baseline && { ...baseline, knownFindings: undefined } },
  };
  return toJson({ $schema: SCHEMA, version: "2.1.0", runs: [run] });
}

function digest(identity: string): string {
  return createHash("sha256").update(identity).digest("hex").slice(0, 32);
}

function descriptor({ rule, title, severity }: RuleGroup): object {
  return {
    id: rule,
    shortDescription: { text: title },
    fullDescription: { text: `${title}.` },
    help: { text: `Each result says what to do. "${rule}" in sitemapsmith's docs/rules.md gives the reason.` },
    defaultConfiguration: { level: severity },
  };
}

/** In a SARIF message `{0}` is a placeholder and `[text](address)` a link (sections 3.11.5 and 3.11.6). */
function message(text: string): { text: string } {
  const plain = printable(text).replace(/[{}]/g, "$&$&");
  return { text: plain.includes("](") ? plain.replace(/[\\[\]]/g, "\\$&") : plain };
}

/** GitHub requires all four ends of a region. */
function location({ line = 1, column = 1 }: Finding, uri: string): object {
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  return { physicalLocation: { artifactLocation: { uri }, region } };
}

const encodePath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

function uriOf(file: string): string {
  if (isRemote(file)) return spellUrl(file) ?? encodeURIComponent(printable(file));
  const path = projectPath(file);
  return path === undefined ? pathToFileURL(file).href : encodePath(path) || ".";
}

/** `example.com/sitemap.xml`. GitHub rejects the whole upload for one location with another scheme than `file`. */
function asRelative(url: string): string {
  return encodePath(lastingAddress(url).replace(/^\w+:\/\//, ""));
}
