import { SitemapError } from "../base/error.js";
import { printable } from "../base/wording.js";
import { type ClientOptions, type HttpClient, withClient } from "../http/client.js";
import { spellUrl, urlKey } from "../protocol/url.js";
import { accessToken, type GoogleCredentials } from "./google-auth.js";
import { accountOf, explainRefusal, grantAccess, isOverQuota } from "./google-refusals.js";
import { callService, JSON_HEADERS, listAt, type Reply, rejection, textAt } from "./service.js";

const GOOGLE_ENDPOINT = "https://searchconsole.googleapis.com";
const SITES = "/webmasters/v3/sites";
const DOMAIN = "sc-domain:";
const MAY_SUBMIT = ["siteOwner", "siteFullUser"];

interface Property {
  name: string;
  permission: string;
}

export interface GoogleOptions extends ClientOptions {
  credentials: GoogleCredentials;
  endpoint?: string;
  property?: string;
}

/** Google's reply to a call that it did not carry out. */
export class GoogleRefusal extends SitemapError {
  readonly status: number;
  readonly isOverQuota: boolean;

  constructor({ code, message, hint }: SitemapError, reply: Reply) {
    super(code, message, { hint });
    this.status = reply.status;
    this.isOverQuota = reply.status === 429 || isOverQuota(reply);
  }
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
export function closeness(name: string, site: string): number {
  if (!name.startsWith(DOMAIN)) {
    const prefix = spellUrl(name);
    return prefix !== undefined && urlKey(site).startsWith(urlKey(prefix)) ? 1000 + prefix.length : 0;
  }
  const domain = URL.parse(`http://${name.slice(DOMAIN.length)}`)?.hostname;
  return domain !== undefined && `.${new URL(site).hostname}`.endsWith(`.${domain}`) ? domain.length : 0;
}

export function pathOf(property: string): string {
  return `${SITES}/${encodeURIComponent(property)}`;
}

export async function withSearchConsole<T>(
  options: GoogleOptions,
  readOnly: boolean,
  work: (api: SearchConsole) => Promise<T>,
): Promise<T> {
  const { credentials, endpoint = GOOGLE_ENDPOINT, property } = options;
  const token = await accessToken(credentials, readOnly, options);
  const session = { credentials, endpoint: endpoint.replace(/\/$/, ""), property, readOnly, token };
  return withClient(endpoint, options, (client) => work(new SearchConsole(client, session)));
}

interface Session {
  credentials: GoogleCredentials;
  endpoint: string;
  /** The one that the user named. */
  property: string | undefined;
  readOnly: boolean;
  token: string;
}

interface Extras {
  /** The request's body. */
  json?: object;
  retries?: number;
}

export class SearchConsole {
  readonly #client: HttpClient;
  readonly #session: Session;

  constructor(client: HttpClient, session: Session) {
    this.#client = client;
    this.#session = session;
  }

  /** The property that the user named, or else the closest that covers the site among those with the most rights. */
  async propertyFor(site: string): Promise<string> {
    const { property, credentials } = this.#session;
    if (property !== undefined) return property;
    const all = listAt(await this.call("GET", SITES), "siteEntry").map(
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
    const message = `In Search Console, ${accountOf(credentials)} has no verified property for ${site}.${has}`;
    throw new SitemapError("refused", message, { hint: grantAccess(credentials, "the site's property") });
  }

  /** Gives the JSON of a successful reply. `property` is the one that the call concerns, if any. */
  async call(
    method: "GET" | "PUT" | "POST",
    path: string,
    property?: string,
    { json, retries }: Extras = {},
  ): Promise<unknown> {
    const { credentials, endpoint, readOnly, token } = this.#session;
    const { quotaProject } = credentials;
    const headers = {
      authorization: `Bearer ${token}`,
      ...(quotaProject && { "x-goog-user-project": quotaProject }),
      ...(json && JSON_HEADERS),
    };
    const request = { method, headers, retries, body: json && JSON.stringify(json) };
    const reply = await callService(this.#client, endpoint + path, request, isOverQuota);
    if (reply.ok && (method === "PUT" || reply.json !== undefined)) return reply.json;
    const known = explainRefusal(reply, { credentials, property, readOnly });
    const said = textAt(reply.json, "error", "message");
    throw new GoogleRefusal(rejection("Google", reply, known, { said, secret: token }), reply);
  }
}
