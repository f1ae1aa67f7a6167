import { decodeHtml } from "../base/decode.js";
import { extended } from "../base/json.js";
import { formatBytes } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import type { BuildOptions } from "../options/build.js";
import { Site, type SpellingOptions } from "../protocol/site.js";
import { declaredKinds } from "./body-class.js";
import { articleOf, modifiedOf } from "./dates.js";
import { detachedCopy } from "./detach.js";
import { readDirectives } from "./directives.js";
import { fingerprintOf } from "./fingerprint.js";
import { fragmentSignOf } from "./fragments.js";
import { gistOf } from "./gist.js";
import { headerValues, parseLinkHeader, refreshTarget } from "./headers.js";
import { imagesOf } from "./images.js";
import { parseJsonLd } from "./json-ld.js";
import { type ContentKind, contentKind } from "./kind.js";
import { Markup, type Relation } from "./markup.js";
import { MAX_PAGE_BYTES, type Page, type RawHeaders } from "./page.js";
import { isShell } from "./placeholders.js";
import { Region } from "./regions.js";
import { mendDoubledSlashes, slashlessHome } from "./relation-slips.js";
import { alternatesOf, canonicalOf, isFeed, type ResolvedRelation, samePage } from "./relations.js";
import { type LinkResolver, resolvers } from "./resolver.js";
import { stubTarget } from "./stubs.js";
import { type Evidence, judgeFor, type VerdictRules } from "./verdict.js";
import { videosOf } from "./videos.js";
import type { Visit } from "./visit.js";

/** How the pages of one site are read and judged. Plain data, so that it can be sent to another thread or process. */
export interface InspectorSettings extends VerdictRules, Pick<BuildOptions, "content" | "images" | "videos" | "news"> {
  /** The site's public address. */
  site: string;
  spelling?: SpellingOptions;
  /** The spelt address of a preview server that stands for the site's. */
  preview?: string;
  fingerprint?: boolean;
  links?: boolean;
}

/** A file, or a server's answer. */
export interface PageInput extends Pick<Evidence, "addresses"> {
  /** Public and cleaned. */
  url: string;
  status?: number;
  headers?: RawHeaders;
  body?: Uint8Array | string;
}

export interface Inspector {
  inspect(input: PageInput): Promise<Visit>;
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

  async function inspect(input: PageInput): Promise<Visit> {
    const kind = contentKind(input.headers, input.url);
    return visitOf(input, kind, kind === "html" ? await textOf(input) : undefined);
  }

  function visitOf(input: PageInput, kind: ContentKind, html: string | undefined): Visit {
    const { url, addresses, status, headers } = input;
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
    mendDoubledSlashes(relations, url, problems);
    const canonical = canonicalOf(relations, isOwn, problems);
    if (canonical === site.base && isOwn(canonical)) problems.push(...slashlessHome(relations, site, fromHtml));
    const alternates = alternatesOf(relations, isOwn, problems);
    const location = firstTarget(headerValues(headers, "location"), fromHeader);
    const refresh =
      firstTarget(headerValues(headers, "refresh").map(refreshTarget), fromHeader) ??
      firstTarget((markup?.meta.get("refresh") ?? []).map(refreshTarget), fromHtml);
    const sentTo = markup && refresh === undefined ? firstTarget([stubTarget(markup)], fromHtml) : undefined;
    const directives = readDirectives(markup, headers);
    const { noindex } = directives;
    const verdict = judge({ url, addresses, kind, status, location, refresh, sentTo, canonical, noindex, markup });

    const related = ofSite([location, refresh, sentTo, canonical, ...alternates.map(({ href }) => href)]);
    if (!markup) return { url, status, verdict, related, problems };
    const page: Page = { title: markup.title || undefined, lang: markup.lang, canonical, alternates };
    if (isShell(markup)) page.shell = true;
    if (status !== undefined) Object.assign(page, gistOf(markup), { size: markup.html.length });
    let hashes: Partial<Page> | undefined;
    if ((verdict.loc ?? verdict.ownLoc) !== undefined) {
      page.doubt = fragmentSignOf(site.pathOf(url), markup, canonical !== undefined && isOwn(canonical));
      if ((markup.found & (Region.selected | Region.main | Region.article)) === 0) page.unstructured = true;
      if (newMatcher && (markup.found & Region.selected) === 0) page.contentMissing = true;
      const source = { markup, data: parseJsonLd(markup.jsonLd, problems), resolver: fromHtml, site, problems };
      page.kinds = declaredKinds(markup.bodyClass);
      page.modified = modifiedOf(source);
      if (settings.fingerprint) hashes = fingerprintOf(source, url, page.modified !== undefined);
      if (settings.images && !directives.noImages) page.images = imagesOf(source);
      if (settings.videos) page.videos = videosOf(source);
      if (settings.news && !directives.noNews) page.article = articleOf(source);
    }
    const links = settings.links && !directives.nofollow ? linksOf(markup, fromHtml) : [];
    const feeds = ofSite(settings.links ? markup.relations.filter(isFeed).map(({ href }) => fromHtml.page(href)) : []);
    const said = detachedCopy({ verdict, page, problems: problems.slice(0, MAX_PROBLEMS) });
    // These are long, and no part of the page's text.
    Object.assign(said.page, hashes);
    return {
      url,
      status,
      links,
      feeds: feeds.length > 0 ? feeds : undefined,
      related,
      expires: directives.expires,
      ...said,
    };
  }

  return { inspect };
}

async function textOf({ body, headers }: PageInput): Promise<string | undefined> {
  if (body === undefined || typeof body === "string") return body?.slice(0, MAX_PAGE_BYTES);
  return decodeHtml(body.subarray(0, MAX_PAGE_BYTES), headerValues(headers, "content-type").at(-1));
}

function linksOf({ anchors }: Markup, resolver: LinkResolver): string[] {
  const links = new Set<string>();
  for (const { href, nofollow } of anchors) {
    const target = nofollow ? undefined : resolver.target(href);
    if (target?.isInSite) links.add(target.url);
  }
  return [...links];
}

function resolved(relations: Relation[], resolver: LinkResolver): ResolvedRelation[] {
  return relations
    .filter(({ rel }) => rel.includes("canonical") || rel.includes("alternate"))
    .map((relation) => extended(relation, { url: resolver.page(relation.href) }));
}

function firstTarget(references: readonly (string | undefined)[], resolver: LinkResolver): string | undefined {
  const reference = references.find((candidate) => candidate !== undefined);
  return reference === undefined ? undefined : resolver.page(reference);
}
