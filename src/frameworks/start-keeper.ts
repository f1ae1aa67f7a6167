// A program of its own. It runs a server, and ends all of the server's processes when its own stdin closes.
import { spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";
import { delimiter, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Launch } from "./framework.js";

const GRACE_MS = 2000;
const POLL_MS = 25;
const isWindows = process.platform === "win32";

const launch: Launch = JSON.parse(process.argv[2] ?? "");
const parts = process.cwd().split(sep);
// As in a script of package.json, the programs of the project and of its workspace are found by name.
const bins = parts.map((_, up) => join(parts.slice(0, parts.length - up).join(sep) + sep, "node_modules", ".bin"));
process.env.PATH = [...bins, process.env.PATH].join(delimiter);

const options = { detached: !isWindows, windowsHide: true, stdio: "pipe" } as const;
const server =
  typeof launch === "string" ? spawn(launch, { ...options, shell: true }) : spawn(process.execPath, launch, options);
for (const stream of [server.stdout, server.stderr]) stream.on("data", (bytes) => process.stderr.write(bytes));
// With the parent gone there is nobody to tell, and the server must still be ended.
process.stderr.on("error", () => {});

/** The process groups of the server and of its descendants, some of which may have left its own. */
function groupsBelow(root: number): number[] {
  const table = spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" }).stdout ?? "";
  const rows = table.split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const [family, groups] = [new Set([root]), new Set([root])];
  for (const member of family) {
    for (const [pid, parent, group] of rows) {
      if (!pid || !group || (parent !== member && group !== member)) continue;
      family.add(pid);
      groups.add(group);
    }
  }
  return [...groups];
}

/** Gives the groups that still had a process to receive it. */
function send(groups: number[], signal: NodeJS.Signals | 0): number[] {
  return groups.filter((group) => {
    try {
      return process.kill(-group, signal);
    } catch {
      return false;
    }
  });
}

async function endTree(root: number): Promise<void> {
  if (isWindows) return void spawnSync("taskkill", ["/pid", String(root), "/T", "/F"], { windowsHide: true });
  let groups = send(groupsBelow(root), "SIGTERM");
  for (let waited = 0; groups.length > 0 && waited < GRACE_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    groups = send(groups, 0);
  }
  send(groups, "SIGKILL");
}

const exitCode = await new Promise<number>((resolve) => {
  server.on("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  process.stdin.on("close", () => resolve(0)).resume();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve(1));
});
if (server.pid !== undefined) await endTree(server.pid);
// The server's last words may still be in the pipes.
await sleep(POLL_MS);
process.stderr.write("", () => process.exit(exitCode));
