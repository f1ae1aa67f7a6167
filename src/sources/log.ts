import { decodePath, withoutQuery } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { UrlTable } from "../base/url-table.js";
import { countOf, formatNumber } from "../base/wording.js";
import { kindOfName } from "../page/kind.js";
import { parameterName } from "../protocol/parameters.js";
import { Site } from "../protocol/site.js";
import { spellUrl } from "../protocol/url.js";
import { ASSET } from "./access-log/assets.js";
import { LOG_FORMATS, logParser } from "./access-log/parser.js";
import { hostName, type LoggedRequest, requestedUrl } from "./access-log/request.js";
import { blocksOf, type Text } from "./lines.js";
import { loseRow, type Rows, type SourceContext } from "./source.js";

/** The pages that an access log shows were served. Nothing else of a line is kept or shown. */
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
  const parse = logParser();
  const host = new URL(site.origin).hostname;
  let requests = 0;
  let served = 0;
  for await (const { text, firstLine } of blocksOf(input, file)) {
    const rows: string[] = [];
    const lines: number[] = [];
    for (const [at, found] of text.split("\n").entries()) {
      const line = firstLine + at;
      const request = parse(found);
      if (request === "bad")
        loseRow(context, { rule: "row-invalid", message: `The line is not in ${LOG_FORMATS}.`, file, line });
      if (typeof request === "string") continue;
      requests++;
      const url = hostName(request.host ?? request.server ?? host) === host ? servedUrl(request, site) : undefined;
      if (url === undefined) continue;
      served++;
      if (seen.size !== seen.add(url)) continue;
      const refusal = refusalOf(url, site, context);
      // A query may hold a token or an e-mail address.
      if (refusal) context.skip(...refusal, { file, line, url: withoutQuery(url) });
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
function servedUrl(request: LoggedRequest, site: Site): string | undefined {
  if (request.method !== "GET" || (request.status !== 200 && request.status !== 304)) return undefined;
  const spelt = spellUrl(requestedUrl(request.target.replace(/^\/+/, "/"), site.origin));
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
