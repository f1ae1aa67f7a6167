import { expect, test } from "vitest";
import { paths, SITE } from "../support/build.js";
import { startCli } from "../support/cli.js";

test.each(["check", "list"])("Ctrl-C ends %s while it waits for more input", async (command) => {
  const { child, done } = startCli([command, "-"], { input: null });
  // More than a pipe holds, so the write ends only once the command is reading.
  const input = paths(30_000).map((path) => `${SITE}${path}\n`);
  await new Promise((written) => child.stdin.write(input.join(""), written));
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stderr: "Interrupted.\n" });
});
