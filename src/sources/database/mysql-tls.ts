import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import type { SslOptions } from "mysql2";
import { databaseName } from "../../base/database-url.js";
import { cannot, SitemapError } from "../../base/error.js";
import { quote } from "../../base/wording.js";

/** MySQL's own modes, weakest first. */
const MODES = ["disabled", "preferred", "required", "verifyca", "verifyidentity"] as const;
type Mode = (typeof MODES)[number];

/** The spellings of MySQL's and MariaDB's clients, libpq, Prisma, JDBC, Go and SQLAlchemy, as `folded` gives them. */
const ASKS: [parameter: RegExp, mode: Mode][] = [
  [/^sslmode=(?:disabled?|none)$|=(?:false|0|)$/, "disabled"],
  [/^(?:sslmode|tls)=(?:prefer(?:red)?|allow)$/, "preferred"],
  [/^(?:sslmode=required?|sslaccept=acceptinvalidcerts|tls=skipverify|(?:use|require)ssl=(?:true|1))$/, "required"],
  [/^(?:sslmode=verifyca|(?:verifyservercertificate|sslverifycert)=(?:true|1))$/, "verifyca"],
  [/^(?:sslmode=verify(?:identity|full)|sslaccept=strict)$/, "verifyidentity"],
  [/^(?:ssl|tls|sslverifyidentity|sslverifyservercert)=(?:true|1)$/, "verifyidentity"],
];
const ABOUT_TLS = /ssl|tls|certificate/i;
const FILE = /^ssl(ca|rootcert|cert|key)$/;
/** Such as `shop&ssl-mode=REQUIRED`, or a second `?`, which the driver would read as part of something else. */
const ASTRAY = /[?&;][\w-]*(?:ssl|tls)[\w-]*=/i;
const HOW =
  "Use ?ssl-mode= with DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY, and ssl-ca, ssl-cert or ssl-key.";

export interface MysqlTarget {
  /** Without the parameters that `ssl` stands for. */
  uri: string;
  ssl?: SslOptions;
  /** Whether a server without TLS will do. */
  mayFallBack?: boolean;
}

const folded = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
const rank = (mode: Mode): number => MODES.indexOf(mode);

/** Reads what a URL asks of TLS. The driver ignores all but its own `ssl`, and would connect in the clear. */
export function mysqlTarget(uri: string): MysqlTarget {
  const url = URL.parse(uri);
  if (!url) return { uri };
  const refuse = (fault: string, hint = HOW): SitemapError =>
    new SitemapError("usage", `The connection string for ${databaseName(uri)} ${fault}.`, { hint });
  if ([url.pathname, ...url.searchParams.values()].some((part) => ASTRAY.test(part))) {
    throw refuse("has a TLS parameter out of place", "Put ? before the first parameter, and & between them.");
  }
  let mode: Mode = "disabled";
  const files: Record<string, string> = {};
  for (const [name, value] of [...url.searchParams].filter(([given]) => ABOUT_TLS.test(given))) {
    const asked = ASKS.find(([parameter]) => parameter.test(folded(`${name}=${value}`)))?.[1];
    const file = FILE.exec(folded(name))?.[1];
    // The driver's own: its options as JSON, or a profile such as "Amazon RDS".
    if (name === "ssl" && !asked) continue;
    if (asked) mode = rank(asked) > rank(mode) ? asked : mode;
    else if (file) files[file] = readPem(name, value);
    else throw refuse(`has a TLS setting that cannot be honoured: ${quote(name)}`);
    url.searchParams.delete(name, value);
  }
  // Without a key, `sslcert` is Prisma's name for the authority.
  const { key, cert, ca = files.rootcert ?? (key ? undefined : cert) } = files;
  const least = ca ? "verifyca" : key ? "required" : "disabled";
  if (rank(mode) < rank(least)) mode = least;
  if (url.searchParams.has("ssl")) {
    if (rank(mode) > rank("required") || key) throw refuse("sets up TLS twice", "Keep either ssl= or the others.");
    return { uri: url.href };
  }
  // The driver would hold the certificate to the name `localhost` instead.
  if (mode === "verifyidentity" && isIP(url.hostname.replace(/[[\]]/g, ""))) {
    throw refuse("asks to verify the host's name, and has none", "Give the host by name, or use ssl-mode=VERIFY_CA.");
  }
  if (mode === "disabled") return { uri: url.href };
  const checks = { rejectUnauthorized: rank(mode) > rank("required"), verifyIdentity: mode === "verifyidentity" };
  return { uri: url.href, ssl: { ca, ...(key && { key, cert }), ...checks }, mayFallBack: mode === "preferred" };
}

function readPem(name: string, path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (cause) {
    throw cannot("unreadable", `read ${quote(path, 60)}, the file of ${name}`, cause, "Give the path of a PEM file.");
  }
}
