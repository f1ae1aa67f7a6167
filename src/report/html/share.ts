/** A share in words that never round something to nothing, or almost all to all. */
export function describeShare(part: number, whole: number): string {
  const percent = Math.round((100 * part) / Math.max(whole, 1));
  if (percent === 0 && part > 0) return "<1%";
  return percent === 100 && part < whole ? ">99%" : `${percent}%`;
}

/** The `style` of a bar that fills this share of its track. The least share still shows. */
export function barStyle(part: number, whole: number): string {
  return part === 0 ? "--fill:0px" : `--fill:max(3px,${Math.min(100, (100 * part) / whole).toFixed(1)}%)`;
}
