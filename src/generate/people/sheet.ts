export const SHEET_MARK = "/* Written by sitemapsmith, and replaced at each build. */";

/**
 * Shows a sitemap or an index as a table. With no `@namespace`, a name matches in every namespace. Each row is a grid of
 * its own, since a real table measures all of its 50,000 rows against each other.
 */
export const SHEET = `${SHEET_MARK}
:root {
  --text: #1c2128; --faint: #57606a; --line: #d5dbe1; --paper: #fff; --stripe: #f6f8fa;
  display: block; box-sizing: border-box; max-width: 76em; margin: 0 auto; padding: 1.5em 1em 3em;
  background: var(--paper); color: var(--text); color-scheme: light dark;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; text-size-adjust: none;
}
:root::before { display: block; margin: 0 0.4em 0.5em; font-size: 1.6em; font-weight: 600; }
urlset::before { content: "XML sitemap"; }
sitemapindex::before { content: "XML sitemap index"; }

url, sitemap {
  display: grid; grid-template-columns: minmax(0, 1fr) 25ch; column-gap: 1.5em;
  padding: 0.4em 0.65em; border-bottom: 1px solid var(--line); break-inside: avoid;
}
:root > :nth-child(even) { background: var(--stripe); }
:root > :first-child::before, :root > :first-child::after {
  grid-row: 1; margin: 0 -0.65em 0.4em; padding: 0 0.65em 0.4em; border-bottom: 2px solid var(--faint); font-weight: 600;
}
:root > :first-child::before { content: "URL"; grid-column: 1; margin-right: -1.5em; }
:root > sitemap:first-child::before { content: "Sitemap"; }
:root > :first-child::after { content: "Last modified"; grid-column: 2; }

:root > * > * { display: block; grid-column: 1; }
:root > * > loc { user-select: all; }
:root > * > lastmod { grid-column: 2; font-variant-numeric: tabular-nums; }
url > :not(loc, lastmod) { margin-left: 1em; color: var(--faint); font-size: 0.9em; }
url > *::before { font-weight: 600; }
changefreq::before { content: "Changes "; }
priority::before { content: "Priority "; }
image::before { content: "Image "; }
url > video::before { content: "Video "; }
news::before { content: "News "; }
link::before { content: attr(hreflang) attr(media) " "; display: inline-block; min-width: 3em; white-space: pre-wrap; }
link::after { content: attr(href); }
url > video > *, news > * { display: none; }
url > video > title, news > title { display: inline; }
content_loc, player_loc, news > publication_date { display: inline !important; }
content_loc::after, player_loc::after, news > publication_date::after, url > video > title::after { content: " "; }

@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --faint: #a2acb7; --line: #30363d; --paper: #0d1117; --stripe: #161b22; }
}
@media screen and (max-width: 40em), screen and (max-device-width: 40em) {
  url, sitemap { display: block; }
  :root > :first-child::before, :root > sitemap:first-child::before, :root > :first-child::after { content: none; }
  :root > * > lastmod { margin-left: 1em; color: var(--faint); font-size: 0.9em; }
  lastmod::before { content: "Last modified "; font-weight: 600; }
}
/* XML cannot ask for a viewport, so a phone lays it out 980 pixels wide and then shrinks it. */
@media screen and (max-device-width: 40em) and (min-width: 50em) {
  :root { font-size: 4vw; }
}
@media print {
  :root { padding: 0; font-size: 9pt; }
}
`;
