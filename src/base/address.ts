const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;
/** Any ending would take `products.csv` for a host. */
const ENDING = "com|org|net|edu|gov|info|biz|dev|app|shop|store|blog|site|test|(?!gz|xz|db|js|ts|md)[a-z]{2}";
const HOST_FIRST = new RegExp(
  `^(?:localhost|\\d+(?:\\.\\d+){3}|www\\.[\\w.-]+|\\w[\\w.-]*\\.(?:${ENDING}))(?::\\d+)?(?:/|$)`,
  "i",
);

/** Whether a source or target is an http(s) address, and so no path. */
export function isRemote(target: string): boolean {
  return /^https?:\/\//i.test(target);
}

/** Whether a URL or origin names this machine. */
export function isLoopback(url: string): boolean {
  return LOOPBACK.test(URL.parse(url)?.hostname ?? "");
}

/** The hint for a path that does not exist, if it looks like a site's address without its scheme. */
export function schemeHint(path: string): string | undefined {
  if (!HOST_FIRST.test(path)) return undefined;
  return `For a site, give its scheme too: ${isLoopback(`http://${path}`) ? "http" : "https"}://${path}`;
}

/** The text that a path stands for, or the path itself where its escapes are not UTF-8. */
export function decodePath(path: string): string {
  try {
    return path.includes("%") ? decodeURIComponent(path) : path;
  } catch {
    return path;
  }
}

/** Any URL, a database's too, without the parts that hold secrets. For messages. */
export function redactUrl(url: string): string {
  return url
    .replace(/^([a-z][a-z\d+.-]{0,30}:\/\/)[^/]*@/i, "$1")
    .replace(/([?&](?:\w{0,20}password|pwd|api_?key|\w{0,20}token|\w{0,20}secret)=)[^&#]*/gi, "$1***");
}

export function withoutQuery(url: string): string {
  const mark = url.indexOf("?");
  return mark < 0 ? url : url.slice(0, mark);
}

/** Each escape as one character below 256, whatever encoding the bytes are in. */
export function unescapedBytes(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** A character below 256 as the escape of one byte. */
export function escapeByte(char: string): string {
  return `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
}
