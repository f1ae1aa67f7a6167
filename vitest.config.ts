import { defineConfig } from "vitest/config";

// Tests import the compiled package by name, as users do, so Node loads dist/ untransformed.
const shared = { server: { deps: { external: [/\/dist\//] } }, testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/services/**"] } },
      { test: { ...shared, name: "services", include: ["test/services/**/*.test.ts"], fileParallelism: false } },
    ],
  },
});
