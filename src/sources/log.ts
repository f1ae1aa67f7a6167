import { decodePath } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { UrlTable } from "../base/url-table.js";
import { countOf, formatNumber } from "../base/wording.js";
import { kindOfName } from "../page/kind.js";
import { parameterName } from "../protocol/parameters.js";
import { Site } from "../protocol/site.js";
import { spellUrl } from "../protocol/url.js";
import { LOG_LINE } from "./detect.js";
import { blocksOf, type Text } from "./lines.js";
import { loseRow, type Rows, type SourceContext } from "./source.js";
import { isRemark } from "./table/cells.js";

const ASSET =
  /\.(?:[cm]?js|css|map|json|webmanifest|wasm|xml|xsl|rss|atom|txt|csv|ico|png|jpe?g|gif|webp|avif|svg|bmp|tiff?|heic|woff2?|[ot]tf|eot|mp[34]|m4[av]|m3u8|webm|og[gv]|wav|mov|avi|vtt|swf|zip|gz|tgz|bz2|xz|br|7z|rar|tar|exe|dmg|apk|iso|sql|bak|log)$|\/\.|^\/_next\/|\/wp-json(?:\/|$)/i;

/** The pages that an Apache or nginx access log shows were served. Nothing else of a line is kept or shown. */
export function readLog(input: Text, name: string, context: SourceContext): AsyncIterable<Rows> {
  const { site, include, verify } = context.options;
  if (!include?.length && !verify) {
    throw new SitemapError("usage", `${name} is an access log, which can hold private URLs.`, {
      hint: "Name the public parts with --include, as in --include '/blog/**', or fetch and judge each URL with --verify.",
    });
  }
  if (site === undefined) {
    throw new SitemapError("usage", `${name} is an access log, which does not give the site's address.`, {
      hint: "Add it, as in --site https://example.com",
    });
  }
  return pagesOf(input, new Site(site, context.options), name, context);
}

async function* pagesOf(input: Text, site: Site, file: string, context: SourceContext): AsyncGenerator<Rows> {
  const seen = new UrlTable();
  let requests = 0;
  let served = 0;
  for await (const { text, firstLine } of blocksOf(input, file)) {
    const rows: string[] = [];
    const lines: number[] = [];
    for (const [at, found] of text.split("\n").entries()) {
      const line = firstLine + at;
      const match = LOG_LINE.exec(found);
      if (!match) {
        if (found.trim() === "" || isRemark(found)) continue;
        loseRow(context, {
          rule: "row-invalid",
          message: "The line is not in common or combined log format.",
          file,
          line,
        });
        continue;
      }
      requests++;
      const url = servedUrl(match, site);
      if (url === undefined) continue;
      served++;
      if (seen.size !== seen.add(url)) continue;
      const refusal = refusalOf(url, site, context);
      // A query may hold a token or an e-mail address.
      if (refusal) context.skip(...refusal, { file, line, url: url.replace(/\?.*/, "") });
      else {
        rows.push(url);
        lines.push(line);
      }
    }
    yield { rows, lines };
  }
  const answered = `${formatNumber(served)} answered a GET for the site with 200 or 304`;
  context.note(`Of ${countOf(requests, "request")} in ${file}, ${answered}.`);
}

/** The cleaned URL of a request that the site answered with its content. */
function servedUrl([, virtualHost, request = "", status]: RegExpExecArray, site: Site): string | undefined {
  const target = status === "200" || status === "304" ? /^GET (\S+)(?: HTTP\/[\d.]+)?$/.exec(request)?.[1] : undefined;
  if (target === undefined || (virtualHost && virtualHost.toLowerCase() !== new URL(site.origin).hostname))
    return undefined;
  // Servers write bytes beyond ASCII as \xC3, and Apache puts a backslash before a quote.
  const escaped = target.replace(/\\x([\da-f]{2})|\\(.)/gi, (_, hex, char) => (hex ? `%${hex.toUpperCase()}` : char));
  const spelt = spellUrl(escaped.startsWith("/") ? site.origin + escaped.replace(/^\/+/, "/") : escaped);
  const url = spelt && site.clean(spelt);
  return url && site.contains(url) ? url : undefined;
}

function refusalOf(url: string, site: Site, { options }: SourceContext): [reason: string, detail: string] | undefined {
  const path = site.pathOf(url);
  if (ASSET.test(path)) return ["not-a-page", "it is an asset"];
  if (kindOfName(path) === "document" && !options.documents)
    return ["not-a-page", "documents are listed only with --documents"];
  const query = url.indexOf("?");
  if (query < 0) return undefined;
  const kept = options.keepParam?.map((name) => name.toLowerCase()) ?? [];
  const names = url.slice(query + 1).split("&");
  const isKept = names.every((parameter) => kept.includes(decodePath(parameterName(parameter)).toLowerCase()));
  return isKept ? undefined : ["query", "it has a query parameter that --keep-param does not name"];
}
