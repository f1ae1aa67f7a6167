import type { HostName } from "../options/common.js";
import type { HostModule } from "./host.js";

/** What gives a host away. Its rules are loaded only then. */
export interface Signs {
  title: string;
  /** The endings of the addresses that it hands out. */
  domains: string[];
  /** Set in its own builds. */
  variables: string[];
  /** In the order in which it looks for them. */
  configs: string[];
  /** Whether it reads `_redirects` and `_headers`. */
  hasRuleFiles?: true;
  load(): Promise<HostModule>;
}

export const HOSTS: Record<HostName, Signs> = {
  netlify: {
    title: "Netlify",
    domains: [".netlify.app"],
    variables: ["NETLIFY"],
    configs: ["netlify.toml"],
    hasRuleFiles: true,
    load: () => import("./netlify.js"),
  },
  cloudflare: {
    title: "Cloudflare",
    domains: [".pages.dev", ".workers.dev"],
    variables: ["CF_PAGES", "WORKERS_CI"],
    configs: ["wrangler.json", "wrangler.jsonc", "wrangler.toml"],
    hasRuleFiles: true,
    load: () => import("./cloudflare.js"),
  },
  vercel: {
    title: "Vercel",
    domains: [".vercel.app"],
    variables: ["VERCEL"],
    configs: ["vercel.json"],
    load: () => import("./vercel.js"),
  },
  firebase: {
    title: "Firebase",
    domains: [".web.app", ".firebaseapp.com"],
    variables: [],
    configs: ["firebase.json"],
    load: () => import("./firebase.js"),
  },
  "github-pages": {
    title: "GitHub Pages",
    domains: [".github.io"],
    variables: [],
    configs: [],
    load: () => import("./github-pages.js"),
  },
};
