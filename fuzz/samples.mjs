// Ordinary input for each parser, with as much of its syntax as fits. Mutations start from these.
export const SITE = "https://e.test";

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

export const SITEMAPS = [
  `${DECLARATION}<urlset ${XMLNS} xmlns:xhtml="http://www.w3.org/1999/xhtml"
 xmlns:image="http://www.google.com/schemas/sitemap-image/1.1">
<url><loc>${SITE}/a?b=1&amp;c=%C3%A9</loc><lastmod>2024-03-01T08:30:00+01:00</lastmod><priority>0.5</priority>
<xhtml:link rel="alternate" hreflang="it" href="${SITE}/it/"/></url>
<url><loc><![CDATA[${SITE}/it/]]></loc><changefreq>daily</changefreq><lastmod>2024-03-01</lastmod>
<image:image><image:loc>${SITE}/i.png</image:loc><image:title>Caffè</image:title></image:image></url>
</urlset>`,
  `${DECLARATION}<urlset ${XMLNS} xmlns:v="http://www.google.com/schemas/sitemap-video/1.1"
 xmlns:n="http://www.google.com/schemas/sitemap-news/0.9"><url><loc>${SITE}/v</loc>
<v:video><v:thumbnail_loc>${SITE}/t.jpg</v:thumbnail_loc><v:title>T</v:title><v:description>D</v:description>
<v:player_loc autoplay="1">${SITE}/p</v:player_loc><v:rating>4,5</v:rating><v:tag>x</v:tag>
<v:restriction relationship="allow">GB us</v:restriction></v:video>
<n:news><n:publication><n:name>N</n:name><n:language>en-GB</n:language></n:publication>
<n:publication_date>1 March 2024</n:publication_date><n:title>T</n:title></n:news></url></urlset>`,
  ` <?xml version=“1.0” encoding='ISO-8859-1'?><!DOCTYPE urlset [<!ENTITY e "x">]><?style a?><!-- note -->
<urlset xmlns=http://www.google.com/schemas/sitemap/0.84>< url><loc>${SITE}/a b&c&eacute;&#38;</loc></url>
<url><loc>${SITE}/d;jsessionid=1#e</LOC><priority>0,5</priority><url>${SITE}/f</url></urlset>`,
  `${DECLARATION}<sitemapindex ${XMLNS}><sitemap><loc>${SITE}/input</loc><lastmod>2024</lastmod></sitemap></sitemapindex>`,
  `<rss xmlns:media="http://search.yahoo.com/mrss/"><channel><item><link>${SITE}/a</link>
<pubDate>Fri, 01 Mar 2024 08:30:00 GMT</pubDate><media:content url="${SITE}/v.mp4" medium="video">
<media:title>T</media:title></media:content></item></channel></rss>`,
  `<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel><item><link>${SITE}/a</link><wp:status>publish</wp:status>
<wp:post_type>page</wp:post_type><wp:postmeta><wp:meta_key>k</wp:meta_key></wp:postmeta></item></channel></rss>`,
  `<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="alternate" href="${SITE}/a"/>
<updated>2024-03-01T08:30:00Z</updated></entry></feed>`,
  `${SITE}/a\r\n# note\n${SITE}/ü b\n${SITE}/a\n`,
];

/** The first line is the path to judge. */
export const ROBOTS = [
  `/a/b.php?c=%7Eü\nUser-agent: *\nDisallow: /a/*.php$ # note\nAllow: /a/*?c=~\nCrawl-delay: 1.5\r
Sitemap: ${SITE}/sitemap.xml\nuser-agent: Googlebot/2.1\nuser-agent: other\ndisalow: /*b*ü\nAllow:\n`,
];

export const DATES = [
  "2024-03-01T08:30:00.123+01:00",
  "Fri, 01 Mar 2024 08:30:00 GMT",
  "Fri Mar 01 2024 08:30:00 GMT+0100 (Central European Time)",
  "March 1st, 2024 at 8:30 pm",
  "25/12/2024 08:30",
  "2024.3.1",
  "20240301T083000Z",
  "1709281800",
];

export const HEADERS = [
  `<${SITE}/a,b>; rel="canonical other", </it/>; rel=alternate; hreflang="it"; title="a \\" b"`,
  "googlebot: noindex, max-image-preview: none, unavailable_after: Friday, 01-Mar-24 08:30:00 GMT",
  "0; url='/next'",
];

export const PAGES = [
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>A &amp; é</title><base href="/b/">
<link rel="canonical" href="/page"><link rel=alternate hreflang=it href='../it/'>
<meta name="robots" content="max-snippet:5"><meta property="article:modified_time" content="2024-03-01">
<script type="application/ld+json">{"@graph":[{"@type":["NewsArticle"],"headline":"H","datePublished":"2024-03-01"},
{"@type":"VideoObject","name":"V","thumbnailUrl":["t.jpg"],"contentUrl":"v.mp4","duration":"PT1M3S"}]}</script>
<style>a{}</style></head><body><nav><a href="x?utm_source=1#y" rel="nofollow">x</a></nav><!-- note -->
<main class="a b"><h1>H</h1><p>Text <time datetime="2024-03-01">then</time><picture><source srcset="a.webp 1x, b.webp 2x">
<img src="i.3f2a9c1d.png" srcset="i.png 100w" width=90></picture><video poster="p.jpg"><source src="v.mp4"></video>
<iframe src="https://www.youtube.com/embed/abcdefghijk"></iframe><svg><a href="s"/></svg><template><a href=t></template>
<noscript><img src=n.png></noscript><textarea><a></textarea><table><td><![CDATA[x]]></table></main></body></html>`,
  '<meta http-equiv="refresh" content="0; url=/next"><title>404 Not Found</title><div id="root"></div><script src=a.js></script>',
];

export const LOGS = [
  `192.0.2.1 - ann [01/Mar/2024:08:30:00 +0100] "GET /a\\xC3\\xA9?b=1&utm_source=c HTTP/1.1" 200 512 "-" "Agent \\"1\\""
e.test:443 2001:db8::1 - - [01/Mar/2024:08:30:01 +0100] "GET ${SITE}/b;jsessionid=1/c.html HTTP/2.0" 304 -\n# note\n`,
  `{"time_iso8601":"2024-03-01T08:30:00+01:00","host":"e.test","request":"GET /a HTTP/1.1","status":"200","ua":"A"}
{"ts":1709278200.5,"request":{"method":"GET","host":"e.test","uri":"/b","headers":{"User-Agent":["A"]}},"status":200}
#Fields: date time cs-method cs-uri-stem cs-uri-query sc-status\n2024-03-01\t08:30:00\tGET\t/c%25C3%25A9\t-\t200\n`,
];

export const URLS = [
  `${SITE}/a/b.html?c=1&utm_source=d#e`,
  "HTTP://user:secret@Bücher.test:80/ü b/../%7e%zz/index.html;jsessionid=1?token=x&y[]='",
  "https://[2001:db8::1]:8443/./a//",
  "//e.test/a",
  "e.test/a/index.html",
  "/a b",
];

export const TABLES = [
  `sep=;\r\nOur pages\r\nAdresse;Modifié le;Priorité;Image 1;Status\r\n${SITE}/é;31.12.2024;0,8;"/a.png|/b.png";200\r\n"/b;""c""";45657;;;404\r\n`,
  `url,title,lastmod,lang,group\n/a,"Two\nlines",01/02/2024,en,1\n# note\n/it/a, "A" b,25/12/2024,it,1\nTotal,2\n/cut`,
  `/a\t2024-03-01\tdaily\t0.5\n| ${SITE}/b | NULL |\n"/c,2024-03-01";;\n`,
];

export const TEXT_LISTS = [
  `\ufeffURL\n---\n"${SITE}/a b"\r\nBlog\n\u200b/é\n\`\`\`\n# note\ne.test/c,d\n`,
  "/\0a\0\n\0/\0b\0\n\0",
];

export const JSON_LISTS = [
  `// note\n["/a", {"url":"${SITE}/b","updated_at":{"$date":"2024-03-01"},"priority":NaN,"img":[{"url":"/i.png"}],
"alternates":{"languages":{"it":"/it"}},"video":{"title":"T \\"1\\"","thumbnail_loc":"/t.jpg"}}, null,]`,
  '{"total":1,"data":{"items":[{"slug":"a","link":"/a","date":"01/02/2024","image":"/a.png@@/b.png"}]}}',
  '{"url":"/a","status":200}\n{"page":"/b","status":404,"news":{"title":"T"}}\n"/c"\n',
];

/** The XML of a workbook's one sheet. */
export const SHEETS = [
  `<worksheet><dimension ref="A1:C9"/><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>url</t></is></c><c r="B1" s="0"/>
<c r="C1" t="str"><v>lastmod</v></c></row><row r="3"><c r="A3" t="str"><f>HYPERLINK("${SITE}/a","A")</f><v>A</v></c>
<c r="C3"><v>45657</v></c></row><row><c t="str"><v>/b</v></c><c t="e"><v>#REF!</v></c><c t="d"><v>2024-03-01</v></c></row>
<row r="9"><c r="XFD9"><f>NOW()</f><v/></c></row></sheetData><hyperlinks><hyperlink ref="A4" r:id="a"/></hyperlinks></worksheet>`,
];
