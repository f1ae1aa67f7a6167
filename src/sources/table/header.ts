import { type Cell, CONTENT_TESTS, isAddress, isEmpty } from "./cells.js";
import { type Field, foldName, meaningOf } from "./names.js";

/** Titles may name the site, as in "Site, https://example.com", but not often. */
const MAX_TITLES_WITH_URL = 3;

const filled = (row: Cell[]): number => row.filter((cell) => !isEmpty(cell)).length;
const holdsValues = (row: Cell[]): boolean => row.some(isAddress) || row.some(CONTENT_TESTS.lastmod);

/** The index of the header among a table's first rows, or -1. What stands above it is titles. */
export function findHeader(rows: Cell[][], chosen: Map<Field, string>): number {
  const named = rowWithMostNames(rows, chosen);
  if (named >= 0) return named;
  const firstData = rows.findIndex((row) => row.some(isAddress));
  // With no URL in sight, the first row is the best guess at the names to offer.
  if (firstData < 0) return rows.length > 1 && !chosen.has("loc") && !holdsValues(rows[0] ?? []) ? 0 : -1;
  const width = filled(rows[firstData] ?? []);
  const above = rows.slice(0, firstData);
  return above.findLastIndex((row) => !holdsValues(row) && filled(row) >= Math.min(width, 2));
}

function rowWithMostNames(rows: Cell[][], chosen: Map<Field, string>): number {
  const wanted = new Set([...chosen.values()].filter((name) => !/^(?:\d*|[A-Z])$/.test(name)).map(foldName));
  const roleOf = (cell: Cell): string | undefined => {
    if (typeof cell !== "string") return undefined;
    return wanted.has(foldName(cell)) ? "loc" : meaningOf(cell)?.role;
  };
  const withUrls: Cell[][] = [];
  let best = -1;
  let bestCount = 0;
  for (const [at, row] of rows.entries()) {
    if (row.some(isAddress) && withUrls.push(row) > MAX_TITLES_WITH_URL) break;
    if (holdsValues(row)) continue;
    const roles = row.map(roleOf);
    const count = roles.filter((role) => role !== undefined).length;
    const urlColumn = roles.indexOf("loc");
    const followsData = withUrls.some((above) => isAddress(above[urlColumn]) && filled(above) === filled(row));
    // Of two rows that name as much, the second is the header under a title, or a repeat of it among the data.
    const isBetter = count > bestCount || (count === bestCount && withUrls.length === 0);
    if (isBetter && !followsData && (urlColumn >= 0 || count > 1)) [best, bestCount] = [at, count];
  }
  return best;
}
