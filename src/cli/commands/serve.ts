import { describeCause, SitemapError } from "../../base/error.js";
import { countOf } from "../../base/wording.js";
import { SERVE } from "../../options/live.js";
import type { Command, ExitCode } from "../command.js";
import type { Terminal } from "../terminal.js";

/** A database that is down fails every request alike. */
const REPEAT_AFTER_MS = 60_000;

function errorLogger(terminal: Terminal): (error: unknown) => void {
  let last = { message: "", time: 0 };
  return (error) => {
    const message = describeCause(error);
    if (message === last.message && Date.now() - last.time < REPEAT_AFTER_MS) return;
    last = { message, time: Date.now() };
    terminal.alert("error", message, error instanceof SitemapError ? error.hint : undefined);
  };
}

export const command: Command<typeof SERVE> = {
  arguments: [{ spec: "[source...]", help: "load the URLs that the store has never had; any source of build will do" }],
  schema: SERVE,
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
          terminal.findings(log.findings, log.counts);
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
