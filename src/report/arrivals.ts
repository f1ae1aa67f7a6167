import { formatNumber } from "../base/wording.js";
import type { CheckedFile } from "../check/result.js";
import type { Arrival } from "../read/arrival.js";

/** `302 → 200, application/xml, 41 ms, from https://example.com/real.xml`. */
export function describeArrival({ status, url, redirects, contentType, ms }: Arrival): string {
  const statuses = [...redirects.map((hop) => hop.status), status].join(" → ");
  const type = contentType?.replace(/;.*/s, "") ?? "no Content-Type";
  return [statuses, type, `${formatNumber(ms)} ms`, ...(redirects.length > 0 ? [`from ${url}`] : [])].join(", ");
}

/** A line for each file that was fetched. */
export function arrivalLines(files: readonly CheckedFile[]): string[] {
  return files.flatMap(({ file, fetch, fetchAsGooglebot }) => {
    const again = fetchAsGooglebot ? `; as Googlebot: ${describeArrival(fetchAsGooglebot)}` : "";
    return fetch ? [`${file}: ${describeArrival(fetch)}${again}`] : [];
  });
}
