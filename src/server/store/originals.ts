import type { Site } from "../../protocol/site.js";
import type { MovedEntry } from "../../sitemap/index.js";
import type { Batch } from "./batch.js";
import { givenRows, putRows, queryGiven, type Session, type SqlValue } from "./database.js";
import { lastId, markRemoved, pathKey, type Revision, rowsBy, type StoredEntry } from "./entry-table.js";

// A store with a transform also keeps each entry as it was given. So another transform can start afresh, and a write
// finds an entry by the URL under which it came.

interface Original extends StoredEntry {
  path: string;
  id: number;
  /** Null if the transform dropped it. */
  listed_as: string | null;
  result: string | null;
}

const TABLE = "sitemapsmith_originals";
const COLUMNS = "path text, id integer, listed_as text, entry text, page text, result text";

/** For a store that gets its first transform. */
export async function keepOriginals(session: Session): Promise<void> {
  await session.query(`insert into ${TABLE} select path, id, path, entry, page, entry from sitemapsmith_entries`);
}

/** Applies revisions to the entries as given, and gives the revisions of the listed entries that follow from that. */
export async function reviseOriginals(
  session: Session,
  site: Site,
  batch: Batch,
  revisions: Map<string, Revision>,
): Promise<Map<string, Revision>> {
  const find = (column: string, paths: Iterable<string>): Promise<Original[]> =>
    rowsBy(session, TABLE, "*", `${column} text`, [...paths]);
  const known = [...(await find("listed_as", revisions.keys())), ...(await find("path", revisions.keys()))];
  const byPath = new Map(known.map((row) => [row.path, row]));
  const byListed = new Map(known.map((row) => [row.listed_as, row]));
  const affected = new Set<string>();
  const [kept, gone]: [SqlValue[][], string[]] = [[], []];
  let last = await lastId(session, TABLE);
  for (const [path, revise] of revisions) {
    // A removal may name the URL that the sitemap shows.
    const before = byPath.get(path) ?? (revise(undefined) ? undefined : byListed.get(path));
    const given = revise(before);
    const result: MovedEntry | undefined = given && (await batch.transform(structuredClone(given.entry)));
    if (result && result.loc !== given?.entry.loc) result.givenAs = given?.entry.loc;
    const listedAs = result ? pathKey(site, result.loc) : null;
    affected.add(listedAs ?? before?.listed_as ?? path).add(before?.listed_as ?? listedAs ?? path);
    const texts = [given?.entry, given?.page, result].map((part) => (part ? JSON.stringify(part) : null));
    if (given) kept.push([before?.path ?? path, before?.id ?? ++last, listedAs, ...texts]);
    else if (before) gone.push(before.path);
  }
  batch.check();
  await putRows(session, TABLE, COLUMNS, kept);
  await queryGiven(
    session,
    `delete from ${TABLE} where path in (select path from ${givenRows(session, "path text")})`,
    gone.map((path) => [path]),
  );
  await markRemoved(session, gone);
  // Of two entries that became one URL, the first is listed, as in a build.
  const holders = new Map(
    (await find("listed_as", affected)).sort((a, b) => b.id - a.id).map((row) => [row.listed_as, row]),
  );
  return new Map(
    [...affected].map((path) => {
      const holder = holders.get(path);
      return [path, () => holder && { entry: JSON.parse(holder.result ?? ""), page: holder.page }];
    }),
  );
}
