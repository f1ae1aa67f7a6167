// Control characters could drive a terminal, and direction overrides could disguise a value.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One UTF-16 unit as JSON and patterns escape it. */
export const escapeUnit = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from the input, made safe to show on one line. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escapeUnit);
}

/** A value from the input as it appears in a message: quoted, printable and short. */
export function quote(value: unknown, maxLength = 100): string {
  const text = asText(value);
  return `"${printable(text.length > maxLength ? `${text.slice(0, maxLength)}…` : text)}"`;
}

export function asText(value: unknown): string {
  if (
    typeof value !== "object" ||
    value === null ||
    value instanceof Date ||
    value instanceof RegExp ||
    value instanceof Promise
  )
    return String(value);
  try {
    return JSON.stringify(value, (_, part: unknown) => (part instanceof RegExp ? String(part) : part));
  } catch {
    return "an object";
  }
}

/** `1,234` in every locale. `Intl` would add 20 ms to each start. */
export function formatNumber(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `1 URL`, `1,234 URLs`. */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

/** The candidate that `word` is most likely a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const fold = (text: string): string => text.slice(0, 60).toLowerCase().replace(/[-_]/g, "");
  let best: string | undefined;
  let bestDistance = word.length > 4 ? 3 : 2;
  for (const candidate of candidates) {
    const distance = editDistance(fold(word), fold(candidate));
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const match = closest(word, candidates);
  return match === undefined ? undefined : `Did you mean "${match}"?`;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const width = b.length + 1;
  const table = new Uint8Array((a.length + 1) * width);
  const at = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = 0; i <= a.length; i++) {
    for (let j = 0; j <= b.length; j++) {
      let cost = i + j;
      if (i > 0 && j > 0)
        cost = Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) cost = Math.min(cost, at(i - 2, j - 2) + 1);
      table[i * width + j] = cost;
    }
  }
  return at(a.length, b.length);
}

/** A share in words that never round something to nothing, or almost all to all. */
export function describeShare(part: number, whole: number): string {
  const percent = Math.round((100 * part) / Math.max(whole, 1));
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}
