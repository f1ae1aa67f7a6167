import { once } from "node:events";
import { styleText } from "node:util";
import { describePlace, type Finding } from "../base/finding.js";
import { groupBy } from "../base/groups.js";
import type { Progress } from "../base/progress.js";
import { Secrets } from "../base/secrets.js";
import { countOf, formatNumber, printable } from "../base/wording.js";

type Style = "bold" | "dim" | "red" | "yellow" | "green" | "cyan";

const PROGRESS_INTERVAL_MS = 100;
const STAGES: Record<Progress["stage"], [verb: string, unit: string]> = {
  read: ["Reading", "URL"],
  crawl: ["Crawling", "page"],
  write: ["Writing", "URL"],
  check: ["Checking", "URL"],
  submit: ["Submitting", "URL"],
  inspect: ["Asking Google", "URL"],
  wait: ["Waiting", ""],
};

function takesColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/**
 * Results go to stdout; progress, warnings and hints to stderr. Colour and progress appear only on a terminal.
 * All text leaves the CLI here, and so here it loses its secrets.
 */
export class Terminal {
  /** Whether results may be coloured. */
  readonly colour = takesColour(process.stdout);
  /** Aborted by the first Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
  readonly secrets = new Secrets();
  readonly #started = performance.now();
  #progressShown = false;
  #lastProgress = performance.now();
  #lastWait: string | undefined;

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  /** Words for stdout. */
  write(text: string): Promise<void> {
    return this.writeData(this.secrets.hide(text));
  }

  /** Writes a sitemap or its URLs as they are. Await it, so that a slow reader does not fill the memory. */
  async writeData(data: string | Uint8Array): Promise<void> {
    this.clearProgress();
    if (!process.stdout.write(data)) await once(process.stdout, "drain");
  }

  json(value: unknown): Promise<void> {
    return this.writeData(`${JSON.stringify(this.secrets.hideIn(value), null, 2)}\n`);
  }

  /** Styles a piece of a result. */
  paint(style: Style, text: string): string {
    return this.colour ? styleText(style, text, { validateStream: false }) : text;
  }

  /** A line on stderr. */
  say(text: string): void {
    this.clearProgress();
    process.stderr.write(`${this.secrets.hide(text)}\n`);
  }

  /** A labelled message on stderr, with its next step beneath. */
  alert(severity: Finding["severity"], message: string, hint?: string): void {
    const paint = (style: Style, text: string): string =>
      takesColour(process.stderr) ? styleText(style, text, { validateStream: false }) : text;
    const lines = (text: string): string => this.secrets.hide(text).split("\n").map(printable).join("\n  ");
    this.say(`${paint(severity === "error" ? "red" : "yellow", `${severity}:`)} ${lines(message)}`);
    if (hint) this.say(`  ${paint("cyan", "hint:")} ${lines(hint)}`);
  }

  /** Findings on stderr: the first few of each rule, with each hint once. `counts` holds the exact totals by rule. */
  findings(findings: readonly Finding[], counts: Record<string, number> = {}, perRule = 5): void {
    for (const [rule, all] of groupBy(findings, (finding) => finding.rule)) {
      const shown = all.slice(0, perRule);
      for (const [index, finding] of shown.entries()) {
        const place = describePlace(finding);
        const message = printable(`${place === "" ? "" : `${place}: `}${finding.message} [${rule}]`);
        this.alert(finding.severity, message, finding.hint === shown[index + 1]?.hint ? undefined : finding.hint);
      }
      const more = (counts[rule] ?? all.length) - shown.length;
      if (more > 0) this.say(`  … and ${formatNumber(more)} more [${rule}]`);
    }
  }

  /** Pass it as `onProgress`. */
  readonly progress = ({ stage, done, queued, failed, detail }: Progress): void => {
    if (stage === "wait") {
      if (detail !== undefined && detail !== this.#lastWait) this.say(`Waiting for ${printable(detail)}`);
      this.#lastWait = detail;
      return;
    }
    const time = performance.now();
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || time - this.#lastProgress < PROGRESS_INTERVAL_MS)
      return;
    this.#lastProgress = time;
    const [verb, unit] = STAGES[stage];
    const parts = [`${verb}: ${countOf(done, unit)}`];
    if (queued !== undefined) parts.push(`${formatNumber(queued)} queued`);
    if (stage === "crawl") parts.push(`${formatNumber(Math.round((done * 1000) / (time - this.#started)))}/s`);
    if (failed !== undefined) parts.push(countOf(failed, "error"));
    process.stderr.write(`\r\x1b[K${parts.join(", ").slice(0, (process.stderr.columns || 80) - 1)}`);
    this.#progressShown = true;
  };

  clearProgress(): void {
    if (this.#progressShown) process.stderr.write("\r\x1b[K");
    this.#progressShown = false;
  }
}
