import { SitemapError } from "../base/error.js";
import { printable } from "../base/wording.js";
import { type ClientOptions, type HttpClient, withClient } from "../http/client.js";
import { spellUrl, urlKey } from "../protocol/url.js";
import { accessToken, type GoogleCredentials } from "./google-auth.js";
import { callService, type Explanation, listAt, type Reply, rejection, textAt, valueAt } from "./service.js";

const GOOGLE_ENDPOINT = "https://searchconsole.googleapis.com";
const DOMAIN = "sc-domain:";
const MAY_SUBMIT = ["siteOwner", "siteFullUser"];

/** What Search Console knows of one sitemap. */
export interface SitemapStatus {
  url: string;
  lastSubmitted?: string;
  /** Absent if Google has never read it. */
  lastDownloaded?: string;
  /** Whether Google has yet to process it. */
  pending: boolean;
  index: boolean;
  urls: number;
  errors: number;
  warnings: number;
}

interface Property {
  name: string;
  permission: string;
}

export interface GoogleOptions extends ClientOptions {
  credentials: GoogleCredentials;
  endpoint?: string;
  property?: string;
}

/** Tells Google the sitemap's address, and gives the property that took it. */
export function sendToGoogle(site: string, sitemap: string, options: GoogleOptions): Promise<string> {
  return withSearchConsole(options, false, async (api) => {
    const property = options.property ?? (await api.propertyFor(site));
    await api.call("PUT", `/sitemaps/${encodeURIComponent(sitemap)}`, property);
    return property;
  });
}

/** Every sitemap of the site's property, each index followed by its children. */
export function googleStatus(
  site: string,
  options: GoogleOptions,
): Promise<{ property: string; sitemaps: SitemapStatus[] }> {
  return withSearchConsole(options, true, async (api) => {
    const property = options.property ?? (await api.propertyFor(site));
    const list = async (query: string): Promise<SitemapStatus[]> =>
      listAt(await api.call("GET", `/sitemaps${query}`, property), "sitemap").map(toStatus);
    const sitemaps = new Map<string, SitemapStatus>();
    for (const sitemap of await list("")) {
      const children = sitemap.index ? await list(`?sitemapIndex=${encodeURIComponent(sitemap.url)}`) : [];
      for (const each of [sitemap, ...children]) sitemaps.set(each.url, each);
    }
    return { property, sitemaps: [...sitemaps.values()] };
  });
}

function toStatus(json: unknown): SitemapStatus {
  // Counts come as strings.
  const count = (value: unknown): number => Number(value) || 0;
  const contents = listAt(json, "contents");
  const pages = contents.find((content) => textAt(content, "type")?.toLowerCase() === "web") ?? contents[0];
  return {
    url: textAt(json, "path") ?? "",
    lastSubmitted: textAt(json, "lastSubmitted"),
    lastDownloaded: textAt(json, "lastDownloaded"),
    pending: valueAt(json, "isPending") === true,
    index: valueAt(json, "isSitemapsIndex") === true,
    urls: count(valueAt(pages, "submitted")),
    errors: count(valueAt(json, "errors")),
    warnings: count(valueAt(json, "warnings")),
  };
}

/** A property's name as Google spells it, from what a person would type. */
export function spellProperty(given: string): string {
  const text = given.trim();
  if (/^sc-domain:[^\s/:]+$/i.test(text)) return text.toLowerCase();
  if (/^https?:\/\/[^\s?#]+$/i.test(text)) return text.endsWith("/") ? text : `${text}/`;
  throw new SitemapError("usage", `--property "${printable(given)}" is not the name of a Search Console property.`, {
    hint: "Give a URL prefix such as https://example.com/, or a domain such as sc-domain:example.com.",
  });
}

/** How closely a property fits a site, or 0 if it does not cover it. Any URL prefix is closer than a domain. */
function closeness(name: string, site: string): number {
  if (!name.startsWith(DOMAIN)) {
    const prefix = spellUrl(name);
    return prefix !== undefined && urlKey(site).startsWith(urlKey(prefix)) ? 1000 + prefix.length : 0;
  }
  const domain = URL.parse(`http://${name.slice(DOMAIN.length)}`)?.hostname;
  return domain !== undefined && `.${new URL(site).hostname}`.endsWith(`.${domain}`) ? domain.length : 0;
}

async function withSearchConsole<T>(
  { credentials, endpoint = GOOGLE_ENDPOINT, ...options }: GoogleOptions,
  readOnly: boolean,
  work: (api: SearchConsole) => Promise<T>,
): Promise<T> {
  const token = await accessToken(credentials, readOnly, options);
  const account = credentials.email ?? "the account of GOOGLE_ACCESS_TOKEN";
  return withClient(endpoint, options, (client) => work(new SearchConsole(client, endpoint, token, account)));
}

function reasonsOf({ json }: Reply): string {
  return ["errors", "details"]
    .flatMap((key) => listAt(json, "error", key).map((item) => textAt(item, "reason")))
    .join();
}

/** Google reports a spent quota as a 403 as well as a 429. */
function isOverQuota(reply: Reply): boolean {
  return reply.status === 403 && /quota|limit_?exceeded/i.test(reasonsOf(reply));
}

class SearchConsole {
  readonly #client: HttpClient;
  readonly #base: string;
  readonly #token: string;
  readonly #account: string;

  constructor(client: HttpClient, endpoint: string, token: string, account: string) {
    this.#client = client;
    this.#base = `${endpoint.replace(/\/$/, "")}/webmasters/v3/sites`;
    this.#token = token;
    this.#account = account;
  }

  /** The closest property that covers the site, among those with the most rights. */
  async propertyFor(site: string): Promise<string> {
    const all = listAt(await this.call("GET", ""), "siteEntry").map(
      (entry): Property => ({
        name: textAt(entry, "siteUrl") ?? "",
        permission: textAt(entry, "permissionLevel") ?? "",
      }),
    );
    const verified = all.filter(({ permission }) => permission !== "siteUnverifiedUser");
    const covering = verified
      .filter(({ name }) => closeness(name, site) > 0)
      .sort((a, b) => closeness(b.name, site) - closeness(a.name, site));
    const best = covering.find(({ permission }) => MAY_SUBMIT.includes(permission)) ?? covering[0];
    if (best) return best.name;
    const names = verified.slice(0, 5).map(({ name }) => printable(name));
    const has = names.length === 0 ? "" : ` It has ${names.join(", ")}${verified.length > 5 ? " and more" : ""}.`;
    throw new SitemapError(
      "refused",
      `In Search Console, ${this.#account} has no verified property for ${site}.${has}`,
      {
        hint: this.#grantAccess("the site's property"),
      },
    );
  }

  /** Gives the JSON of a successful reply. `path` is below the property, if there is one. */
  async call(method: "GET" | "PUT", path: string, property?: string): Promise<unknown> {
    const url = property === undefined ? this.#base + path : `${this.#base}/${encodeURIComponent(property)}${path}`;
    const headers = { authorization: `Bearer ${this.#token}` };
    const reply = await callService(this.#client, url, { method, headers }, isOverQuota);
    if (reply.ok && (method === "PUT" || reply.json !== undefined)) return reply.json;
    const said = textAt(reply.json, "error", "message");
    throw rejection("Google", reply, this.#explain(reply, property), { said, secret: this.#token });
  }

  #grantAccess(property: string): string {
    return `Add ${this.#account} as a Full user of ${property}, under Settings > Users and permissions in Search Console.`;
  }

  #explain(reply: Reply, property: string | undefined): Explanation | undefined {
    const reasons = reasonsOf(reply);
    const spelling = "A property's name must match to the letter: scheme, www and final slash.";
    if (reply.status === 401)
      return [
        "Google does not accept the access token",
        "A token lasts an hour: get a new one, or use a service account.",
      ];
    if (isOverQuota(reply)) return ["The Search Console quota is used up", "Submit again later, and less often."];
    if (/accessNotConfigured|SERVICE_DISABLED/.test(reasons))
      return [
        "The Search Console API is not enabled for these credentials",
        'Enable "Google Search Console API" in their Google Cloud project, and try again in a few minutes.',
      ];
    if (/insufficientPermissions|SCOPE_INSUFFICIENT/.test(reasons))
      return ["The access token lacks a scope", "Get one with the scope https://www.googleapis.com/auth/webmasters."];
    if (property === undefined && reply.status === 403)
      return [
        `Google does not let ${this.#account} list its properties`,
        `${this.#grantAccess("the site's property")} Or name the property with --property.`,
      ];
    if (property === undefined) return undefined;
    const byStatus: Record<number, Explanation> = {
      400: [
        `Google does not accept the sitemap's address for ${property}`,
        "Check that the property covers that address.",
      ],
      403: [
        `Google does not let ${this.#account} do this for ${property}`,
        `${this.#grantAccess("that property")} ${spelling}`,
      ],
      404: [`Google does not know the property ${property}, or the sitemap`, `Check --property. ${spelling}`],
    };
    return byStatus[reply.status];
  }
}
