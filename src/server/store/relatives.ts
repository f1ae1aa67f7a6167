import type { Finding } from "../../base/finding.js";
import { hashNumber } from "../../base/hash.js";
import { BuildLog } from "../../generate/build-log.js";
import type { Site } from "../../protocol/site.js";
import { Translations } from "../../sitemap/translations/translations.js";
import { givenRows, queryGiven, type Session } from "./database.js";
import { type EntryRow, entriesAt, entriesWithIds, pathKey } from "./entry-table.js";

// A change to one entry can change the hreflang links of its translations. Ties find those without a scan: an entry
// is tied to the hash of its group, of its links, and of each path that it names. A collision only reads a row too many.

/** When every page names one home page, a few of them show the conflict as well as all would. */
const NAMING_SAMPLE = 50;
const MAX_TRANSLATIONS = 1000;

function namedUrls(site: Site, { entry }: EntryRow): string[] {
  const links = entry.alternates?.filter(({ hreflang, href }) => hreflang !== undefined && site.contains(href));
  return links?.map(({ href }) => href) ?? [];
}

function namedPaths(site: Site, row: EntryRow): string[] {
  return namedUrls(site, row)
    .map((url) => pathKey(site, url))
    .filter((path) => path !== row.path);
}

function sharedTies({ entry: { group }, cluster }: EntryRow): number[] {
  const ties = group === undefined ? [] : [hashNumber(`group ${group}`)];
  return cluster === null ? ties : [...ties, cluster];
}

/** Replaces the ties of rows as they were with those of rows as they are. */
export async function replaceTies(session: Session, site: Site, before: EntryRow[], after: EntryRow[]): Promise<void> {
  const tiesOf = (row: EntryRow): number[][] =>
    [...sharedTies(row), ...namedPaths(site, row).map(hashNumber)].map((tie) => [tie, row.id]);
  const given = givenRows(session, "tie bigint, entry integer");
  const remove = `delete from sitemapsmith_ties where (tie, entry) in (select tie, entry from ${given})`;
  await queryGiven(session, remove, before.flatMap(tiesOf));
  const add = `insert into sitemapsmith_ties select tie, entry from ${given} where true on conflict do nothing`;
  await queryGiven(session, add, after.flatMap(tiesOf));
}

/** The other stored rows whose links may depend on these, which are given both as they were and as they will be. */
export async function relativesOf(session: Session, site: Site, rows: EntryRow[]): Promise<EntryRow[]> {
  const paths = new Set(rows.map(({ path }) => path));
  const ids = new Set(rows.map(({ id }) => id));
  const ties = new Set<number>();
  const relatives: EntryRow[] = [];
  const isNew = <T>(seen: Set<T>, value: T): boolean => seen.size < seen.add(value).size;
  for (let last = rows; last.length > 0; ) {
    const wanted = last.flatMap((row) => namedPaths(site, row)).filter((path) => isNew(paths, path));
    const named = (await entriesAt(session, wanted)).filter(({ id }) => isNew(ids, id));
    const shared = last.flatMap(sharedTies).filter((tie) => isNew(ties, tie));
    const own = last.map(({ path }) => hashNumber(path)).filter((tie) => isNew(ties, tie));
    const tied = [
      ...(await tiedIds(session, shared, MAX_TRANSLATIONS)),
      ...(await tiedIds(session, own, NAMING_SAMPLE)),
    ];
    const unread = tied.filter((id) => isNew(ids, id));
    last = [...named, ...(await entriesWithIds(session, unread))];
    for (const row of last) relatives.push(row);
  }
  return relatives;
}

async function tiedIds(session: Session, ties: number[], limit: number): Promise<number[]> {
  const sql = `select string_agg((
      select string_agg(cast(entry as text), ',')
      from (select entry from sitemapsmith_ties where tie = given.wanted order by entry limit ${limit}) as sample
    ), ',') as ids from ${givenRows(session, "wanted bigint")}`;
  const wanted = ties.map((tie) => [tie]);
  const [found] = await queryGiven<{ ids: string | null }>(session, sql, wanted);
  return found?.ids?.split(",").map(Number) ?? [];
}

/** Pairs rows as a build does, but links only to those URLs of the site that are stored. Gives each row's links as XML. */
export function pair(
  site: Site,
  rows: EntryRow[],
  xDefault: string | undefined,
): { links: string[]; findings: Finding[] } {
  const log = new BuildLog({});
  const translations = new Translations(site, { xDefault }, log);
  const indexes = new Map(rows.map(({ path }, index) => [path, index]));
  for (const row of rows) {
    translations.add(row.entry, undefined);
    for (const url of namedUrls(site, row)) translations.leaveOut(url);
  }
  translations.complete((url) => (site.contains(url) ? (indexes.get(pathKey(site, url)) ?? -1) : -1));
  const hint = "The link appears once the translation is stored too.";
  return {
    links: rows.map((_, index) => translations.xmlOf(index)),
    findings: log.findings.findings.map((found) => (found.rule === "hreflang-return" ? { ...found, hint } : found)),
  };
}
