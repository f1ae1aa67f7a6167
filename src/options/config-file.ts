import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Jiti } from "jiti";
import type { ParseError } from "jsonc-parser";
import { describeCause, SitemapError } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { commandSettings } from "./config.js";
import type { Schema, Settings } from "./schema.js";

const CONFIG_FILES = ["ts", "js", "mjs", "json"].map((extension) => `sitemapsmith.config.${extension}`);

export function findConfigFile(): string | undefined {
  return CONFIG_FILES.find((name) => existsSync(name));
}

/** What the config file, if there is one, says to a command. */
export async function configuredSettings(command: string, schema: Schema, file = findConfigFile()): Promise<Settings> {
  return file === undefined ? {} : commandSettings(await loadConfigFile(file), file, command, schema);
}

async function loadConfigFile(file: string): Promise<Settings> {
  let config: unknown;
  try {
    const bytes = await readFile(file);
    config = /\.json$/i.test(file) ? await readJson(bytes) : await importModule(file);
  } catch (cause) {
    throw new SitemapError("config", `Cannot load ${file}: ${describeCause(cause)}`, { cause });
  }
  if (isRecord(config)) return config;
  throw new SitemapError("config", `${file} does not hold an object of settings.`, {
    hint: 'In a script, write: export default defineConfig({ site: "https://example.com" })',
  });
}

async function importModule(file: string): Promise<unknown> {
  const module = await (await loaderFor(file)).import<{ default?: unknown }>(resolve(file));
  return "default" in module ? module.default : module;
}

async function loaderFor(file: string): Promise<Jiti> {
  const { createJiti } = await import("jiti");
  // The alias lets a config import `defineConfig` when the CLI is installed globally or run through npx.
  const alias = { sitemapsmith: fileURLToPath(new URL("../index.js", import.meta.url)) };
  const options = { alias, fsCache: false, interopDefault: false };
  try {
    // A config takes its URLs from the app's modules, which import each other by aliases such as `@/lib/db`.
    return createJiti(import.meta.url, { ...options, tsconfigPaths: dirname(resolve(file)) });
  } catch {
    // A tsconfig.json may extend a file that the framework has yet to write, and most configs need no alias.
    return createJiti(import.meta.url, options);
  }
}

/** In any encoding, and with comments and trailing commas. */
async function readJson(bytes: Buffer): Promise<unknown> {
  const [{ decodeBytes }, { parseJson }] = await Promise.all([
    import("../base/decode.js"),
    import("../base/lenient-json.js"),
  ]);
  const text = (await decodeBytes(bytes)).replace(/\r\n?/g, "\n");
  const config = parseJson(text);
  if (config !== undefined) return config;
  const errors: ParseError[] = [];
  const mended: unknown = (await import("jsonc-parser")).parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return mended;
  // Only the line is named, since the text there may hold a secret header.
  const { offset } = errors[0];
  const place = offset < text.length ? ` on line ${text.slice(0, offset).split("\n").length}` : ": it ends too early";
  throw new Error(`it is not valid JSON${place}.`);
}
