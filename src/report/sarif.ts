import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { isRemote } from "../base/address.js";
import type { Finding } from "../base/finding.js";
import { printable } from "../base/wording.js";
import { identifier } from "../findings/identity.js";
import { spellUrl } from "../protocol/url.js";
import { groupByRule, type RuleGroup } from "./groups.js";
import { toJson } from "./json.js";
import { projectPath } from "./project-path.js";
import { notesOf, type Report } from "./report.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

export function render({ targets, result, version }: Report): Generator<string> {
  const groups = groupByRule(result);
  const notifications = notesOf(result).map((note) => ({ level: "note", message: message(note) }));
  const identify = identifier();
  const uris = new Map(result.files.map(({ file }) => [file, uriOf(file)]));
  function* results(): Generator<object> {
    for (const [ruleIndex, { findings }] of groups.entries()) {
      for (const finding of findings) {
        // GitHub refuses a result without a location, so the target stands in for a missing one.
        const uri = uris.get(finding.file ?? "") ?? uriOf(finding.file ?? finding.url ?? targets[0] ?? ".");
        // However the file was named on the command line.
        const identity = identify({ ...finding, file: finding.file && uri });
        yield {
          ruleId: finding.rule,
          ruleIndex,
          level: finding.severity,
          message: message([finding.message, finding.hint].filter(Boolean).join(" ")),
          locations: [location(finding, uri)],
          partialFingerprints: { "sitemapsmith/v1": createHash("sha256").update(identity).digest("hex").slice(0, 32) },
        };
      }
    }
  }
  const run = {
    tool: { driver: { name: "sitemapsmith", version, rules: groups.map(descriptor) } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    columnKind: "utf16CodeUnits",
    results: results(),
    properties: { summary: result.summary, counts: result.counts, omitted: result.omitted },
  };
  return toJson({ $schema: SCHEMA, version: "2.1.0", runs: [run] });
}

function descriptor({ rule, title, severity }: RuleGroup): object {
  return { id: rule, shortDescription: { text: title }, defaultConfiguration: { level: severity } };
}

/** In a SARIF message `{0}` is a placeholder and `[text](address)` a link (sections 3.11.5 and 3.11.6). */
function message(text: string): { text: string } {
  const plain = printable(text).replace(/[{}]/g, "$&$&");
  return { text: plain.includes("](") ? plain.replace(/[\\[\]]/g, "\\$&") : plain };
}

function location({ file, line, column }: Finding, uri: string): object {
  const region = file === undefined || line === undefined ? undefined : { startLine: line, startColumn: column };
  return { physicalLocation: { artifactLocation: { uri }, region } };
}

function uriOf(file: string): string {
  if (isRemote(file)) return spellUrl(file) ?? encodeURIComponent(printable(file));
  const path = projectPath(file);
  return path === undefined ? pathToFileURL(file).href : path.split("/").map(encodeURIComponent).join("/") || ".";
}
