// Search Console translates an export's file names, headers and reasons. Most of it is told by its shape, and these
// are the few words that the shape cannot replace.

export const CLICKS = /cli[cq]|kli[ck]|клик|クリック|클릭|点击|點擊|tıklama/i;

export const IMPRESSIONS = /impres|wyświetl|vertoning|zobrazení|показ|表示回数|노출|展示|曝光|gösterim/i;

/** The row of the metadata that only the Page indexing report has. */
export const SITEMAP =
  /site ?(?:map|haritası)|mapa (?:witryny|del sitio)|peta situs|webbplatskarta|サイトマップ|사이트맵|站点地图/i;

const INDEX = /[iï]nd(?:ex|eks|ic)|dizin|[иі]ндекс|インデックス|색인|索引|فهرس|אינדקס/i;
const ROBOTS_OR_CONTENT =
  /robots\.txt|conte(?:nt|nu|nid|údo)|inh(?:alt|oud|old)|innehåll|konten|treści|obsah|içerik|контент|содерж|コンテンツ|콘텐츠|[内內]容|محتوى|תוכן/i;

/** Two of the reasons are about pages in the index: "Indexed, though blocked by robots.txt" and "Page indexed without content". */
export function meansIndexed(reason: string): boolean {
  return INDEX.test(reason) && ROBOTS_OR_CONTENT.test(reason);
}

/** The title of the column that only the export of a validation has. */
export const STATE = /^(?:stat(?:us|ut|o)|estado|état|статус|ステータス)$/i;

/** In the export of a validation, the states in which a page still has the issue. */
export const UNRESOLVED = /^(?:pend|fail|ausstehend|fehlgeschlagen|en attente|échec|error|falha|保留|失敗)/i;
