import { countOf } from "../base/wording.js";
import type { Visit } from "../page/visit.js";
import type { SurveyOptions } from "./survey.js";

/** On fewer pages than this, sharing an image says little. */
const MIN_PAGES = 20;

/** Where no markup tells content from layout, an image that most pages share is a logo or a navigation icon. */
export function dropLayoutImages(visits: readonly Visit[], { log }: SurveyOptions): void {
  const pages = visits.flatMap(({ page, verdict }) => (page?.unstructured && verdict.loc !== undefined ? [page] : []));
  if (pages.length < MIN_PAGES) return;
  const counts = new Map<string, number>();
  for (const { images = [] } of pages) for (const { loc } of images) counts.set(loc, (counts.get(loc) ?? 0) + 1);
  const shared = new Set([...counts].filter(([, count]) => count * 2 > pages.length).map(([loc]) => loc));
  if (shared.size === 0) return;
  for (const page of pages) page.images = page.images?.filter(({ loc }) => !shared.has(loc));
  log.note(
    `Left out ${countOf(shared.size, "image")} that most pages share, such as ${[...shared][0]}. To choose, name the content with --content.`,
  );
}
