import { closest, quote } from "../../base/wording.js";
import { replacing, type TextEdit } from "../../read/fault.js";
import { FIELDS, type Misplaced, type Named, type Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import { isField } from "../../read/xml/sitemap-row.js";
import type { RuleContext } from "../context.js";

type Use = "once" | "many" | "deprecated";

function shape(uses: Partial<Record<Use, string>>, vocabulary = ""): ReadonlyMap<string, Use> {
  const pairs = Object.entries(uses).flatMap(([use, names]) =>
    names.split(" ").map((name): [string, Use] => [vocabulary + name, use as Use]),
  );
  return new Map(pairs);
}

/** The children of each element that has any, by vocabulary and name. */
const SHAPES = new Map(
  Object.entries({
    url: shape({
      once: "loc lastmod changefreq priority news:news",
      many: "image:image video:video xhtml:link xhtml:meta",
      deprecated: "mobile:mobile",
    }),
    sitemap: shape({ once: "loc lastmod" }),
    "image:image": shape({ once: "loc", deprecated: "caption geo_location title license" }, "image:"),
    "video:video": shape(
      {
        once:
          "thumbnail_loc title description content_loc player_loc duration expiration_date rating view_count " +
          "publication_date family_friendly restriction requires_subscription uploader platform live",
        many: "tag content_segment_loc id",
        deprecated: "category gallery_loc price tvshow",
      },
      "video:",
    ),
    "news:news": shape(
      { once: "publication publication_date title", deprecated: "access genres keywords stock_tickers" },
      "news:",
    ),
    "news:publication": shape({ once: "name language" }, "news:"),
  }),
);
const DEPRECATED_HINT = "Google no longer reads it. It can be removed.";

function keyOf({ vocabulary, local }: XmlElement): string {
  return vocabulary === "core" ? local : `${vocabulary}:${local}`;
}

/** Holds a `<url>` or `<sitemap>` to the elements that it may have, their number and their order. */
export function checkStructure(row: Row, record: XmlElement, context: RuleContext): void {
  checkElement(row, record, context);
  checkOrder(row, record, context);
}

function checkElement(row: Row, element: XmlElement, context: RuleContext): void {
  const { name, local, at, children } = element;
  if (name !== local && !name.endsWith(local)) reportMiscased(row, element, context);
  if (element.is("player_loc", "video")) checkPlayerAttributes(row, element, context);
  if (children.length === 0) return;
  const allowed = SHAPES.get(keyOf(element));
  if (allowed && element.value !== "" && element.value !== row.loc) {
    const message = `The text ${quote(element.value, 60)} stands directly in <${name}>.`;
    context.report("unknown-element", row, at, {
      field: name,
      value: element.value,
      message,
      hint: "Only elements belong there. Remove it.",
    });
  }
  const seen = new Map<string, XmlElement>();
  for (const child of children) {
    if (child.vocabulary === "foreign" && allowed) continue;
    const childKey = keyOf(child);
    const use = allowed?.get(childKey);
    const first = seen.get(childKey);
    if (use === undefined) reportUnknown(row, child, element, context);
    else if (use === "deprecated") reportDeprecated(row, child, context);
    else if (use === "once" && first) reportRepeated(row, child, first, context);
    else checkElement(row, child, context);
    if (!first) seen.set(childKey, child);
  }
}

export function reportDeprecated(row: Row, { at, name }: Named, context: RuleContext): void {
  context.report("deprecated-tag", row, at, {
    field: name,
    message: `<${name}> has no effect.`,
    hint: DEPRECATED_HINT,
  });
}

function reportMiscased(row: Row, element: XmlElement, context: RuleContext): void {
  const { name, local, prefix, vocabulary, at } = element;
  // Search engines match names exactly, so without one of these they see no URL.
  const hidesUrl = vocabulary === "core" && /^(?:url|sitemap|loc)$/.test(local);
  context.report(hidesUrl ? "loc-missing" : "unknown-element", row, at, {
    field: name,
    message: `<${name}> is not recognised: names are in lower case.`,
    hint: `Write <${prefix}${local}>.`,
    edit: element.renaming(prefix + local),
  });
}

function checkPlayerAttributes(row: Row, { attributes }: XmlElement, context: RuleContext): void {
  for (const { name, at } of attributes) {
    if (name !== "allow_embed" && name !== "autoplay") continue;
    const message = `The attribute ${name} has no effect.`;
    context.report("deprecated-tag", row, at, { field: name, message, hint: DEPRECATED_HINT });
  }
}

function reportUnknown(row: Row, child: XmlElement, parent: XmlElement, context: RuleContext): void {
  const allowed = [...(SHAPES.get(keyOf(parent))?.keys() ?? [])];
  const meant = closest(keyOf(child), allowed) ?? allowed.find((key) => key.endsWith(`:${child.local}`));
  const general =
    allowed.length > 0 ? "Remove it, or give it a namespace of its own." : 'Only text belongs there: write "<" as &lt;';
  context.report("unknown-element", row, child.at, {
    field: child.name,
    message: `<${child.name}> has no place in <${parent.name}>.`,
    hint: meant ? `Did you mean <${meant}>?` : general,
  });
}

function reportRepeated(row: Row, child: XmlElement, first: XmlElement, context: RuleContext): void {
  // The reader has reported a second location, since it loses a URL.
  if (child.is("loc", "core")) return;
  const textOf = ({ at, end }: XmlElement): string => context.window.slice(at, end);
  context.report("repeated-element", row, child.at, {
    field: child.name,
    message: `<${child.name}> may appear only once here.`,
    hint: "Keep one.",
    edit: textOf(child) === textOf(first) ? replacing(child.at, child.end) : undefined,
  });
}

function rankOf(element: XmlElement): number {
  return isField(element) ? FIELDS.indexOf(element.local) : FIELDS.length;
}

/** Only the protocol's own fields are held to an order: Google's examples of its extensions break their own schemas. */
function checkOrder(row: Row, record: XmlElement, context: RuleContext): void {
  const children = record.children.filter((child) => child.vocabulary !== "core" || isField(child));
  const late = children.findIndex((child, index) => index > 0 && rankOf(child) < rankOf(children[index - 1] ?? child));
  const misplaced = children[late];
  if (!misplaced) return;
  const edit = context.repairs ? reordering(children, context) : undefined;
  reportMisplaced(row, { at: misplaced.at, name: misplaced.name, after: children[late - 1]?.name }, context, edit);
}

export function reportMisplaced(row: Row, { at, name, after }: Misplaced, context: RuleContext, edit?: TextEdit): void {
  context.report("element-order", row, at, {
    field: name,
    message: `<${name}> must come before <${after}>.`,
    hint: "The schema's order is loc, lastmod, changefreq, priority, then extensions. Google takes any order.",
    edit,
  });
}

/** Swaps the elements, and leaves what stands between them in its place. */
function reordering(children: XmlElement[], { window }: RuleContext): TextEdit {
  const sorted = children.toSorted((a, b) => rankOf(a) - rankOf(b));
  const pieces = children.map(({ end }, index) => {
    const moved = sorted[index];
    return (moved ? window.slice(moved.at, moved.end) : "") + window.slice(end, children[index + 1]?.at ?? end);
  });
  return replacing(children[0]?.at ?? 0, children.at(-1)?.end ?? 0, pieces.join(""));
}
