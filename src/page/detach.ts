// V8 makes a slice point into its source, so one kept title or link would keep its whole page in memory.

export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** For plain data. It is quicker than `structuredClone`. */
export function detachedCopy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}
