import { setClock } from "./build.js";

const DAY_MS = 86_400_000;

/** Makes a function that builds a day after its last call, and gives the paths whose lastmod that build moved or set. */
export function dateWatcher(site) {
  let time = Date.now() - 300 * DAY_MS;
  let dates = new Map();
  return async (build) => {
    time += DAY_MS;
    setClock(new Date(time - (time % 1000)).toISOString());
    await build();
    const before = dates;
    const entries = site.text().matchAll(/<loc>https?:\/\/[^/]+(.*?)<\/loc>(?:<lastmod>(.*?)<)?/g);
    dates = new Map(Array.from(entries, ([, path, date]) => [path, date]));
    return [...dates.keys()].filter((path) => dates.get(path) !== before.get(path)).sort();
  };
}
