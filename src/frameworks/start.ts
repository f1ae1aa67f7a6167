import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { SitemapError } from "../base/error.js";
import { countOf } from "../base/wording.js";
import { ownServers } from "../http/own-servers.js";
import type { BuildOptions } from "../options/build.js";
import type { Launch } from "./framework.js";
import { ownProgram } from "./launch.js";

const WAIT_SECONDS = 60;
const POLL_MS = 100;
const OUTPUT_KEPT = 4000;
const LINES_SHOWN = 20;

export interface RunningServer {
  origin: string;
  /** Also aborted when the server dies. */
  signal: AbortSignal;
}

/** Starts a server on a free port, waits for its first answer, does the work, and ends all of its processes. */
export async function withServer<T>(
  launch: Launch,
  { signal: interruption, crawl }: Pick<BuildOptions, "signal" | "crawl">,
  work: (server: RunningServer) => Promise<T>,
): Promise<T> {
  const port = await freePort();
  const name = typeof launch === "string" ? `The server "${launch}"` : "The app's server";
  // The keeper ends the server when its stdin closes, which the system does even if this process is killed.
  const keeper = spawn(process.execPath, [ownProgram("start-keeper"), JSON.stringify(launch)], {
    // A framework's own server is for us alone, so it is kept off the network.
    env: { ...process.env, PORT: String(port), ...(typeof launch !== "string" && { HOST: "127.0.0.1" }) },
    detached: true,
    windowsHide: true,
  });
  let output = "";
  for (const stream of [keeper.stdout, keeper.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-OUTPUT_KEPT);
    });
  }
  const death = new AbortController();
  const ended = once(keeper, "close").then(([code]) => death.abort(`ended with exit code ${code}`));
  // Some servers listen on IPv6 alone.
  const origin = `http://localhost:${port}`;
  const signal = AbortSignal.any([death.signal, ...(interruption ? [interruption] : [])]);
  let isUp = false;
  ownServers.add(origin);
  try {
    const seconds = crawl?.timeout ?? WAIT_SECONDS;
    isUp = await answers(origin, AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(seconds * 1000))]));
    if (isUp) return await work({ origin, signal });
    throw new SitemapError("network", `${name} did not answer on port ${port} in ${countOf(seconds, "second")}.`, {
      hint: "It must listen on the port in the variable PORT. If it is only slow, raise --timeout.",
    });
  } catch (error) {
    interruption?.throwIfAborted();
    if (death.signal.aborted) {
      const when = isUp ? "while it was being crawled" : "before it answered";
      throw new SitemapError("network", `${name} ${death.signal.reason} ${when}.${lastOutput(output)}`, {
        hint: "It must stay in the foreground, and needs the variables that it has in production.",
      });
    }
    if (!(error instanceof SitemapError) || error.code !== "network") throw error;
    throw new SitemapError("network", error.message + lastOutput(output), { hint: error.hint, cause: error });
  } finally {
    ownServers.delete(origin);
    keeper.stdin.destroy();
    await ended;
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function answers(origin: string, signal: AbortSignal): Promise<boolean> {
  while (!signal.aborted) {
    try {
      await (await fetch(`${origin}/robots.txt`, { redirect: "manual", signal })).body?.cancel();
      return true;
    } catch {
      await sleep(POLL_MS);
    }
  }
  return false;
}

function lastOutput(output: string): string {
  const lines = stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "");
  if (lines.length === 0) return " The server printed nothing.";
  return [" The server's last output:", ...lines.slice(-LINES_SHOWN)].join("\n  ");
}
