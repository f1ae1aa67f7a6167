#!/usr/bin/env node
import { CommanderError } from "commander";
import { describeCause, isRefusal, SitemapError, systemCode } from "../base/error.js";
import { learnArguments } from "./given-secrets.js";
import { runProgram } from "./program.js";
import { Terminal } from "./terminal.js";

const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };
/** How long an interrupted command gets to tidy up. */
const GRACE_MS = 10_000;

const interruption = new AbortController();
const terminal = new Terminal(interruption.signal);
let interruptedExitCode = 0;

for (const [signal, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
  process.on(signal, () => {
    if (interruption.signal.aborted) process.exit(exitCode);
    interruptedExitCode = exitCode;
    interruption.abort();
    // A command that waits for input would not notice otherwise.
    process.stdin.destroy();
    setTimeout(() => process.exit(exitCode), GRACE_MS).unref();
  });
}

process.stdout.on("error", (error) => {
  // `| head` closes the pipe once it has enough.
  if (systemCode(error) === "EPIPE") process.exit();
  terminal.alert("error", `Cannot write to stdout: ${describeCause(error)}.`);
  process.exit(2);
});
// With stderr closed there is nobody to tell, and the work can go on.
process.stderr.on("error", () => {});

function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (interruption.signal.aborted) {
    terminal.say("Interrupted.");
    return interruptedExitCode;
  }
  const debug = process.argv.includes("--debug");
  if (error instanceof SitemapError) {
    terminal.findings(error.findings);
    terminal.alert("error", error.message, error.hint);
  } else {
    terminal.alert("error", describeCause(error), debug ? undefined : "Run it again with --debug for the stack trace.");
  }
  // Only the frames: the message of an underlying error may hold a secret.
  for (let link = error; debug && link instanceof Error; link = link.cause) {
    terminal.say([link.name, ...(link.stack?.match(/^ +at .*/gm) ?? [])].join("\n"));
  }
  return error instanceof SitemapError && isRefusal(error) ? 1 : 2;
}

// Nothing is left to wait for, yet the command has not ended.
process.on("beforeExit", () => {
  terminal.alert(
    "error",
    "A promise of the config never settled, so nothing was written.",
    "Look at its sources and its transform.",
  );
  process.exit(2);
});

const argv = process.argv.slice(2);
learnArguments(terminal.secrets, argv);
const exitCode = await runProgram(argv, terminal).catch(reportFailure);
terminal.clearProgress();
// A config's open database pool, or stdin after Ctrl-C, would keep the process alive.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit(exitCode);
