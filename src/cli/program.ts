import { Command as Commander } from "commander";
import { packageVersion } from "../base/version.js";
import { configuredSettings } from "../options/config-file.js";
import type { Command, ExitCode } from "./command.js";
import { addFlags, applyFlags } from "./flags.js";
import { learnSettings } from "./given-secrets.js";
import { sitesUnder } from "./sites.js";
import type { Terminal } from "./terminal.js";

/** Only the command that is asked for is loaded. */
const COMMANDS: [name: string, summary: string, load: () => Promise<{ command: Command }>][] = [
  ["build", "build sitemaps from folders, crawls, lists and databases", () => import("./commands/build.js")],
  ["check", "validate sitemaps, and repair them with --fix", () => import("./commands/check.js")],
  ["list", "print the entries of a sitemap", () => import("./commands/list.js")],
  ["diff", "show the URLs added, removed and changed between two sitemaps", () => import("./commands/diff.js")],
  ["audit", "check a sitemap, then compare it with the site's pages", () => import("./commands/audit.js")],
  ["submit", "tell IndexNow, Google and Bing what changed", () => import("./commands/submit.js")],
  ["serve", "keep a sitemap in a database, updated over HTTP", () => import("./commands/serve.js")],
  ["worker", "take crawl jobs from a shared queue", () => import("./commands/worker.js")],
  ["init", "set up the project's own build to make its sitemap", () => import("./commands/init.js")],
];

const EXAMPLES = ["build dist --site https://example.com", "check dist", "audit https://example.com", "build --help"];

function examplesText(examples: string[]): string {
  return `\nExamples:\n${examples.map((example) => `  sitemapsmith ${example}`).join("\n")}`;
}

/** Parses the arguments and runs the command. Commander's own exits, for help and usage errors, are thrown. */
export async function runProgram(argv: string[], terminal: Terminal): Promise<ExitCode> {
  const program = new Commander("sitemapsmith")
    .description("Build, check, audit, serve and submit XML sitemaps.")
    .version(packageVersion(), "-v, --version")
    .enablePositionalOptions()
    .addHelpText("after", examplesText(EXAMPLES))
    .configureOutput({ writeErr: (text) => terminal.say(withQuotingHint(withoutFlagValue(text).replace(/\n$/, ""))) })
    .exitOverride();
  const asked = argv[0] === "help" ? argv[1] : argv[0];
  let exitCode: ExitCode = 0;
  for (const [name, summary, load] of COMMANDS) {
    const parser = program.command(name).description(summary);
    if (name !== asked) continue;
    const { command } = await load();
    describe(parser, command).action(async () => {
      const given = parser.opts<{ config?: string }>();
      const configured = await configuredSettings(name, command.schema, given.config);
      learnSettings(terminal.secrets, configured);
      if (parser.args.length > 0) for (const key of command.defaultSubject ?? []) delete configured[key];
      const settings = applyFlags(configured, command.schema, given);
      if (Array.isArray(settings.sites))
        settings.sites = sitesUnder(applyFlags({}, command.schema, given), settings.sites);
      exitCode = await command.run(parser.args, settings, terminal);
    });
  }
  await program.parseAsync(argv.length === 0 ? ["--help"] : argv, { from: "user" });
  return exitCode;
}

/** Nothing says what the value of an unknown flag is, so it may be a secret. */
function withoutFlagValue(error: string): string {
  return error.replace(/^(error: unknown option '[^\s=']+)[\s=].*'(?=\n)/s, "$1'");
}

/** The shell has most likely expanded a glob that was meant for one flag. */
function withQuotingHint(error: string): string {
  const isExcess = error.startsWith("error: too many arguments");
  return isExcess ? `${error}\nhint: Put quotes around a value that has a * or a space in it.` : error;
}

function describe(parser: Commander, command: Command): Commander {
  for (const { spec, help } of command.arguments) parser.argument(spec, help);
  addFlags(parser, command.schema);
  return parser
    .optionsGroup("General:")
    .option("--config <file>", "the config file (default: sitemapsmith.config.ts, .js, .mjs or .json)")
    .option("--debug", "show the stack trace of a failure")
    .helpOption("-h, --help", "show this help")
    .showHelpAfterError(`Run "sitemapsmith ${parser.name()} --help" for its flags.`)
    .addHelpText("after", examplesText(command.examples));
}
