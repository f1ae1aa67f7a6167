// `sid` is also a story or store id, so it counts only with a value as long as a session's.
const SESSION =
  /^(?:(?:phpsessid|jsessionid|aspsessionid\w*|session_?id|sessid|cfid|cftoken|oscsid|zenid)(?:=|$)|sid=[a-z\d]{24,}$)/i;
const TRACKING =
  /^(?:(?:utm|mtm|hsa)_\w+|pk_(?:campaign|kwd|source|medium|content|cid)|gclid|gclsrc|gbraid|wbraid|gad_source|gad_campaignid|dclid|srsltid|fbclid|igshid|msclkid|yclid|twclid|ttclid|li_fat_id|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc|_hsmi)(?:=|$)/i;
const PATH_SESSION = /;(jsessionid|phpsessid)=[^/;?]*/gi;

export interface ParameterOptions {
  /** Query parameters to remove, besides the built-in session and tracking ones. */
  dropParam?: readonly string[];
  /** Parameters to keep although they are on the built-in list. */
  keepParam?: readonly string[];
}

export function parameterName(parameter: string): string {
  const equals = parameter.indexOf("=");
  return equals < 0 ? parameter : parameter.slice(0, equals);
}

function splitQuery(url: string): [address: string, parameters: string[]] {
  const mark = url.indexOf("?");
  return mark < 0 ? [url, []] : [url.slice(0, mark), url.slice(mark + 1).split("&")];
}

/** The name of the session parameter in a URL without a fragment, if it has one. */
export function sessionParameter(url: string): string | undefined {
  const [address, parameters] = splitQuery(url);
  const found = parameters.find((parameter) => SESSION.test(parameter)) ?? address.match(PATH_SESSION)?.[0]?.slice(1);
  return found === undefined ? undefined : parameterName(found);
}

/** Makes the function that removes session and tracking parameters from a URL without a fragment. */
export function parameterFilter({ dropParam = [], keepParam = [] }: ParameterOptions): (url: string) => string {
  const spellings = (names: readonly string[]): Set<string> =>
    new Set(names.flatMap((name) => [name.toLowerCase(), encodeURIComponent(name).toLowerCase()]));
  const dropped = spellings(dropParam);
  const kept = spellings(keepParam);

  function stays(parameter: string): boolean {
    const name = parameterName(parameter).toLowerCase();
    if (kept.has(name)) return true;
    return parameter !== "" && !dropped.has(name) && !SESSION.test(parameter) && !TRACKING.test(parameter);
  }

  return (url) => {
    if (!url.includes("?") && !url.includes(";")) return url;
    const [address, parameters] = splitQuery(url);
    const query = parameters.filter(stays).join("&");
    const bare = address.replace(PATH_SESSION, (whole, name: string) => (kept.has(name.toLowerCase()) ? whole : ""));
    return query === "" ? bare : `${bare}?${query}`;
  };
}
