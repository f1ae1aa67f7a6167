import { build } from "sitemapsmith";
import { folder } from "../support/folder.js";

export const H = "https://e.test";

export const canonical = (href) => `<link rel="canonical" href="${href}">`;
export const robots = (content, name = "robots") => `<meta name="${name}" content="${content}">`;
export const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

const below = (url) => url.replace(H, "");

/** Builds one source. `listed` holds paths, `reasons` maps the paths left out to why, and `entries` is by path. */
export async function buildSource(source, options = {}) {
  const entries = {};
  const transform = (entry) => {
    entries[below(entry.loc)] = entry;
    return entry;
  };
  const settings = { site: H, sources: [source], out: folder(), state: false, explain: true, transform };
  const result = await build({ ...settings, ...options });
  return {
    ...result,
    entries,
    listed: Object.keys(entries).sort(),
    reasons: Object.fromEntries(result.leftOut.map(({ url, reason }) => [below(url), reason])),
    rules: result.findings.map((finding) => finding.rule),
  };
}

export const buildFiles = (files, options) => buildSource(folder(files), options);
