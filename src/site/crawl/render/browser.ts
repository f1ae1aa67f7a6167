import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { describeCause, importOptional, SitemapError } from "../../../base/error.js";
import { printable, quote } from "../../../base/wording.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  "C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
];
/** Left to itself, Chromium calls its maker's servers at every start. */
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const INSTALL = 'Install Chromium or Chrome (on Debian, "apt-get install chromium"), or give its path with --browser.';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => folder !== "");
  return folders.map((folder) => join(folder, process.platform === "win32" ? `${name}.exe` : name));
}

/** Starts a headless Chromium: the named program, or else the first that is found. The caller closes it. */
export async function launchBrowser(program?: string, extraFlags: readonly string[] = []): Promise<Browser> {
  const { chromium } = await importOptional("playwright-core", "--render", () => import("playwright-core"));
  const candidates =
    program === undefined
      ? [...NAMES.flatMap(onPath), ...USUAL_PLACES, chromium.executablePath()]
      : [program, ...onPath(program)];
  const executablePath = candidates.find(isProgram);
  if (executablePath === undefined) {
    const message =
      program === undefined
        ? "--render needs Chromium, and there is none on PATH."
        : `--browser ${quote(program)} is not a program.`;
    throw new SitemapError("missing-dependency", message, { hint: INSTALL });
  }
  try {
    // Signals are the caller's to handle.
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
    const launch = (chromiumSandbox: boolean): Promise<Browser> =>
      chromium.launch({ executablePath, chromiumSandbox, args: [...QUIET, ...extraFlags], ...signals });
    // The sandbox is not available to root, nor in many containers.
    return await (process.getuid?.() === 0 ? launch(false) : launch(true).catch(() => launch(false)));
  } catch (cause) {
    const reason = printable(describeCause(cause).split("\n", 1)[0] ?? "");
    throw new SitemapError("missing-dependency", `${executablePath} did not start as a browser: ${reason}`, {
      hint: INSTALL,
      cause,
    });
  }
}
