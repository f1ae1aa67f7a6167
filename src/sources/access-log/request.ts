/** One line of an access log. */
export interface LoggedRequest {
  /** Epoch milliseconds, or NaN. */
  time: number;
  /** Empty, like `target`, where the client sent no HTTP. */
  method: string;
  /** The path and query, or a whole URL. */
  target: string;
  status: number;
  /** The host that the client asked for. */
  host: string | undefined;
  /** The name of the virtual host that answered, which may have aliases. */
  server: string | undefined;
  scheme: string | undefined;
  /** Text that holds the user agent. Undefined if the format has none. */
  agent: string | undefined;
  /** Text that holds the client's address, and text that holds the addresses that a proxy passed on. Never show them. */
  client: string;
  forwarded: string;
}

/** The method and target of `GET /a HTTP/1.1`. */
export function splitRequestLine(line: string): [method: string, target: string] {
  const [, method = "", target = ""] = /^([A-Z]+) (\S+)(?: HTTP\/[\d.]+)?$/.exec(line) ?? [];
  return [method, target];
}

/** A request's target as an address that is still to be spelt. */
export function requestedUrl(target: string, origin: string): string {
  return target.startsWith("/") ? origin + target : target;
}

/** A host's name in lower case, without its port. */
export function hostName(host: string): string {
  return host.toLowerCase().replace(/\.?(?::\d+)?$/, "");
}
