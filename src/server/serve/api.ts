import { createHash, timingSafeEqual } from "node:crypto";
import { type ErrorCode, SitemapError } from "../../base/error.js";
import type { EntryInput } from "../../protocol/entry.js";
import { keyFileName } from "../../publish/indexnow-key.js";
import { pathBelow, type SitemapHandler } from "../respond.js";
import { readFiles } from "../store/file-table.js";
import { readStoreRow } from "../store/schema.js";
import type { SitemapStore } from "../store/sitemap-store.js";
import { BadRequest, readPageUrls, readRows } from "./request-body.js";

interface ApiOptions {
  /** Without one, writes are switched off. */
  token: string | undefined;
  indexNowKey: string | undefined;
  onError(error: unknown): void;
}

/** By method. */
type Route = Record<string, (request: Request) => Promise<Response>>;

/** Any other code is a failure of the database, after which the same request may succeed. */
const STATUSES: Partial<Record<ErrorCode, number>> = { "invalid-entry": 422, "too-large": 413, unreadable: 502 };

/** The routes of `serve`. Whatever they do not name goes to the sitemap's files. */
export function apiHandler(store: SitemapStore, { token, indexNowKey, onError }: ApiOptions): SitemapHandler {
  const write = (work: (request: Request) => Promise<object>): Route[string] => {
    return async (request) => {
      authorise(request, token);
      return json(200, await work(request));
    };
  };
  const readable = (answer: Route[string]): Route => ({ GET: answer, HEAD: answer });

  async function health(): Promise<Response> {
    try {
      await readStoreRow(store.database);
      const files = [...(await readFiles(store.database, store.layout)).values()].filter(({ urls }) => urls > 0);
      return json(200, { status: "ok", urls: files.reduce((sum, { urls }) => sum + urls, 0), files: files.length });
    } catch (error) {
      onError(error);
      return json(503, { status: "unavailable" });
    }
  }

  const routes = new Map<string, Route>();
  routes.set("healthz", readable(health));
  routes.set("entries", {
    // In an array of its own, or a row that is an array would be taken for several.
    POST: write(async (request) => store.upsert([(await readRows(request)) as EntryInput[]])),
    DELETE: write(async (request) => store.remove(await readRows(request))),
  });
  routes.set("refresh", { POST: write(async (request) => store.refresh(await readPageUrls(request, store.site))) });
  if (indexNowKey !== undefined) {
    const keyFile = async (): Promise<Response> => new Response(indexNowKey);
    routes.set(keyFileName(indexNowKey), readable(keyFile));
  }

  return async (request) => {
    const route = routes.get(pathBelow(store.site.base, request.url));
    if (!route) return store.handler(request);
    const answer = route[request.method];
    if (answer) return answer(request).catch((error) => failure(error, onError));
    const allow = Object.keys(route).join(", ");
    return json(405, { error: { code: "bad-request", message: `This address takes ${allow}.` } }, { allow });
  };
}

function authorise({ headers }: Request, token: string | undefined): void {
  if (token === undefined) {
    throw new BadRequest(403, "read-only", "Writes are switched off.", "Start serve with SITEMAPSMITH_TOKEN set.");
  }
  const given = /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "";
  // Digests have one length, so the time taken shows neither the token nor how long it is.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  if (timingSafeEqual(digest(given), digest(token))) return;
  const hint = 'Send the value of SITEMAPSMITH_TOKEN as "Authorization: Bearer TOKEN".';
  throw new BadRequest(401, "unauthorized", "The token is missing or wrong.", hint);
}

function failure(error: unknown, onError: ApiOptions["onError"]): Response {
  if (error instanceof BadRequest) {
    const { status, code, message, hint } = error;
    return json(status, { error: { code, message, hint } }, status === 401 ? { "www-authenticate": "Bearer" } : {});
  }
  const status = error instanceof SitemapError ? (STATUSES[error.code] ?? 503) : 500;
  if (status >= 500) onError(error);
  if (!(error instanceof SitemapError)) {
    return json(status, { error: { code: "internal", message: "The request failed. The server's log says why." } });
  }
  const { code, message, hint, findings } = error;
  return json(status, { error: { code, message, hint, findings } }, status >= 500 ? { "retry-after": "5" } : {});
}

function json(status: number, body: object, headers: Record<string, string> = {}): Response {
  return new Response(`${JSON.stringify(body)}\n`, {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store", ...headers },
  });
}
