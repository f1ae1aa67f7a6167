import { join } from "node:path";
import { describePlace, type LeftOut } from "../base/finding.js";
import { groupBy } from "../base/groups.js";
import { countOf, formatBytes, formatNumber, printable } from "../base/wording.js";
import { isBucket } from "../publish/output.js";
import type { BuildResult, BuiltFile } from "./result.js";

const MAX_FILES_SHOWN = 12;

export type Paint = (style: "bold" | "dim" | "green", text: string) => string;

export const plain: Paint = (_style, text) => text;

/** Each page or row that was left out, under its reason. */
export function explanation(leftOut: readonly LeftOut[], paint: Paint): string[] {
  function line(item: LeftOut): string {
    const subject = [describePlace(item), item.line === undefined ? undefined : item.url].filter(Boolean).join(" ");
    return printable(`  ${subject}: ${item.detail}`);
  }
  const byReason = [...groupBy(leftOut, ({ reason }) => reason)];
  return byReason.flatMap(([reason, items]) => [paint("bold", `Left out as ${reason}:`), ...items.map(line), ""]);
}

/** Each lost URL, with its reason or its new address. */
export function lossLines({ lost }: BuildResult, paint: Paint): string[] {
  const lines = lost.map(({ url, reason, movedTo }) => `  ${url}: ${reason}${movedTo ? `, moved to ${movedTo}` : ""}`);
  return lines.length === 0 ? [] : [paint("bold", "Lost:"), ...lines.map(printable), ""];
}

/** What was listed, written and left out, and what to do next. */
export function summary(result: BuildResult, dryRun = false, paint: Paint = plain): string[] {
  const headline = `${dryRun ? "Would list" : "Listed"} ${countOf(result.urls, "URL")}`;
  const rows: [label: string, lines: string[]][] = [
    ["Files", result.content === undefined ? fileLines(result, dryRun) : []],
    ["Left out", leftOutLines(result)],
    ["Dates", [datesLine(result)]],
    ["Changes", result.content === undefined || result.state ? [changesLine(result)] : []],
    ["State", result.state !== undefined && result.firstBuild ? [printable(result.state)] : []],
  ];
  return [
    `${paint("green", headline)} ${result.content === undefined ? `in ${result.sitemap}` : `of ${result.site}`}`,
    ...rows.flatMap(([label, lines]) =>
      lines.map((line, index) => `  ${paint("dim", (index === 0 ? label : "").padEnd(9))} ${line}`),
    ),
    ...result.notes.map(printable),
    ...nextStep(result, dryRun),
  ];
}

function fileLines({ out, files, otherFiles, removedFiles }: BuildResult, dryRun: boolean): string[] {
  const pathOf = (path: string): string =>
    printable(isBucket(out) ? `${out.replace(/\/$/, "")}/${path}` : join(out, path));
  function line({ path, urls, bytes, changed }: BuiltFile, index: number): string {
    const holds = index === 0 && urls === 0 ? `index of ${countOf(files.length - 1, "file")}, ` : "";
    const state = changed ? (dryRun ? "to write" : "written") : "unchanged";
    return `${pathOf(path)} (${urls > 0 ? `${countOf(urls, "URL")}, ` : holds}${formatBytes(bytes)}, ${state})`;
  }
  const lines = files.slice(0, files.length > MAX_FILES_SHOWN ? 3 : undefined).map(line);
  const hidden = files.slice(lines.length);
  if (hidden.length > 0) {
    lines.push(
      `… and ${formatNumber(hidden.length)} more, of which ${formatNumber(hidden.filter((file) => file.changed).length)} changed`,
    );
  }
  lines.push(...otherFiles.map((file) => line(file, -1)));
  const removed = dryRun ? "to remove" : "removed";
  if (removedFiles.length > 3) lines.push(`${countOf(removedFiles.length, "old file")} ${removed}`);
  else lines.push(...removedFiles.map((path) => `${pathOf(path)} (${removed})`));
  return lines;
}

function leftOutLines({ skipped, leftOut }: BuildResult): string[] {
  const reasons = Object.entries(skipped).sort(([, a], [, b]) => b - a);
  if (reasons.length === 0) return [];
  const counts = reasons.map(([reason, count]) => `${formatNumber(count)} ${reason}`).join(", ");
  return [leftOut ? counts : `${counts} (--explain names them)`];
}

function datesLine({ urls, dated }: BuildResult): string {
  if (dated === urls) return "every URL has a lastmod";
  return dated === 0 ? "no URL has a lastmod" : `${formatNumber(dated)} of ${countOf(urls, "URL")} have a lastmod`;
}

function changesLine({ firstBuild, changes, pending }: BuildResult): string {
  if (firstBuild) return "first build, with nothing to compare";
  const counts = Object.entries(changes).filter(([, count]) => count > 0);
  const made = counts.map(([kind, count]) => `${formatNumber(count)} ${kind}`).join(", ") || "none";
  return pending > 0 ? `${made}; ${formatNumber(pending)} not yet submitted` : made;
}

function nextStep(result: BuildResult, dryRun: boolean): string[] {
  const { robotsLine, pending, content, files, out } = result;
  if (dryRun) return ["Nothing was written. Run it without --dry-run to publish."];
  if (content !== undefined || robotsLine !== undefined) return [];
  const isLive = isBucket(out);
  if (pending > 0) {
    return [printable(`Next: ${isLive ? "" : "deploy, then "}tell the search engines: ${submitCommand(result)}`)];
  }
  return !isLive && files.some((file) => file.changed) ? ["Next: deploy the files."] : [];
}

/** With the flags through which `submit` finds this build's state. */
function submitCommand({ site, out, state = "", files: [entryPoint] }: BuildResult): string {
  const flags = {
    site,
    out: out === "." ? undefined : out,
    name: entryPoint?.path === "sitemap.xml" ? undefined : entryPoint?.path,
    state: /^\.sitemapsmith[\\/].*-[\da-f]{8}\.state$/.test(state) ? undefined : state,
  };
  const words = Object.entries(flags).flatMap(([flag, value]) =>
    value ? [`--${flag}`, /\s/.test(value) ? `"${value}"` : value] : [],
  );
  return ["sitemapsmith submit --indexnow", ...words].join(" ");
}
