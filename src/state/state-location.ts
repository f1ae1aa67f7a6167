import { statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { decodePath, redactUrl } from "../base/address.js";
import { cannot, describeCause, invalidOption } from "../base/error.js";
import { hashText } from "../base/hash.js";
import type { RunOptions } from "../base/progress.js";
import type { HttpResponse } from "../http/response.js";
import type { CrawlOptions } from "../options/common.js";
import { spellUrl } from "../protocol/url.js";
import { FolderOutput } from "../publish/folder-output.js";
import { isBucket, isInside, type Output } from "../publish/output.js";
import { storedChunks } from "../read/bytes.js";
import { stemOf } from "../sitemap/index.js";
import { type StateFile, unusableState } from "./state-format.js";

export const STATE_FOLDER = ".sitemapsmith";
const MAX_REMOTE_BYTES = 2 * 1024 ** 3;
/** A state under such a name would replace a page, a sitemap or robots.txt. */
const SITE_FILE = /\.(?:xml|gz|html?)$|(?:^|\/)robots\.txt$/i;

/** One file for each site and output. The output counts relative to the current folder, so checkouts can move. */
export function defaultStatePath(siteBase: string, out: string, name: string | undefined): string {
  const output = isBucket(out) ? out.replace(/\/$/, "") : relative(".", resolve(out)).replaceAll(sep, "/");
  const label = `${new URL(siteBase).host}-${basename(output)}`.replace(/[^\w.-]+/g, "-").replace(/[-.]+$/, "");
  const identity = hashText([siteBase, output, stemOf(name)].join("\n")).slice(0, 8);
  return join(STATE_FOLDER, `${label.slice(0, 80)}-${identity}.state`);
}

/** The folder of a local state, with a lock for that file alone. */
export function stateOutput(path: string, run: RunOptions): Output {
  return new FolderOutput(dirname(path), "state", run, `.${basename(path)}.tmp`);
}

export function localState(path: string): StateFile | undefined {
  if (!statSync(path, { throwIfNoEntry: false })) return undefined;
  return {
    name: path,
    async *chunks(): AsyncGenerator<Uint8Array> {
      try {
        yield* storedChunks(path, true);
      } catch (cause) {
        throw cannot("state", `read the state ${path}`, cause);
      }
    },
  };
}

/** A local state's name in its folder. `taken` are other files of the build. */
export function localStateName(path: string, taken: readonly string[]): string {
  const name = basename(path);
  if (name !== "" && !SITE_FILE.test(name) && !taken.some((other) => resolve(other) === resolve(path))) return name;
  throw invalidOption("--state", path, "a file of its own, such as sitemap.state");
}

/** Where in the output a state that lives at this address is written. */
export function remoteStatePath(address: string, filesUrl: string): string {
  const url = spellUrl(address)?.replace(/[?#].*/, "") ?? "";
  const path = decodePath(url.startsWith(filesUrl) ? url.slice(filesUrl.length) : url.slice(url.lastIndexOf("/") + 1));
  if (isInside(path) && !SITE_FILE.test(path)) return path;
  throw invalidOption(
    "--state",
    redactUrl(address),
    "the address of a file of its own, such as https://example.com/sitemap.state",
  );
}

/** Undefined only for a 404: some hosts answer a missing file in other ways, and those cannot be told from a fault. */
export async function remoteState(
  address: string,
  options: RunOptions & { crawl?: CrawlOptions },
): Promise<StateFile | undefined> {
  const name = redactUrl(address);
  const { withClient } = await import("../http/client.js");
  // A cached copy would bring back dates and changes that a later deploy has settled.
  const request = { headers: { "cache-control": "no-cache" } };
  const reply = await withClient(
    address,
    { ...options.crawl, signal: options.signal, onProgress: options.onProgress },
    (client) => client.fetch(address, readWhole, request),
  ).catch((error: unknown) => {
    options.signal?.throwIfAborted();
    throw unusableState(name, `cannot be fetched: ${describeCause(error).replace(/\.$/, "")}`, "Try again");
  });
  if (reply.status === 404) return undefined;
  if (reply.status !== 200)
    throw unusableState(name, `answered with HTTP ${reply.status}`, "Try again if it has been deployed before");
  return { name, chunks: () => reply.chunks };
}

async function readWhole(response: HttpResponse): Promise<{ status: number; chunks: Uint8Array[] }> {
  const chunks: Uint8Array[] = [];
  if (response.status === 200) for await (const chunk of response.chunks(MAX_REMOTE_BYTES)) chunks.push(chunk);
  return { status: response.status, chunks };
}
