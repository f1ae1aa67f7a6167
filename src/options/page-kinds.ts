import * as v from "valibot";
import { kind, words } from "./kinds.js";
import type { Kind } from "./schema.js";

/** Pages that a CMS makes around the content, and that its own sitemap seldom lists. */
export const PAGE_KINDS = ["pagination", "date-archives", "attachments"] as const;

export type PageKind = (typeof PAGE_KINDS)[number];

export const pageKinds: Kind<readonly PageKind[]> = kind(
  `one or more of ${PAGE_KINDS.join(", ")}`,
  v.pipe(
    words.schema,
    v.transform((given) => [...given]),
    v.array(v.picklist(PAGE_KINDS)),
  ),
  { fromText: words.fromText },
);
