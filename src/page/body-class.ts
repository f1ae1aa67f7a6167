import type { PageKind } from "../options/page-kinds.js";

/** The classes that WordPress gives `<body>` in every theme and language. Ghost has `paged` too. */
const MARKS: [PageKind, RegExp][] = [
  ["pagination", / paged(?:-\d+)? /],
  ["date-archives", / archive (?:\S+ )?date /],
  ["attachments", / single-attachment /],
];
const POST_OR_PAGE = / (?:postid|page-id)-\d+ /;

/** The kinds that a page says it is of: none for a post. Undefined if it does not say. */
export function declaredKinds(bodyClass: string | undefined): PageKind[] | undefined {
  if (bodyClass === undefined) return undefined;
  const classes = ` ${bodyClass} `;
  const kinds = MARKS.filter(([, mark]) => mark.test(classes)).map(([kind]) => kind);
  return kinds.length > 0 || POST_OR_PAGE.test(classes) ? kinds : undefined;
}
