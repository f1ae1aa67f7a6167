import { isLoopback, withoutQuery } from "../../base/address.js";
import { SitemapError } from "../../base/error.js";
import type { RunOptions } from "../../base/progress.js";
import { type HttpClient, MAX_REDIRECTS, withClient } from "../../http/client.js";
import { RequestError, showUrl } from "../../http/failure.js";
import { Site } from "../../protocol/site.js";
import { originOf, scopeOf, spellUrl, withoutFragment } from "../../protocol/url.js";
import type { SurveyOptions } from "../survey.js";
import { obeyRobots, ruleAgainst } from "./access.js";

/** `site` is the public address, if the server to crawl is only a preview of it. */
type StartOptions = Pick<SurveyOptions, "crawl" | "log" | keyof RunOptions> & { site?: string };

interface CrawlStart {
  /** The address to crawl from. It keeps any credentials that were given, so show it through `redactUrl`. */
  start: string;
  /** The site's public address. */
  site: string;
  /** The same with the credentials, if the start lies deeper. */
  home?: string;
}

function hostOf(url: string): string {
  return isLoopback(url) ? "localhost" : new URL(url).hostname.replace(/^www\./, "");
}

function pathOf(url: string): string {
  return url.slice(originOf(url).length);
}

/** The folder that an address stands for: `/docs` is `/docs/`, and `/docs/a.html` is in it. */
function folderOf(url: string): string {
  const address = withoutQuery(url);
  return /(?:\/|\.[a-z]\w*)$/i.test(address) ? scopeOf(address) : `${address}/`;
}

/** Where a folder is now, if it redirects out of itself. `/docs/` to `/v2/intro/` is `/v2/`, and not that one page. */
function movedFolder(folder: string, final: string): string {
  const [before, now] = [pathOf(folder), pathOf(scopeOf(final))];
  const depth = before.split("/").length - 1;
  const path = now.includes(before) ? now.slice(0, now.indexOf(before)) + before : now.split(/(?<=\/)/, depth).join("");
  return originOf(final) + path;
}

function exists(address: string, { crawl, signal, onProgress }: StartOptions): Promise<boolean> {
  return withClient(address, { ...crawl, signal, onProgress }, async (client) => {
    const url = spellUrl(address) ?? address;
    const { policy } = await obeyRobots(client, originOf(url), {});
    return !ruleAgainst(policy, url) && client.fetch(url, ({ status }) => status !== 404, { follow: false });
  });
}

/** Follows a start address to its www or https form, and settles the site's address. */
export async function resolveStart(address: string, options: StartOptions): Promise<CrawlStart> {
  const { site, log } = options;
  const { given, final, asked } = await followRedirects(address, options);
  const origin = originOf(final);
  const moved = origin + pathOf(given);
  if (origin !== originOf(given))
    log.note(`${showUrl(given)} redirects to ${showUrl(final)}, so ${origin} was crawled.`);
  const keepCredentials = (start: string): string => withCredentialsOf(address, start);

  // A crawl asks for `/docs` as `/docs/`, and on the new origin. The redirects may have led past that to a deeper page.
  const entry = final.startsWith(`${moved}/`) ? `${moved}/` : moved;
  const canStart = asked.includes(entry) || (await exists(keepCredentials(entry), options));

  if (site === undefined) {
    // A home page that redirects to its default language still stands for the whole site.
    const folder = final.startsWith(folderOf(moved)) ? folderOf(moved) : scopeOf(moved);
    const stays = `${withoutQuery(final)}/`.startsWith(folder);
    if (stays && canStart) return { start: keepCredentials(moved), site: folder };
    const home = stays ? folder : movedFolder(folder, final);
    if (!stays) log.note(`${showUrl(given)} redirects to ${showUrl(final)}, so the site was taken to be ${home}`);
    return { start: keepCredentials(final), site: home, home: keepCredentials(home) };
  }
  const { basePath, base } = new Site(site);
  const starts = canStart ? [moved, final] : [final];
  const start = starts.find((url) => pathOf(folderOf(url)).startsWith(basePath)) ?? moved;
  const preview = previewOf(start, new Site(site));
  if (preview !== undefined) log.note(`The pages of ${preview} were taken as those of ${base}`);
  return { start: keepCredentials(start), site: base };
}

/** The address on the crawled server that stands for the site's, unless that server is the site's own. */
export function previewOf(start: string, site: Site): string | undefined {
  const url = spellUrl(start);
  if (url === undefined || originOf(url) === site.origin) return undefined;
  const folder = folderOf(withoutFragment(url));
  return pathOf(folder).startsWith(site.basePath) ? originOf(url) + site.basePath : folder;
}

function withCredentialsOf(address: string, url: string): string {
  const { username, password } = new URL(address);
  return username === "" && password === "" ? url : url.replace("//", () => `//${username}:${password}@`);
}

async function followRedirects(
  address: string,
  options: StartOptions,
): Promise<{ given: string; final: string; asked: string[] }> {
  const { site, crawl, signal, onProgress } = options;
  const asked: string[] = [];
  for (let target = address; ; ) {
    const final = await withClient(target, { ...crawl, signal, onProgress }, (client) =>
      followWithinOrigin(client, target, asked, options),
    );
    const given = asked[0] ?? final;
    if (originOf(final) === originOf(spellUrl(target) ?? target)) return { given, final, asked };
    // Any other host is more likely a login service than the site, and must not be sent the user's headers.
    if (hostOf(final) !== hostOf(given) && (site === undefined || hostOf(final) !== hostOf(new Site(site).base))) {
      throw new SitemapError("usage", `${showUrl(given)} redirects to another site, ${showUrl(final)}`, {
        hint: `If the site has moved, crawl ${originOf(final)}. If that is a login page, send a cookie with --header.`,
      });
    }
    target = withCredentialsOf(address, final);
  }
}

/** The first address that does not redirect, or is on another origin. Those requested are added to `asked`. */
async function followWithinOrigin(
  client: HttpClient,
  target: string,
  asked: string[],
  options: RunOptions,
): Promise<string> {
  let url = withoutFragment(spellUrl(target) ?? target);
  const origin = originOf(url);
  const { policy } = await obeyRobots(client, origin, options).catch((error) => {
    // When the host does not answer at all, its robots.txt is beside the point.
    throw error instanceof RequestError && error.kind !== "status" ? new RequestError(url, error, error) : error;
  });
  while (originOf(url) === origin) {
    if (asked.includes(url) || asked.length > MAX_REDIRECTS) {
      const hint = "Correct the redirects. If the site wants a cookie, send it with --header.";
      throw new RequestError(asked[0] ?? url, { kind: "redirects", reason: "its redirects never end", hint });
    }
    asked.push(url);
    if (ruleAgainst(policy, url)) break;
    const next = await client.fetch(url, (response) => response.location, { follow: false });
    if (next === undefined) break;
    url = next;
  }
  return url;
}
