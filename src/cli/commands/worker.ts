import { SitemapError } from "../../base/error.js";
import { countOf } from "../../base/wording.js";
import { WORKER } from "../../options/worker.js";
import type { Command, ExitCode } from "../command.js";

export const command: Command<typeof WORKER> = {
  arguments: [],
  schema: WORKER,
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
