import type { RunOptions } from "../base/progress.js";
import { type OptionsOf, type Schema, type SettingsOf, withoutCliOnly } from "../options/schema.js";
import type { Terminal } from "./terminal.js";

/** 0: done. 1: it ran, and found errors or refused to publish. Failures to run are thrown, and exit with 2. */
export type ExitCode = 0 | 1;

/** A command of the CLI. Its file imports the work it does inside `run`, so that `--help` stays quick. */
export interface Command<Given extends Schema = Schema> {
  /** As in the help: `<target...>`. */
  arguments: { spec: string; help: string }[];
  schema: Given;
  /** Keys of the config that name what to work on, and so give way to arguments. */
  defaultSubject?: string[];
  /** Each without the program's name. */
  examples: string[];
  /** `settings` holds the config's shared keys, then its section for this command, then the flags. */
  run(args: string[], settings: SettingsOf<Given>, terminal: Terminal): Promise<ExitCode>;
}

/** The settings that the library takes, with the terminal's signal and progress. */
export function forLibrary<Given extends Schema>(
  schema: Given,
  settings: SettingsOf<Given>,
  { signal, progress }: Terminal,
): OptionsOf<Given> & RunOptions {
  return { ...withoutCliOnly(schema, settings), signal, onProgress: progress };
}
