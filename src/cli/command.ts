import type { Terminal } from "./terminal.js";

/** 0: done. 1: it ran, and found errors or refused to publish. Failures to run are thrown, and exit with 2. */
export type ExitCode = 0 | 1;

/** One flag. It is also the description of its config key, which is the flag in camelCase. */
export interface Flag {
  /** As in the help: `--max-urls <n>`. A flag without a value is a switch. */
  spec: string;
  help: string;
  /**
   * Default: text. A `list` may be repeated, and `words` may also be separated by commas.
   * `pairs` repeats `KEY=VALUE` into an object. `number-or-text` is for values such as `0.5` or `depth`.
   */
  type?: "integer" | "number" | "number-or-text" | "list" | "words" | "pairs";
  choices?: readonly string[];
  /** Its place in the options, when that is not its name: `rules`, `crawl.rate`. */
  key?: string;
  /** The config file also takes a function or an object here, which the library checks. */
  richInConfig?: boolean;
}

/** A command of the CLI. Its file imports the work it does inside `run`, so that `--help` stays quick. */
export interface Command<Options = object> {
  /** As in the help: `<target...>`. */
  arguments: { spec: string; help: string }[];
  /** By the heading under which the help lists them. */
  flags: Record<string, Flag[]>;
  /** Keys of its config section that have no flag. */
  configKeys?: string[];
  /** Each without the program's name. */
  examples: string[];
  /** `options` holds the config's shared keys, then its section for this command, then the flags. */
  run(args: string[], options: Options, terminal: Terminal): Promise<ExitCode>;
}
