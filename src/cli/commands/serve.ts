import { describeCause, SitemapError } from "../../base/error.js";
import { countOf } from "../../base/wording.js";
import type { ServeOptions } from "../../server/serve/serve.js";
import { BUILD_FLAGS } from "../build-flags.js";
import type { Command, ExitCode, Flag } from "../command.js";
import { SITE_FLAG } from "../common-flags.js";
import type { Terminal } from "../terminal.js";

/** A database that is down fails every request alike. */
const REPEAT_AFTER_MS = 60_000;

function fromBuild(...names: string[]): Flag[] {
  const flags = Object.values(BUILD_FLAGS).flat();
  return flags.filter(({ spec }) => names.includes(spec.slice(2).split(" ")[0] ?? ""));
}

function errorLogger(terminal: Terminal): (error: unknown) => void {
  let last = { message: "", time: 0 };
  return (error) => {
    const message = describeCause(error);
    if (message === last.message && Date.now() - last.time < REPEAT_AFTER_MS) return;
    last = { message, time: Date.now() };
    terminal.alert("error", message, error instanceof SitemapError ? error.hint : undefined);
  };
}

export const command: Command<ServeOptions> = {
  arguments: [{ spec: "[source...]", help: "load the URLs that the store has never had; any source of build will do" }],
  flags: {
    Server: [
      SITE_FLAG,
      { spec: "--store <file|url>", help: "an SQLite file or a postgres:// URL (default: sitemapsmith.db)" },
      { spec: "--port <n>", type: "integer", help: "the port to listen on (default: 8080)" },
      { spec: "--host <address>", help: "the address to listen on (default: 127.0.0.1)" },
      { spec: "--ttl <seconds>", type: "number", help: "how long caches may keep a file (default: 60)" },
    ],
    Files: fromBuild("name", "max-urls", "max-bytes", "files-url"),
    Entries: fromBuild(
      ...["include", "exclude", "x-default", "changefreq", "priority", "date-order", "timezone"],
      ...["url-style", "drop-param", "keep-param", "url-charset"],
    ),
    "Pages, for /refresh and sources": [
      { spec: "--fetch-from <url>", help: "where /refresh fetches the pages, if not at the site's address" },
      ...fromBuild("documents", "images", "videos", "news", "content"),
      ...fromBuild("header", "user-agent", "timeout", "concurrency", "rate", "render", "browser"),
    ],
    Sources: fromBuild("from", "column", "sheet", "query", "verify", "max-pages", "max-depth", "resume", "queue"),
    IndexNow: [
      { spec: "--indexnow", help: "send changes to IndexNow, with the key in INDEXNOW_KEY" },
      { spec: "--indexnow-endpoint <url>", help: "another participant's address" },
      { spec: "--indexnow-interval <seconds>", type: "number", help: "time between batches (default: 5)" },
    ],
  },
  configKeys: ["sources", "defaults"],
  examples: [
    "serve --site https://example.com",
    "serve old-sitemap.xml --site https://example.com --indexnow",
    "serve --site https://example.com --store postgres://db.internal/sitemap --host 0.0.0.0",
  ],

  async run(args, options, terminal): Promise<ExitCode> {
    const { serve } = await import("../../server/serve/serve.js");
    const sources = args.length > 0 ? args : options.sources;
    await serve(
      { ...options, sources },
      {
        signal: terminal.signal,
        onProgress: terminal.progress,
        onError: errorLogger(terminal),
        onSent: (urls) => terminal.say(`Sent ${countOf(urls, "URL")} to IndexNow.`),
        onLoaded({ added, known, log }) {
          terminal.findings(log.findings.findings, log.findings.counts);
          for (const note of log.notes) terminal.say(note);
          const rest = known > 0 ? `, and left alone ${countOf(known, "URL")} that the store knows` : "";
          terminal.say(`Loaded ${countOf(added, "new URL")}${rest}.`);
        },
        onListening({ sitemap, store, writable }) {
          if (!writable) terminal.alert("warning", "Writes are switched off.", "Set SITEMAPSMITH_TOKEN to allow them.");
          void terminal.write(`Serving ${sitemap} from ${store}\n`);
        },
      },
    );
    return 0;
  },
};
