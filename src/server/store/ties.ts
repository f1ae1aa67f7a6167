import { hashNumber } from "../../base/hash.js";
import type { Site } from "../../protocol/site.js";
import { type LanguageFolders, namedTranslations, UNPREFIXED } from "../../sitemap/index.js";
import { givenRows, queryGiven, type Session } from "./database.js";
import { type EntryRow, entriesAt, entriesWithIds, pathKey } from "./entry-table.js";
import { languageFolders, type Settings } from "./settings.js";

/** When every page names one home page, a few of them show the conflict as well as all would. */
const NAMING_SAMPLE = 50;
const MAX_TRANSLATIONS = 1000;

const languageTie = (code: string): number => hashNumber(`language ${code}`);
const movedTie = (path: string): number => hashNumber(`moved ${path}`);

export const OUTSIDE_FOLDERS = languageTie(UNPREFIXED);

/**
 * A change to one entry can change the hreflang links of its translations. Ties find those without a scan: an entry is
 * tied to the hash of its group, of its links, and of each path that it names. A collision only reads a row too many.
 */
export class Ties {
  readonly #session: Session;
  readonly #site: Site;
  readonly #folders: LanguageFolders | undefined;

  constructor(session: Session, site: Site, settings: Settings) {
    this.#session = session;
    this.#site = site;
    this.#folders = languageFolders(site, settings);
  }

  /** Replaces the ties of rows as they were with those of rows as they are. */
  async replace(before: EntryRow[], after: EntryRow[]): Promise<void> {
    const tiesOf = (row: EntryRow): number[][] => {
      const language = this.#folders ? [languageTie(this.#folders.place(row.entry.loc).code)] : [];
      const named = this.#namedPaths(row).map(hashNumber);
      return [...this.#sharedTies(row), ...named, ...this.#formerPaths(row).map(movedTie), ...language].map((tie) => [
        tie,
        row.id,
      ]);
    };
    const given = givenRows(this.#session, "tie bigint, entry integer");
    const remove = `delete from sitemapsmith_ties where (tie, entry) in (select tie, entry from ${given})`;
    await queryGiven(this.#session, remove, before.flatMap(tiesOf));
    const add = `insert into sitemapsmith_ties select tie, entry from ${given} where true on conflict do nothing`;
    await queryGiven(this.#session, add, after.flatMap(tiesOf));
  }

  /** The other stored rows whose links may depend on these, which are given both as they were and as they will be. */
  async relativesOf(rows: EntryRow[]): Promise<EntryRow[]> {
    const paths = new Set(rows.map(({ path }) => path));
    const ids = new Set(rows.map(({ id }) => id));
    const ties = new Set<number>();
    const relatives: EntryRow[] = [];
    const isNew = <T>(seen: Set<T>, value: T): boolean => seen.size < seen.add(value).size;
    for (let last = rows; last.length > 0; ) {
      const wanted = last.flatMap((row) => this.#namedPaths(row)).filter((path) => isNew(paths, path));
      const named = (await entriesAt(this.#session, wanted)).filter(({ id }) => isNew(ids, id));
      const shared = [...last.flatMap((row) => this.#sharedTies(row)), ...wanted.map(movedTie)].filter((tie) =>
        isNew(ties, tie),
      );
      const own = last
        .flatMap((row) => [row.path, ...this.#formerPaths(row)].map(hashNumber))
        .filter((tie) => isNew(ties, tie));
      const tied = [...(await this.#tiedIds(shared, MAX_TRANSLATIONS)), ...(await this.#tiedIds(own, NAMING_SAMPLE))];
      last = [
        ...named,
        ...(await entriesWithIds(
          this.#session,
          tied.filter((id) => isNew(ids, id)),
        )),
      ];
      for (const row of last) relatives.push(row);
    }
    return relatives;
  }

  async has(tie: number): Promise<boolean> {
    return (await this.#tiedIds([tie], 1)).length > 0;
  }

  /** The language of the URLs outside the language folders, by what is stored now. */
  async unprefixed(): Promise<string | undefined> {
    for (const code of this.#folders?.candidates() ?? []) if (!(await this.has(languageTie(code)))) return code;
    return undefined;
  }

  #namedPaths({ entry, path: own }: EntryRow): string[] {
    return namedTranslations(this.#site, entry)
      .map((url) => pathKey(this.#site, url))
      .filter((path) => path !== own);
  }

  #formerPaths({ entry: { givenAs } }: EntryRow): string[] {
    return givenAs === undefined ? [] : [pathKey(this.#site, givenAs)];
  }

  #sharedTies({ entry: { loc, group }, cluster }: EntryRow): number[] {
    const key = group === undefined ? this.#folders && `path ${this.#folders.place(loc).pageKey}` : `group ${group}`;
    const ties = key === undefined ? [] : [hashNumber(key)];
    return cluster === null ? ties : [...ties, cluster];
  }

  async #tiedIds(ties: number[], limit: number): Promise<number[]> {
    const sql = `select string_agg((
      select string_agg(cast(entry as text), ',')
      from (select entry from sitemapsmith_ties where tie = given.wanted order by entry limit ${limit}) as sample
    ), ',') as ids from ${givenRows(this.#session, "wanted bigint")}`;
    const [found] = await queryGiven<{ ids: string | null }>(
      this.#session,
      sql,
      ties.map((tie) => [tie]),
    );
    return found?.ids?.split(",").map(Number) ?? [];
  }
}
