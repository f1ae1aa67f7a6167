import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { serve } from "../support/server.js";

test("a missing driver gives the command that installs it, for a global install too", async () => {
  const cwd = folder({
    "hook.mjs": 'export const resolve = (name, context, next) => next(name.replace(/^pg/, "absent-pg"), context);',
    "without-pg.mjs": 'import { register } from "node:module"; register("./hook.mjs", import.meta.url);',
  });
  const database = (await serve((_, response) => response.end())).origin.replace("http", "postgres");
  const nodeArgs = ["--import", "./without-pg.mjs"];
  const { code, stderr } = await cli(["build", `${database}/shop`, "--query", "select 1"], { cwd, nodeArgs });
  expect(code).toBe(2);
  expect(stderr).toMatch(/Run: npm install pg pg-cursor\n {2}Add --global if/);
});
