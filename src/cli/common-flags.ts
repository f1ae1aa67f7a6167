import type { Flag } from "./command.js";

export const SITE_FLAG: Flag = { spec: "--site <url>", help: "the site's public address, base path included" };

export const JSON_FLAG: Flag = { spec: "--json", help: "print the result as JSON" };

/** For every command that may fetch a sitemap. */
export const REQUEST_FLAGS: Flag[] = [
  {
    spec: "--header <line>",
    key: "crawl.header",
    type: "list",
    help: 'send "Name: value" to the target\'s origin; repeatable',
  },
  { spec: "--user-agent <text>", key: "crawl.userAgent", help: "the User-Agent to send" },
  { spec: "--timeout <seconds>", key: "crawl.timeout", type: "number", help: "time allowed for one request" },
  { spec: "--concurrency <n>", key: "crawl.concurrency", type: "integer", help: "requests in flight at once" },
  { spec: "--rate <n>", key: "crawl.rate", type: "number", help: "most requests a second to one host" },
];

export const BROWSER_FLAG: Flag = {
  spec: "--browser <program>",
  key: "crawl.browser",
  help: "the Chromium for --render (default: found on PATH)",
};

export const CRAWL_FLAGS: Flag[] = [
  ...REQUEST_FLAGS,
  { spec: "--max-pages <n>", key: "crawl.maxPages", type: "integer", help: "stop after this many pages" },
  { spec: "--max-depth <n>", key: "crawl.maxDepth", type: "integer", help: "follow this many links from the start" },
  { spec: "--render", key: "crawl.render", help: "run each page's scripts in Chromium first" },
  BROWSER_FLAG,
  { spec: "--resume", key: "crawl.resume", help: "continue an interrupted crawl" },
  { spec: "--queue <url>", key: "crawl.queue", help: "share the crawl with workers through redis:// or postgres://" },
];
