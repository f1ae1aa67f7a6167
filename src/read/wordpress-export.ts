import { quote } from "../base/wording.js";
import type { Fault, Log } from "../findings/log.js";
import { spellDate } from "../protocol/loose-date.js";
import type { FileBatch } from "./file.js";
import type { Row } from "./row.js";
import type { XmlElement } from "./xml/element.js";
import { lookUp, prefixOf } from "./xml/prefixes.js";

const NAMESPACE = /^https?:\/\/wordpress\.org\/export\//;
const PUBLIC_TYPE = /^(?:post|page|product)$/;
/** WordPress's own bookkeeping and WooCommerce's, which have links that look like pages. */
const INTERNAL_TYPE =
  /^(?:wp_|shop_|(?:attachment|nav_menu_item|revision|custom_css|customize_changeset|oembed_cache|user_request|product_variation)$)/;
/** How Yoast SEO, SEOPress and Rank Math store it, as `key=value`. */
const NOINDEX = /^(?:_yoast_wpseo_meta-robots-noindex=1$|_seopress_robots_index=yes$|rank_math_robots=.*"noindex")/;

function childrenNamed(element: XmlElement, local: string): XmlElement[] {
  const isOwn = ({ scope, name }: XmlElement): boolean => NAMESPACE.test(lookUp(scope, prefixOf(name))?.uri ?? "");
  return element.children.filter((child) => child.local === local && isOwn(child));
}

const textOf = (element: XmlElement, local: string): string => childrenNamed(element, local)[0]?.value ?? "";

function refusalOf(item: XmlElement, type: string, link: string): [reason: string, detail: string] | undefined {
  // A type that cannot be queried gets no address of its own.
  if (INTERNAL_TYPE.test(type) || link.includes("?post_type="))
    return ["not-a-page", `its post type is ${quote(type)}`];
  const status = textOf(item, "status");
  if (status !== "publish") return ["unpublished", `its status is ${quote(status)}`];
  if (textOf(item, "post_password") !== "") return ["unpublished", "it has a password"];
  const meta = childrenNamed(item, "postmeta").map(
    (pair) => `${textOf(pair, "meta_key")}=${textOf(pair, "meta_value")}`,
  );
  return meta.some((pair) => NOINDEX.test(pair)) ? ["noindex", "an SEO plugin marks it noindex"] : undefined;
}

/**
 * A WordPress export is an RSS feed of every row in the posts table, drafts and menu items too.
 * Gives the function that keeps a batch's public pages, with their dates of change. Other feeds pass whole.
 */
export function wordpressFilter(warn: (fault: Fault) => void, skip: Log["skip"]): (batch: FileBatch) => Row[] {
  const doubted = new Set<string>();
  return ({ rows, file, window }) =>
    rows.filter((row) => {
      const item = row.source?.record;
      const type = item && textOf(item, "post_type");
      if (!item || !type) return true;
      const place = { file: file.name, line: window.lineOf(row.at), url: row.loc };
      const refusal = refusalOf(item, type, row.loc);
      if (refusal) {
        skip(...refusal, place);
        return false;
      }
      if (!PUBLIC_TYPE.test(type) && !doubted.has(type)) {
        doubted.add(type);
        const message = `The export does not say whether the post type ${quote(type)} is public. Its posts are listed.`;
        const hint = "Leave them out with --exclude, or fetch and judge each URL with --verify.";
        warn({ rule: "post-type-unknown", field: "post_type", value: type, message, hint, ...place });
      }
      row.lastmod = spellDate(`${textOf(item, "post_modified_gmt")}Z`) ?? row.lastmod;
      return true;
    });
}
