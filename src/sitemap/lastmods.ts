import { Column } from "../base/column.js";
import { dateTime, formatTime } from "../protocol/date.js";

/** Added to each lastmod's time, so that every real date is above the 0 that stands for none. */
const TIME_OFFSET = 1e14;
const DAY_LENGTH = "2026-03-01".length;
const TIME_LENGTH = "2026-03-01T08:30:00".length;

/** A number that orders lastmods, and is 0 for none. It is stored in databases. */
export function dateRank(lastmod: string | undefined): number {
  return lastmod === undefined ? 0 : dateTime(lastmod) + TIME_OFFSET;
}

export interface PackedLastmods extends Record<"ranks" | "zoneIds" | "fractions", ArrayLike<number>> {
  zones: string[];
}

/** The lastmod of each of millions of entries, as numbers from which its very text can be had again. */
export class Lastmods {
  count = 0;
  readonly #ranks = new Column(Float64Array);
  /** By entry: its zone's place in `#zones`, and the digits of its fraction of a second behind a 1. */
  readonly #zoneIds = new Column(Uint32Array);
  readonly #fractions = new Column(Uint32Array);
  /** A date without a time has the empty one. */
  readonly #zones = ["Z", ""];

  /** Takes a valid date, and its time if that is known. */
  set(id: number, lastmod: string, time = dateTime(lastmod)): void {
    this.count++;
    this.#ranks.set(id, time + TIME_OFFSET);
    if (lastmod.length === DAY_LENGTH) this.#zoneIds.set(id, 1);
    if (lastmod.length <= TIME_LENGTH + 1) return;
    const zoneAt = lastmod.length - (lastmod.endsWith("Z") ? 1 : 6);
    if (zoneAt > TIME_LENGTH) this.#fractions.set(id, Number(`1${lastmod.slice(TIME_LENGTH + 1, zoneAt)}`));
    this.#setZone(id, lastmod.slice(zoneAt));
  }

  #setZone(id: number, zone: string): void {
    const known = this.#zones.indexOf(zone);
    if (known !== 0) this.#zoneIds.set(id, known < 0 ? this.#zones.push(zone) - 1 : known);
  }

  pack(count: number): PackedLastmods {
    const [ranks, zoneIds] = [this.#ranks.pack(count), this.#zoneIds.pack(count)];
    return { ranks, zoneIds, fractions: this.#fractions.pack(count), zones: this.#zones };
  }

  /** Gives these of another thread's dates to the entries from `first` on. */
  absorb(first: number, { ranks, zoneIds, fractions, zones }: PackedLastmods, indexes: readonly number[]): void {
    this.#ranks.absorb(first, ranks, indexes);
    this.#fractions.absorb(first, fractions, indexes);
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at] ?? 0;
      if (ranks[index]) this.count++;
      if (zoneIds[index]) this.#setZone(first + at, zones[zoneIds[index]] ?? "");
    }
  }

  rankOf(id: number): number {
    return this.#ranks.get(id);
  }

  /** The newest among these entries, as it was written. */
  newest(ids: Uint32Array): string | undefined {
    let [id, rank] = [0, 0];
    for (let at = 0; at < ids.length; at++) {
      const next = ids[at] ?? 0;
      if (this.rankOf(next) > rank) [id, rank] = [next, this.rankOf(next)];
    }
    if (rank === 0) return undefined;
    const zone = this.#zones[this.#zoneIds.get(id)] ?? "";
    const local = formatTime(rank - TIME_OFFSET - dateTime(`1970-01-01T00:00:00${zone || "Z"}`));
    if (zone === "") return local.slice(0, DAY_LENGTH);
    const fraction = this.#fractions.get(id);
    return local.slice(0, TIME_LENGTH) + (fraction === 0 ? "" : `.${String(fraction).slice(1)}`) + zone;
  }
}
