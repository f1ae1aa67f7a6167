import { decodePath } from "./address.js";
import { isFields } from "./json.js";
import { printable } from "./wording.js";

const MASK = "***";
/** After `user:`, anything up to an `@` that is no port. A second `@` before the path is still the password's. */
const URL_PASSWORD = /(:\/\/?[^\s:/@"<[]{0,200}:)(?!\d*[/?#])(?:[^\s"<>/]{1,500}|[^\s"<>]{1,500}?)@/g;
const PASSWORD_SETTING = /(password=|\bpwd=)[^\s&;"<]+/gi;

/** Any text, without the passwords that can be known by their place in a URL or a connection string. */
export function hidePasswords(text: string): string {
  const hidden = text.includes("@") ? text.replace(URL_PASSWORD, `$1${MASK}@`) : text;
  return hidden.includes("=") ? hidden.replace(PASSWORD_SETTING, `$1${MASK}`) : hidden;
}

/** A secret is known by what stands around it, so that a password such as `shop` spoils no other word. */
interface Secret {
  before: string;
  value: string;
  after: string;
}

const CREDENTIALS = /^(?:.*?:\/\/)?([^\s:/@=]*:)(?![/\\])(.+)@/s;
const TOKEN_AS_USER = /(https?:\/\/)([^\s:/@?#]+)@/i;
const SECRET_SETTING = /((?:password|\bpwd|api_?key|token|secret)=)([^&]+)/gi;
const CREDENTIAL_HEADER = /auth|cookie|token|key|secret|bypass|password|signature|session/i;
/** A credential this long is hidden wherever it stands, since a site may send it back in an address. */
const MIN_UNMISTAKABLE = 12;

/** The secrets that one run was given, and the means to keep them out of what it says. */
export class Secrets {
  readonly #known: Secret[] = [];

  /** Takes note of the credentials in a URL or connection string, however badly it is written. */
  learnAddress(text: string): void {
    const url = /^https?:/i.test(text) ? URL.parse(text) : null;
    // In `http://localhost:3000/@ann`, nothing is a password.
    const [, user, password] = (url && !url.password ? TOKEN_AS_USER : CREDENTIALS).exec(text) ?? [];
    if (user && password) this.learn(password, user, "@");
    for (const [, name = "", value = ""] of text.matchAll(SECRET_SETTING)) this.learn(value, name);
  }

  /** Takes note of the value in `Name: value`. */
  learnHeader(line: string): void {
    const [, name = "", value = ""] = /^([^:]+:\s*)(.*)$/s.exec(line.trim()) ?? [];
    this.learn(value, name);
    if (!CREDENTIAL_HEADER.test(name)) return;
    for (const part of value.split(/[\s;]+/).map((word) => word.replace(/^[\w.-]+=(?!=|$)/, ""))) {
      if (part.length >= MIN_UNMISTAKABLE) this.learn(part);
    }
  }

  learn(secret: string, before = "", after = ""): void {
    for (const value of new Set([secret, printable(secret), decodePath(secret)])) {
      if (value !== "") this.#known.push({ before, value, after });
    }
  }

  hide(text: string): string {
    return hidePasswords(this.#known.reduce(without, text));
  }

  /** Changes a result in place, before any format escapes or cuts its text. */
  hideIn<Data>(data: Data): Data {
    if (!isFields(data) || ArrayBuffer.isView(data)) return data;
    for (const key of Array.isArray(data) ? data.keys() : Object.keys(data)) {
      const value = data[key];
      const hidden = typeof value === "string" ? this.hide(value) : this.hideIn(value);
      if (hidden !== value) Reflect.set(data, key, hidden);
    }
    return data;
  }
}

/** Also finds the start of a secret in a value that a message has cut short. */
function without(text: string, { before, value, after }: Secret): string {
  if (!text.includes(before + value.charAt(0))) return text;
  const hidden = text.replaceAll(before + value + after, () => before + MASK + after);
  if (before === "" || !hidden.includes("…")) return hidden;
  const cutPieces = hidden.split("…").map((piece, index, pieces) => {
    const end = piece.lastIndexOf(before + value.charAt(0)) + before.length;
    const isCut = index < pieces.length - 1 && end >= before.length && value.startsWith(piece.slice(end));
    return isCut ? piece.slice(0, end) + MASK : piece;
  });
  return cutPieces.join("…");
}
