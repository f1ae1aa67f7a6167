import { SitemapError } from "../../base/error.js";
import { didYouMean, quote } from "../../base/wording.js";

export const FIELDS = ["loc", "lastmod", "changefreq", "priority", "images", "lang", "group"] as const;
export type Field = (typeof FIELDS)[number];

/** What a crawler's export says of each address. */
export type Check = "status" | "indexability" | "type";

// English, French, Italian, German and Spanish. Where a table has two names of one list, the earlier wins.
const NAMES: Record<Field | Check, string> = {
  loc: `loc, url, urls, page url, full url, url de la page, url della pagina, url pagina, permalink, address, adresse,
    indirizzo, direccion, link, links, lien, liens, collegamento, enlace, href, uri, location, page, pages, pagina,
    pagine, seite, top pages, landing page, path, chemin, percorso, pfad, ruta, slug`,
  lastmod: `lastmod, last modified, last modified date, last modification, last modification date, date modified,
    modified, modified at, modified on, modified date, modification date, post modified, updated at, updated,
    updated on, updated date, date updated, date upd, last updated, last update, last change, last changed,
    derniere modification, date de derniere modification, date de modification, date modification, modifie le, modifie,
    derniere mise a jour, date de mise a jour, mise a jour, mis a jour le, mis a jour, ultima modifica,
    data ultima modifica, data di modifica, data modifica, modificato il, modificato, ultimo aggiornamento,
    data di aggiornamento, data aggiornamento, aggiornato il, aggiornato, letzte anderung, zuletzt geandert,
    geandert am, geandert, anderungsdatum, aktualisiert, ultima modificacion, fecha de modificacion, actualizado,
    date, data, datum, fecha`,
  changefreq: `changefreq, change frequency, update frequency, frequency, frequence, frequence de modification,
    frequence de changement, frequence de mise a jour, frequenza, frequenza di modifica, frequenza di aggiornamento,
    anderungshaufigkeit, haufigkeit, frecuencia`,
  priority: "priority, priorite, priorita, prioritat, prioridad",
  images: `image, images, image url, image urls, image loc, image link, image src, img, photo, photos, url image,
    url de l image, immagine, immagini, url immagine, foto, bild, bilder, imagen, imagenes`,
  lang: "lang, language, hreflang, locale, language code, langue, lingua, sprache, idioma",
  group: "group, translation group, group id, groupe, gruppo, gruppe, grupo",
  status: `status code, http status code, http status, http code, code http, code de statut, code d etat,
    codice di stato, codigo de respuesta`,
  indexability: "indexability, indexabilite, indicizzabilita, indexierbarkeit, indexabilidad",
  type: "content type, resp headers content type, type de contenu, tipo di contenuto, inhaltstyp, tipo de contenido",
};

export interface Meaning {
  role: Field | Check;
  /** Lower is better. */
  rank: number;
}

/** A name without what people vary: case, accents, spaces, punctuation and a remark in brackets. */
export function foldName(name: string): string {
  return name
    .slice(0, 200)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=\S\s*)\(.*\)|[^\p{L}\d]/gu, "");
}

const MEANINGS = new Map<string, Meaning>(
  Object.entries(NAMES).flatMap(([role, names]) =>
    names.split(",").map((name, rank) => [name.replace(/\s/g, ""), { role: role as Field | Check, rank }]),
  ),
);

/** What a column or a JSON key of this name holds. Image columns may be numbered. */
export function meaningOf(name: string): Meaning | undefined {
  if (name.includes("/")) return undefined;
  const folded = foldName(name);
  const numbered = MEANINGS.get(folded.replace(/\d+$/, ""));
  return numbered?.role === "images" ? numbered : MEANINGS.get(folded);
}

/** "Data" is a date in Italian, and anything at all in English. */
export function isVagueName(name: string): boolean {
  return foldName(name) === "data";
}

/** The user's `column` option by field. An empty name turns the field off. */
export function chosenColumns(column: Readonly<Record<string, string>> = {}): Map<Field, string> {
  return new Map(
    Object.entries(column).map(([key, name]) => {
      const field = FIELDS.find((candidate) => candidate === meaningOf(key)?.role);
      if (field) return [field, String(name)];
      throw new SitemapError("usage", `--column names the field ${quote(key)}, which does not exist.`, {
        hint: didYouMean(key, FIELDS) ?? `Write FIELD=COLUMN, where FIELD is one of ${FIELDS.join(", ")}.`,
      });
    }),
  );
}
