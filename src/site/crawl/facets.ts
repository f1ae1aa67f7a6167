import { Column } from "../../base/column.js";
import { UrlTable } from "../../base/url-table.js";
import { parameterName } from "../../protocol/parameters.js";

/** Parameters that page or translate a list without making another list of it. */
const PAGING = /^(?:p|pg|page|paged|pagenum|page_?number|start|limitstart|offset|lang|language|locale|hl)$/i;
const VALUE_SEPARATOR = /,|%2C|%7C/i;
const FREE_COMBINATIONS = 100;
const COMBINATIONS_PER_VALUE = 3;

/**
 * Tells filters from ids. Each address with a new id brings a value not seen at its path before, while filters make
 * ever more addresses out of the same few values. So a path may combine values only in proportion to their number.
 */
export class Facets {
  readonly #paths = new UrlTable();
  readonly #values = new UrlTable();
  readonly #lists = new UrlTable();
  /** By path: the combinations that it has earned, less those that it has used. */
  readonly #balance = new Column(Int32Array);

  /** Whether a link may be followed. If so, it is counted. */
  admits(url: string, from: string): boolean {
    const mark = url.indexOf("?");
    if (mark < 0) return true;
    const path = url.slice(0, mark + 1);
    const parameters = url
      .slice(mark + 1)
      .split("&")
      .filter((parameter) => !PAGING.test(parameterName(parameter)));
    const list = path + parameters.join("&");
    if (this.#lists.find(list) >= 0) return true;

    const known = this.#values.size;
    for (const parameter of parameters) {
      const name = parameterName(parameter);
      const values = parameter.slice(name.length + 1).split(VALUE_SEPARATOR);
      for (const value of values) this.#values.add(`${path}${name.replace(/%5B\d*%5D$/i, "")}=${value}`);
    }
    const id = this.#paths.add(path);
    const fresh = this.#values.size - known;
    // Only a page's links to variants of itself can multiply.
    const cost = fresh === 0 && from.startsWith(path) ? 1 : 0;
    const balance = this.#balance.get(id) + fresh * COMBINATIONS_PER_VALUE - cost;
    if (balance < -FREE_COMBINATIONS) return false;
    this.#balance.set(id, balance);
    this.#lists.add(list);
    return true;
  }
}
