import { choice, text } from "./kinds.js";
import { cliOnly, option, section } from "./schema.js";

/** The values of `--framework`. The compiler asks for a description of each in frameworks/detect.ts. */
const FRAMEWORK_IDS = [
  "next",
  "astro",
  "nuxt",
  "sveltekit",
  "react-router",
  "docusaurus",
  "vitepress",
  "eleventy",
  "hugo",
  "jekyll",
  "mkdocs",
  "vite",
] as const;
export type FrameworkId = (typeof FRAMEWORK_IDS)[number];

export const PROJECT = section("The project in this folder", {
  framework: cliOnly(
    option<FrameworkId>(choice(FRAMEWORK_IDS), "--framework <name>", "its framework, if not the one that is detected"),
  ),
  start: cliOnly(option(text, "--start <command>", "start this server on the free port in PORT, crawl it and stop it")),
});

export interface ProjectOptions {
  /** Read this framework's routes and pages, besides `sources`. Without `sources`, it is detected. */
  framework?: FrameworkId;
  /** A shell command that serves the site on the port in `PORT`. It is started, crawled and stopped. */
  start?: string;
}
