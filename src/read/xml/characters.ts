import { decodeHTMLStrict } from "entities/decode";
import { quote } from "../../base/wording.js";
import { escapeXml } from "../../protocol/escape.js";
import { xmlSafe } from "../../protocol/fields.js";
import { type Complain, replacing } from "../fault.js";

// From XML 1.0, as pieces of regular expressions. Names need the `u` flag.
export const SPACE = "[ \\t\\r\\n]";
const NAME_START =
  ":A-Z_a-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u02ff\\u0370-\\u037d\\u037f-\\u1fff\\u200c\\u200d\\u2070-\\u218f\\u2c00-\\u2fef\\u3001-\\ud7ff\\uf900-\\ufdcf\\ufdf0-\\ufffd\\u{10000}-\\u{effff}";
export const NAME = `[${NAME_START}][${NAME_START}\\-.\\d\\xb7\\u0300-\\u036f\\u203f\\u2040]{0,999}`;
export const FORBIDDEN = "\\0-\\x08\\v\\f\\x0e-\\x1f\\ufffe\\uffff";

const HAS_SPECIAL = new RegExp(`[&\\r${FORBIDDEN}]`);
const SPECIAL = new RegExp(`&(?:(#\\d+|#x[\\da-fA-F]+|[A-Za-z_][\\w.-]{0,60});)?|\\r\\n?|[${FORBIDDEN}]+`, "g");
const FORBIDDEN_RUN = new RegExp(`[${FORBIDDEN}]+`, "g");
const PREDEFINED: ReadonlyMap<string, string> = new Map(
  Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }),
);

/** Turns raw text into the text that it stands for, and reports what XML does not allow in it. */
export class Characters {
  /** Whether a DOCTYPE may have declared entities. They are never expanded. */
  hasDoctype = false;
  readonly #complain: Complain;

  constructor(complain: Complain) {
    this.#complain = complain;
  }

  /** For character data and attribute values. */
  resolve(raw: string, at: number): string {
    if (!HAS_SPECIAL.test(raw)) return raw;
    return raw.replace(SPECIAL, (found, name: string | undefined, index: number) => {
      if (name !== undefined) return PREDEFINED.get(name) ?? this.#reference(found, at + index);
      if (found.startsWith("\r")) return "\n";
      if (found !== "&") return this.#forbidden(found, at + index);
      const edit = replacing(at + index, at + index + 1, "&amp;");
      this.#complain(at + index, {
        value: found,
        message: 'A bare "&" must be escaped.',
        hint: "Write it as &amp;",
        edit,
      });
      return found;
    });
  }

  /** For comments, CDATA sections and the like, where nothing is a reference. */
  literal(raw: string, at: number): string {
    return raw.replace(FORBIDDEN_RUN, (found, index: number) => this.#forbidden(found, at + index));
  }

  #forbidden(found: string, at: number): string {
    const message = `XML cannot carry the character ${quote(found, 8)}.`;
    this.#complain(at, { value: found, message, hint: "Remove it.", edit: replacing(at, at + found.length) });
    return "";
  }

  #reference(found: string, at: number): string {
    if (found.startsWith("&#")) {
      const code = Number(`0${found.slice(2, -1)}`);
      const char = code <= 0x10ffff ? xmlSafe(String.fromCodePoint(code)) : "";
      return char === "" ? this.#forbidden(found, at) : char;
    }
    const meant = decodeHTMLStrict(found);
    if (meant !== found) {
      this.#complain(at, {
        value: found,
        message: `${found} is an entity of HTML, which XML does not know.`,
        hint: `Write the character ${quote(meant)} itself.`,
        edit: replacing(at, at + found.length, escapeXml(meant)),
      });
    } else if (this.hasDoctype) {
      this.#complain(at, {
        value: found,
        message: `The entity ${found} is not expanded.`,
        hint: "Crawlers do not read DTDs. Write its value in its place.",
        loses: true,
      });
    } else {
      this.#complain(at, {
        value: found,
        message: `${found} is not an entity of XML.`,
        hint: 'Write the "&" as &amp;',
        edit: replacing(at, at + 1, "&amp;"),
      });
    }
    return meant;
  }
}
