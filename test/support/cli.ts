import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { folder } from "./folder.js";

const CLI = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

// The developer's own keys and proxies must never reach a test.
const INHERITED = /^(?:PATH|HOME|TMPDIR|TEMP|TMP|SYSTEMROOT|XDG_CACHE_HOME)$/i;

/** Starts the CLI, by default in an empty folder. It is killed when the test ends. */
export function startCli(args, { cwd = folder(), env = {}, input = "", nodeArgs = [] } = {}) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
  const child = spawn(process.execPath, [...nodeArgs, CLI, ...args], { cwd, env: { ...inherited, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end(input);
  const done = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
  return { child, output, done };
}

/** Runs the CLI to its end: `{ code, signal, stdout, stderr }`. */
export function cli(args, options) {
  return startCli(args, options).done;
}
