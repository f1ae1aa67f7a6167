/** React sends what was slow to render at the end of the page, in a hidden element that a script then moves. */
const SEGMENT =
  /<(div) hidden id="([\w-]*S:[\da-f]+)">|<table hidden>(?:<(tbody|tr|colgroup)) id="([\w-]*S:[\da-f]+)">|<(table) hidden id="([\w-]*S:[\da-f]+)">/g;
/** `$RC` and `$RR` name a boundary and then its segment, and `$RS` names a segment and then its placeholder. */
const MOVE = /\$R[CRS]\("([\w:-]+)","([\w:-]+)"/g;
const PLACE = /(<!--\$\?-->)?<template id="([\w-]*[BP]:[\da-f]+)"><\/template>/g;
const BOUNDARY_MARK = /<!--(\/?)\$[?!~]?-->/g;
/** Boundaries within boundaries. Real pages have a few. */
const MAX_DEPTH = 64;

/** The HTML as a browser ends up with it, once React has put each streamed part in place of its fallback. */
export function withStreamedParts(html: string): string {
  // A search that starts with a rare character is many times faster.
  if (!html.includes("$?-->") || !html.includes("<!--$?-->")) return html;
  const placeOf = new Map<string, string>();
  for (const [call, first = "", second = ""] of html.matchAll(MOVE)) {
    if (call.startsWith("$RS")) placeOf.set(first, second);
    else placeOf.set(second, first);
  }
  const parts = new Map<string, string>();
  let [shell, taken] = ["", 0];
  for (const match of html.matchAll(SEGMENT)) {
    const [name, id = ""] = match.slice(1).filter(Boolean);
    const place = placeOf.get(id);
    if (place === undefined || match.index < taken) continue;
    const start = match.index + match[0].length;
    const end = closing(html, start, new RegExp(`<(/?)${name}[ >]`, "g"));
    parts.set(place, html.slice(start, end.start));
    shell += html.slice(taken, match.index);
    taken = end.end;
  }
  return filled(shell + html.slice(taken), parts, 0);
}

function filled(html: string, parts: Map<string, string>, depth: number): string {
  if (depth > MAX_DEPTH) return html;
  let [result, taken] = ["", 0];
  for (const { 0: mark, 1: isBoundary, 2: id = "", index } of html.matchAll(PLACE)) {
    const part = parts.get(id);
    if (part === undefined || index < taken) continue;
    parts.delete(id);
    result += html.slice(taken, index) + filled(part, parts, depth + 1);
    taken = isBoundary ? closing(html, index + mark.length, BOUNDARY_MARK).end : index + mark.length;
  }
  return result + html.slice(taken);
}

/** Finds the mark that closes what is open at `from`. The first group of `marks` matches in those that close. */
function closing(html: string, from: number, marks: RegExp): { start: number; end: number } {
  marks.lastIndex = from;
  for (let open = 1, mark = marks.exec(html); mark; mark = marks.exec(html)) {
    open += mark[1] ? -1 : 1;
    if (open === 0) return { start: mark.index, end: marks.lastIndex };
  }
  return { start: html.length, end: html.length };
}
