import { SitemapError } from "../../base/error.js";
import { countOf } from "../../base/wording.js";
import type { CrawlOptions } from "../../http/options.js";
import type { Command, ExitCode } from "../command.js";
import { BROWSER_FLAG } from "../common-flags.js";

export const command: Command<{ site?: string; crawl?: CrawlOptions }> = {
  arguments: [],
  flags: {
    Work: [
      { spec: "--queue <url>", key: "crawl.queue", help: "the redis:// or postgres:// address that the crawl uses" },
      {
        spec: "--concurrency <n>",
        key: "crawl.concurrency",
        type: "integer",
        help: "pages that this worker visits at once (default: 8)",
      },
      BROWSER_FLAG,
    ],
    "Protected sites": [
      { spec: "--site <url>", help: "the one server that is sent --header" },
      {
        spec: "--header <line>",
        key: "crawl.header",
        type: "list",
        help: '"Name: value" for a header that the crawl sends; repeatable',
      },
    ],
  },
  examples: ["worker --queue redis://localhost:6379", "worker --queue postgres://crawler@db.example.com/jobs"],
  async run(_, { site, crawl }, terminal): Promise<ExitCode> {
    if (crawl?.queue === undefined) {
      throw new SitemapError("usage", "A worker needs a queue to take jobs from.", {
        hint: "Give it the same --queue as the crawl, as in --queue redis://localhost:6379",
      });
    }
    const { runWorker } = await import("../../site/crawl/queue/worker.js");
    const log = (text: string): void => terminal.say(text);
    const visited = await runWorker(crawl.queue, { site, crawl, signal: terminal.signal, log });
    log(`Stopped after ${countOf(visited, "page")}.`);
    return 0;
  },
};
