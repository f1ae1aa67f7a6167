import { SitemapError } from "../base/error.js";
import { text, texts } from "./kinds.js";
import { type OptionsOf, option, section } from "./schema.js";

export const LOGS = section("Server logs", {
  /** Access logs, which show what Googlebot and Bingbot fetched: files, folders or globs, gzipped or not. */
  logs: option(texts, "--logs <file|glob>", "see in these access logs what Googlebot and Bingbot fetched; repeatable"),
  /** Files of an engine's published address ranges, with `google` or `bing` in their names. */
  botRanges: option(texts, "--bot-ranges <file>", "believe a bot's name only from these address ranges; repeatable"),
  /** The site's host in the logs, where a proxy has changed it. */
  logHost: option(text, "--log-host <name>", "the site's host name in the logs, if it is not its own"),
});

export function hasLogs({ logs = [], botRanges = [], logHost }: OptionsOf<typeof LOGS>): boolean {
  if (logs.length > 0 || (botRanges.length === 0 && logHost === undefined)) return logs.length > 0;
  throw new SitemapError("usage", "--bot-ranges and --log-host say how to read logs, and need --logs.");
}
