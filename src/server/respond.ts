import { decodePath } from "../base/address.js";
import type { HandlerOptions } from "../options/live.js";
import { originOf } from "../protocol/url.js";
import type { Layout } from "../sitemap/index.js";

/** Answers GET and HEAD for a sitemap's files, and 404 for every other path. */
export type SitemapHandler = (request: Request) => Promise<Response>;

type ServingOptions = Pick<HandlerOptions, "compress" | "onError"> & { ttl: number };

type Bytes = Uint8Array<ArrayBuffer>;

/** A file's bytes. They are compressed once, when first asked for. */
export class FileBody {
  readonly bytes: Bytes;
  readonly version: string;
  #gzipped: Promise<ArrayBuffer> | undefined;

  constructor(bytes: Bytes, version: string) {
    this.bytes = bytes;
    this.version = version;
  }

  /** Versioned by its content, so that every instance of an app gives the same ETag. */
  static async of(bytes: Bytes): Promise<FileBody> {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes), 0, 12);
    return new FileBody(bytes, Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }

  async gzipped(): Promise<Bytes> {
    this.#gzipped ??= new Response(
      new Blob([this.bytes]).stream().pipeThrough(new CompressionStream("gzip")),
    ).arrayBuffer();
    return new Uint8Array(await this.#gzipped);
  }
}

/** A file whose version is known before its bytes are, so that a 304 reads nothing. */
export interface FoundFile {
  version: string;
  read(): FileBody | Promise<FileBody | undefined>;
}

/** Finds a file by its path below the files' address. "unavailable": there is no sitemap to look in. */
export type FindFile = (path: string) => Promise<FoundFile | "unavailable" | undefined>;

const MAX_AGE = 365 * 86_400;
const RETRY_AFTER = "30";

/** The HTTP side of a sitemap: paths, methods, types, ETag, gzip and caching. */
export function fileHandler(layout: () => Layout, options: ServingOptions, find: FindFile): SitemapHandler {
  const { ttl, compress = !hostCompresses(), onError } = options;
  const cacheControl = `public, max-age=${Math.min(Math.floor(ttl), MAX_AGE)}`;
  // Weak, because the plain and the compressed form share it.
  const cacheHeaders = (version: string): Record<string, string> => ({
    etag: `W/"${version}"`,
    "cache-control": cacheControl,
    vary: "Accept-Encoding",
  });

  async function answer(request: Request, path: string): Promise<Response> {
    const file = await find(path);
    if (file === "unavailable") return unavailable(request);
    if (file && namesVersion(request.headers.get("if-none-match"), file.version)) {
      return new Response(null, { status: 304, headers: cacheHeaders(file.version) });
    }
    const body = await file?.read();
    if (!body) return plain(request, 404, "Not found.");
    const gzip = compress && acceptsGzip(request.headers.get("accept-encoding"));
    const bytes = gzip ? await body.gzipped() : body.bytes;
    const headers = {
      ...cacheHeaders(body.version),
      "content-type": `${/\.txt$/i.test(path) ? "text/plain" : "application/xml"}; charset=utf-8`,
      "content-length": String(bytes.length),
      ...(gzip && { "content-encoding": "gzip" }),
    };
    return new Response(request.method === "HEAD" ? null : bytes, { headers });
  }

  return async (request) => {
    const path = filePathOf(request.url, layout());
    if (path === undefined) return plain(request, 404, "Not found.");
    if (request.method !== "GET" && request.method !== "HEAD") {
      return plain(request, 405, "A sitemap answers GET and HEAD.", { allow: "GET, HEAD" });
    }
    try {
      return await answer(request, path);
    } catch (error) {
      onError?.(error);
      return unavailable(request);
    }
  };
}

/** A request's path without the site's base path, which a proxy or a router may have removed already. */
export function pathBelow(base: string, url: string): string {
  const folder = base.slice(originOf(base).length);
  const { pathname } = new URL(url);
  return decodePath(pathname.slice(pathname.startsWith(folder) ? folder.length : 1));
}

/** Tells by the name alone whether a request can be for one of the files, so that other requests start no work. */
function filePathOf(url: string, { filesUrl, stem, alwaysIndexed }: Layout): string | undefined {
  const path = pathBelow(filesUrl, url);
  // Only a sitemap that is split into groups has files in folders.
  const name = alwaysIndexed ? path.slice(path.lastIndexOf("/") + 1) : path;
  return name.startsWith(stem) && /^(?:-[^/]+)?\.(?:xml|txt)$/i.test(name.slice(stem.length)) ? path : undefined;
}

function namesVersion(ifNoneMatch: string | null, version: string): boolean {
  return ifNoneMatch !== null && (ifNoneMatch === "*" || ifNoneMatch.includes(`"${version}"`));
}

/** These hosts take every body for plain and compress it, so one that is gzipped already would arrive unreadable. */
function hostCompresses(): boolean {
  // Spelt out in full, which is the form that Next's bundler fills in.
  const underNext = typeof process !== "undefined" && Boolean(process.env.NEXT_RUNTIME);
  const { navigator } = globalThis as { navigator?: { userAgent?: string } };
  return underNext || "EdgeRuntime" in globalThis || navigator?.userAgent === "Cloudflare-Workers";
}

function acceptsGzip(acceptEncoding: string | null): boolean {
  const codings = (acceptEncoding ?? "").toLowerCase().replace(/\s/g, "").split(",");
  const named = (name: string): string | undefined => codings.find((coding) => coding.split(";")[0] === name);
  const choice = named("gzip") ?? named("*");
  return choice !== undefined && !/;q=0(?:\.0*)?$/.test(choice);
}

function unavailable(request: Request): Response {
  return plain(request, 503, "The sitemap is not available yet.", { "retry-after": RETRY_AFTER });
}

function plain(request: Request, status: number, text: string, headers: Record<string, string> = {}): Response {
  return new Response(request.method === "HEAD" ? null : `${text}\n`, {
    status,
    headers: { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store", ...headers },
  });
}
