import { formatBytes } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import { Site, type SpellingOptions } from "../protocol/site.js";
import { decodeHtml } from "./charset.js";
import { articleOf, modifiedOf } from "./dates.js";
import { detachedCopy } from "./detach.js";
import { readDirectives } from "./directives.js";
import { fingerprintOf } from "./fingerprint.js";
import { headerValues, parseLinkHeader, refreshTarget } from "./headers.js";
import { imagesOf } from "./images.js";
import { parseJsonLd } from "./json-ld.js";
import { contentKind } from "./kind.js";
import { Markup, type Relation } from "./markup.js";
import { MAX_PAGE_BYTES, type Page, type PageReading, type RawHeaders, type Verdict } from "./page.js";
import { isShell } from "./placeholders.js";
import { Region } from "./regions.js";
import { alternatesOf, canonicalOf, type ResolvedRelation, samePage } from "./relations.js";
import { type Resolver, resolvers } from "./resolver.js";
import { judgeFor, type VerdictRules } from "./verdict.js";
import { videosOf } from "./videos.js";

/** Plain data, so that it can be sent to another thread or process. */
export interface InspectorSettings extends PageReading, VerdictRules {
  /** The site's public address. */
  site: string;
  spelling?: SpellingOptions;
  /** The spelt address of a preview server that stands for the site's. */
  preview?: string;
}

/** A file, or a server's answer. */
export interface PageInput {
  /** Public and cleaned. */
  url: string;
  status?: number;
  headers?: RawHeaders;
  body?: Uint8Array | string;
}

/** Plain data that holds on to nothing of the page's text. */
export interface Inspection {
  verdict: Verdict;
  page?: Page;
  /** The site's URLs that it links to without nofollow, if `links` was asked for. */
  links: string[];
  /** The site's URLs that it names as canonical or alternate, or redirects to. */
  related: string[];
  /** It is empty until its scripts have run. */
  shell?: boolean;
  /** The `content` selector matches nothing in it. */
  contentMissing?: boolean;
  /** Nothing marks its content off from the rest of its body. */
  unstructured?: boolean;
  problems: Fault[];
}

export interface Inspector {
  inspect(input: PageInput): Promise<Inspection>;
}

const MAX_PROBLEMS = 20;
const TOO_LARGE: Fault = {
  rule: "page-too-large",
  message: `Only the first ${formatBytes(MAX_PAGE_BYTES)} of the page were read.`,
  hint: "Search engines read even less of it. Split the page.",
};

/** Makes the reader and judge of one site's pages. Throws if the `content` selector cannot be used. */
export async function openInspector(settings: InspectorSettings): Promise<Inspector> {
  const site = new Site(settings.site, settings.spelling);
  const judge = judgeFor(site, settings);
  const resolverOf = resolvers(site, settings.preview);
  const { content } = settings;
  const newMatcher = content === undefined ? undefined : (await import("./selector.js")).compileSelector(content);

  function ofSite(urls: (string | undefined)[]): string[] {
    return [...new Set(urls)].filter((url): url is string => url !== undefined && site.contains(url));
  }

  async function inspect(input: PageInput): Promise<Inspection> {
    const { url, status, headers } = input;
    const kind = contentKind(headers, url);
    const html = kind === "html" ? await textOf(input) : undefined;
    const markup = html === undefined ? undefined : new Markup(html, newMatcher?.());
    const problems = (input.body?.length ?? 0) >= MAX_PAGE_BYTES ? [TOO_LARGE] : [];
    const isOwn = (other: string): boolean => samePage(site, url, other);

    // Headers know nothing of `<base>`.
    const fromHeader = resolverOf(url);
    const fromHtml = markup?.base === undefined ? fromHeader : resolverOf(url, markup.base);
    const relations = [
      ...resolved(headerValues(headers, "link").flatMap(parseLinkHeader), fromHeader),
      ...resolved(markup?.relations ?? [], fromHtml),
    ];
    const canonical = canonicalOf(relations, isOwn, problems);
    const alternates = alternatesOf(relations, isOwn, problems);
    const location = firstTarget(headerValues(headers, "location"), fromHeader);
    const refresh =
      firstTarget(headerValues(headers, "refresh").map(refreshTarget), fromHeader) ??
      firstTarget((markup?.meta.get("refresh") ?? []).map(refreshTarget), fromHtml);
    const directives = readDirectives(markup, headers);
    const verdict = judge({ url, kind, status, location, refresh, canonical, noindex: directives.noindex, markup });

    const related = ofSite([location, refresh, canonical, ...alternates.map(({ href }) => href)]);
    if (!markup) return { verdict, links: [], related, problems };
    const page: Page = { title: markup.title || undefined, lang: markup.lang, canonical, alternates };
    if (verdict.loc !== undefined) {
      const source = { markup, data: parseJsonLd(markup.jsonLd, problems), resolver: fromHtml, site, problems };
      page.modified = modifiedOf(source);
      if (settings.fingerprint) page.fingerprint = fingerprintOf(source);
      if (settings.images && !directives.noImages) page.images = imagesOf(source);
      if (settings.videos) page.videos = videosOf(source);
      if (settings.news && !directives.noNews) page.article = articleOf(source);
    }
    const followed = settings.links && !directives.nofollow ? markup.anchors.filter(({ nofollow }) => !nofollow) : [];
    return {
      ...detachedCopy({ verdict, page, problems: problems.slice(0, MAX_PROBLEMS) }),
      links: ofSite(followed.map(({ href }) => fromHtml.page(href))),
      related,
      shell: isShell(markup),
      unstructured: (markup.found & (Region.selected | Region.main | Region.article)) === 0,
      contentMissing: newMatcher && (markup.found & Region.selected) === 0,
    };
  }

  return { inspect };
}

async function textOf({ body, headers }: PageInput): Promise<string | undefined> {
  if (body === undefined || typeof body === "string") return body?.slice(0, MAX_PAGE_BYTES);
  return decodeHtml(body.subarray(0, MAX_PAGE_BYTES), headerValues(headers, "content-type").at(-1));
}

function resolved(relations: Relation[], resolver: Resolver): ResolvedRelation[] {
  return relations
    .filter(({ rel }) => rel.includes("canonical") || rel.includes("alternate"))
    .map((relation) => ({ ...relation, url: resolver.page(relation.href) }));
}

function firstTarget(references: readonly (string | undefined)[], resolver: Resolver): string | undefined {
  const reference = references.find((candidate) => candidate !== undefined);
  return reference === undefined ? undefined : resolver.page(reference);
}
