import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Packs the build once, as it would be published. */
export default function setup({ provide }) {
  if (Number.parseInt(process.versions.node, 10) < 24) throw new Error("The frameworks need Node 24 or later.");
  const folder = mkdtempSync(join(tmpdir(), "sitemapsmith-pack-"));
  const args = ["pack", "--silent", "--ignore-scripts", "--pack-destination", folder];
  provide("tarball", join(folder, execFileSync("npm", args, { encoding: "utf8" }).trim().split("\n").at(-1)));
  return () => rmSync(folder, { recursive: true });
}
