import type { Site } from "../protocol/site.js";
import { originOf } from "../protocol/url.js";

function rebase(url: string, from: string, to: string): string {
  if (url.startsWith(from)) return to + url.slice(from.length);
  const [fromOrigin, toOrigin] = [originOf(from), originOf(to)];
  return fromOrigin !== toOrigin && originOf(url) === fromOrigin ? toOrigin + url.slice(fromOrigin.length) : url;
}

/** A spelt URL on a preview server as it will be in production. `preview` is the address that stands for `site.base`. */
export function toPublic(url: string, site: Site, preview: string | undefined): string {
  return preview === undefined ? url : rebase(url, preview, site.base);
}

/** Where the preview server has a public URL. */
export function toPreview(url: string, site: Site, preview: string | undefined): string {
  return preview === undefined ? url : rebase(url, site.base, preview);
}
