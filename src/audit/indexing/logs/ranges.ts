import { readFile } from "node:fs/promises";
import { BlockList, isIP } from "node:net";
import { basename } from "node:path";
import { decodeBytes } from "../../../base/decode.js";
import { cannot, SitemapError } from "../../../base/error.js";
import { isRecord } from "../../../base/json.js";
import { parseJson } from "../../../base/lenient-json.js";
import { quote } from "../../../base/wording.js";
import { privacyOf } from "../../../http/guard.js";
import { detached } from "../../../page/detach.js";
import type { LoggedRequest } from "../../../sources/access-log/request.js";
import type { Bot } from "../story.js";

const MOST_REMEMBERED = 50_000;

type Owner = "engine" | "private" | "other";

const familyOf = (address: string): "ipv4" | "ipv6" => (address.includes(":") ? "ipv6" : "ipv4");

/** The addresses from which one engine crawls. */
export class Ranges {
  readonly #list = new BlockList();
  readonly #owners = new Map<string, Owner>();

  /** Takes the JSON that Google and Bing publish, or one range on each line. */
  async read(file: string): Promise<void> {
    const bytes = await readFile(file).catch((cause: unknown) => {
      throw cannot("unreadable", `read ${quote(file)}`, cause);
    });
    const ranges = rangesIn(await decodeBytes(bytes));
    const hint = "Give the engine's own JSON file, or a list with one range such as 66.249.64.0/27 on each line.";
    if (ranges.length === 0)
      throw new SitemapError("unreadable", `${file} holds no address range, or is damaged JSON.`, { hint });
    for (const range of ranges) {
      const [, address = "", bits] = /^([\da-f:.]+)(?:\/(\d+))?$/i.exec(range) ?? [];
      const allBits = address.includes(":") ? 128 : 32;
      if (!isIP(address) || Number(bits) > allBits) {
        throw new SitemapError("unreadable", `${file} holds ${quote(range, 50)}, which is no address range.`, { hint });
      }
      this.#list.addSubnet(address, Number(bits ?? allBits), familyOf(address));
    }
  }

  /** Behind a proxy the client is the proxy, which adds the address that it saw to those that the visitor claims. */
  sent({ client, forwarded }: LoggedRequest): boolean {
    return this.#holds(client) || this.#holds(forwarded);
  }

  /** Whether the last public address in a text is the engine's. */
  #holds(text: string): boolean {
    const owners = text
      .split(/[\s",=]+/)
      .filter(isIP)
      .map(this.#ownerOf);
    return owners.findLast((owner) => owner !== "private") === "engine";
  }

  readonly #ownerOf = (address: string): Owner => {
    const known = this.#owners.get(address);
    if (known) return known;
    const owner = this.#list.check(address, familyOf(address))
      ? "engine"
      : privacyOf(address) > 0
        ? "private"
        : "other";
    if (this.#owners.size >= MOST_REMEMBERED) this.#owners.clear();
    this.#owners.set(detached(address), owner);
    return owner;
  };
}

function rangesIn(text: string): string[] {
  if (!text.includes("{")) return text.replace(/#.*/g, "").split(/\s+/).filter(Boolean);
  const json = parseJson(text);
  const prefixes: unknown[] = isRecord(json) && Array.isArray(json.prefixes) ? json.prefixes : [];
  return prefixes.filter(isRecord).map(({ ipv4Prefix, ipv6Prefix }) => String(ipv4Prefix ?? ipv6Prefix));
}

/** The engines' files have one shape, so only a file's name says whose it is. */
export async function readRanges(files: readonly string[]): Promise<Partial<Record<Bot, Ranges>>> {
  const ranges: Partial<Record<Bot, Ranges>> = {};
  for (const file of files) {
    const name = basename(file).toLowerCase();
    const isBing = name.includes("bing");
    if (isBing === /google|common-crawlers/.test(name)) {
      throw new SitemapError("usage", `The name of --bot-ranges ${quote(file)} does not say whose ranges it holds.`, {
        hint: "Give each engine a file with google or bing in its name, such as googlebot.json or bingbot.json.",
      });
    }
    const bot = isBing ? "bingbot" : "googlebot";
    ranges[bot] ??= new Ranges();
    await ranges[bot].read(file);
  }
  return ranges;
}
