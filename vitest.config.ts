import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Tests import the compiled package by name, as users do, so Node loads dist/ untransformed.
const server = { deps: { external: [/\/dist\//] } };
// A build in CI says more about its state, and tests must give the same results there.
const env = { CI: "", GITHUB_ACTIONS: "", GITLAB_CI: "" };
// Crawls must not fill the developer's own cache folder.
const XDG_CACHE_HOME = fileURLToPath(new URL("node_modules/.cache", import.meta.url));
const shared = { server, env: { ...env, XDG_CACHE_HOME }, testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // By default one core is left free, which is half of a small machine.
    maxWorkers: "100%",
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/{services,frameworks}/**"] } },
      { test: { ...shared, name: "services", include: ["test/services/**/*.test.ts"], fileParallelism: false } },
      {
        test: {
          ...shared,
          name: "frameworks",
          include: ["test/frameworks/*.test.ts"],
          globalSetup: "test/frameworks/pack.ts",
          fileParallelism: false,
          testTimeout: 600_000,
        },
      },
    ],
  },
});
