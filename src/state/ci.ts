import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** A service that builds each deploy in a fresh checkout, where a state is lost unless something keeps it. */
export interface Ci {
  name: string;
  /** A folder for states that the service brings back for the next build, with no set-up. */
  cache?: string;
  /** How else to keep the state there. Without one, it has to be deployed with the site. */
  fix?: string;
}

/** Where branches share a cache, a preview must not change what production remembers. */
function branchFolder(cache: string, branch = ""): string {
  return join(cache, "sitemapsmith", encodeURIComponent(branch));
}

/** The service that this process runs on. The hosts come last: their tools also set these variables in other CI. */
export function currentCi(): Ci | undefined {
  const { env } = process;
  if (env.GITHUB_ACTIONS) {
    const step = "an actions/cache step for the state's folder, with the run's id in its key and restore-keys";
    return { name: "GitHub Actions", fix: `Add ${step}` };
  }
  if (env.GITLAB_CI) return { name: "GitLab CI", fix: 'Name the state\'s folder under "cache: paths:" of this job' };
  if (env.CIRCLECI) {
    return {
      name: "CircleCI",
      fix: "Add restore_cache, and save_cache with the epoch in its key, for the state's folder",
    };
  }
  if (env.BITBUCKET_BUILD_NUMBER)
    return { name: "Bitbucket Pipelines", fix: "Commit and push the state after each build" };
  if (env.TF_BUILD) {
    const task = "a Cache task for the state's folder, with the build's id in its key and restoreKeys";
    return { name: "Azure Pipelines", fix: `Add ${task}` };
  }
  if (env.NETLIFY_BUILD_BASE) {
    return { name: "Netlify", cache: branchFolder(join(env.NETLIFY_BUILD_BASE, "cache"), env.BRANCH) };
  }
  if (env.CF_PAGES || env.WORKERS_CI) {
    // Of a project's own files, Cloudflare keeps only those of a few frameworks.
    const cache = branchFolder(join(homedir(), ".npm"), env.CF_PAGES_BRANCH ?? env.WORKERS_CI_BRANCH);
    return { name: "Cloudflare", cache: existsSync("package-lock.json") ? cache : undefined };
  }
  // `vercel build` on a developer's machine sets VERCEL alone.
  if (env.VERCEL && env.CI !== undefined)
    return { name: "Vercel", cache: join("node_modules", ".cache", "sitemapsmith") };
  if (env.RENDER) return { name: "Render" };
  const isCi = env.CI !== undefined && !["", "0", "false"].includes(env.CI);
  return isCi ? { name: "CI", fix: "Cache the state between builds, or commit and push it after each" } : undefined;
}
