import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLoopback } from "../../base/address.js";
import { SitemapError } from "../../base/error.js";
import type { LeftOut } from "../../base/finding.js";
import type { BuildResult } from "../../generate/result.js";
import { explanation, type Paint, plain, summary } from "../../generate/summary.js";
import { BUILD } from "../../options/build.js";
import type { SettingsOf } from "../../options/schema.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";
import type { Terminal } from "../terminal.js";

type Options = SettingsOf<typeof BUILD>;

export const command: Command<typeof BUILD> = {
  arguments: [{ spec: "[source...]", help: "a folder, an http(s) address, a file, - for stdin, or a database URL" }],
  schema: BUILD,
  defaultSubject: ["framework", "start"],
  examples: [
    "build",
    "build dist --site https://example.com --robots",
    "build https://example.com --out public",
    "build http://localhost:3000 --site https://example.com --out public",
    'build --start "npm start" --site https://example.com --out public',
    "build products.xlsx pages.txt --site https://example.com --gzip",
    'build env:DATABASE_URL --query "select url, updated_at from pages"',
  ],
  async run(args, configured, terminal): Promise<ExitCode> {
    const options = { ...configured, sources: args.length > 0 ? args : configured.sources };
    const printing = [options.json && "--json", options.markdown && "--markdown", options.out === "-" && "--out -"];
    const [one, other] = printing.filter(Boolean);
    if (other) {
      throw new SitemapError("usage", `${one} and ${other} both write to stdout.`, { hint: "Leave one of them out." });
    }
    if (options.watch) return buildOnChange(options, terminal);
    return hasErrors(await buildAndPrint(options, terminal)) ? 1 : 0;
  },
};

const hasErrors = ({ findings }: BuildResult): boolean => findings.some(({ severity }) => severity === "error");

async function printMarkdown(outcome: BuildResult | SitemapError, terminal: Terminal): Promise<void> {
  const { renderBuild, renderRefusal } = await import("../../report/markdown/build.js");
  const pieces =
    outcome instanceof SitemapError
      ? renderRefusal(terminal.secrets.hideIn({ ...outcome, message: outcome.message }))
      : renderBuild(terminal.secrets.hideIn(outcome), hasErrors(outcome));
  await terminal.writeData([...pieces].join(""));
}

async function buildOnChange(options: Options, terminal: Terminal): Promise<ExitCode> {
  const { sourcesOf } = await import("../../generate/gather/open-sources.js");
  const app = isForProject(options) ? await (await import("../../frameworks/project.js")).findApp(options) : undefined;
  const given = app?.folder === undefined ? options : { sources: [app.folder, ...(options.sources ?? [])] };
  const sources = sourcesOf(given).filter((source) => typeof source === "string");
  const paths = sources.filter((path) => existsSync(path));
  if (paths.length === 0 || sources.includes("-")) {
    throw new SitemapError(
      "usage",
      "--watch needs a source that is an existing folder or file, and cannot read stdin.",
    );
  }
  const { watch } = await import("../watch.js");
  const rebuild = async (): Promise<string[]> => {
    const { out, files, otherFiles, removedFiles, state } = await buildAndPrint(options, terminal);
    const written = [...files, ...otherFiles].map((file) => file.path).concat(removedFiles);
    return written.map((path) => join(out, path)).concat(state ?? []);
  };
  await watch(paths, rebuild, terminal);
  return 0;
}

function isForProject({ sources = [], framework, start }: Options): boolean {
  return sources.length === 0 || framework !== undefined || start !== undefined;
}

async function buildHere(options: Options, terminal: Terminal): Promise<BuildResult> {
  const given = forLibrary(BUILD, options, terminal);
  if (isForProject(options)) return (await import("../../frameworks/project.js")).buildProject(given, options);
  const result = await (await import("../../generate/build.js")).build(given);
  return isLoopback(result.site) ? (await import("../../frameworks/project.js")).warnIfDeployed(result, given) : result;
}

async function buildAndPrint(options: Options, terminal: Terminal): Promise<BuildResult> {
  // With the sitemap itself on stdout, words about it go to stderr.
  const isPiped = options.out === "-";
  const paint: Paint = isPiped ? plain : (style, text) => terminal.paint(style, text);
  async function print(lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    if (isPiped) terminal.say(lines.join("\n"));
    else await terminal.write(`${lines.join("\n")}\n`);
  }
  const explain = (leftOut: LeftOut[] = []): Promise<void> => print(explanation(leftOut, paint));

  let result: BuildResult;
  try {
    result = await buildHere(options, terminal);
  } catch (error) {
    if (!(error instanceof SitemapError)) throw error;
    const { code, message, hint, findings, leftOut } = error;
    if (options.markdown) await printMarkdown(error, terminal);
    else await (options.json ? terminal.json({ error: { code, message, hint }, findings, leftOut }) : explain(leftOut));
    throw error;
  }
  if (options.json || options.markdown) {
    await (options.json ? terminal.json(result) : printMarkdown(result, terminal));
    return result;
  }
  if (result.content !== undefined && !options.dryRun) await terminal.writeData(result.content);
  terminal.findings(result.findings, result.counts, options.explain ? Number.POSITIVE_INFINITY : undefined);
  await explain(result.leftOut);
  await print(summary(result, options.dryRun, paint));
  return result;
}
