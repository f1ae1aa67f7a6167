import { basename, resolve } from "node:path";
import { SitemapError } from "../base/error.js";
import { build } from "../generate/build.js";
import type { BuildResult } from "../generate/result.js";
import type { AuditOptions } from "../options/audit.js";
import type { BuildOptions } from "../options/build.js";
import type { ProjectOptions } from "../options/frameworks.js";
import { siteAt } from "../sitemap/index.js";
import { addressOn, buildApp, loopbackFault, publicAddress, withFaults } from "./build-app.js";
import { detectProject, openApp, siteOf } from "./detect.js";
import type { App } from "./framework.js";
import { withServer } from "./start.js";

/** The app in the current folder, with the user's server in place of its own. */
export async function findApp({ framework, start }: ProjectOptions): Promise<App | undefined> {
  const project = detectProject(framework);
  const site = siteOf(project.setup);
  const app = await openApp(project);
  if (start !== undefined) return { site, out: ".", ...app, folder: undefined, samples: app?.folder, server: start };
  // Any folder can have an index.html, so the current one must be named.
  const { folder = "." } = project.setup;
  return app ?? (folder === "." ? undefined : { site, folder, out: folder });
}

/** `build` for the project in the current folder. */
export async function buildProject(options: BuildOptions, project: ProjectOptions): Promise<BuildResult> {
  const app = await findApp(project);
  return app ? buildApp(app, options) : build(options);
}

/** Adds a warning if a build for a loopback address went into a folder that the project deploys. */
export function warnIfDeployed(result: BuildResult, options: BuildOptions): BuildResult {
  const { framework, manifest, setup } = detectProject();
  const out = resolve(result.out);
  const isDeployed =
    ["public", "static"].includes(basename(out)) || (framework && out === resolve(setup.folder ?? "public"));
  return (framework || manifest) && isDeployed ? withFaults(result, [loopbackFault(result)], options) : result;
}

/** Gives `audit` the built folder or the running server of the project in the current folder. */
export async function auditProject<T>(
  options: AuditOptions,
  project: ProjectOptions,
  audit: (target: string, options: AuditOptions) => Promise<T>,
): Promise<T> {
  const app = await findApp(project);
  if (!app) {
    throw new SitemapError("usage", "There is nothing to audit: no framework or built site was found here.", {
      hint: 'Name a folder or an address, as in "sitemapsmith audit dist".',
    });
  }
  const site = await publicAddress(app, options);
  if (app.server === undefined) return audit(app.folder ?? app.out, { ...options, site });
  const address = siteAt(site, {});
  return withServer(app.server, options, ({ origin, signal }) =>
    audit(addressOn(origin, app, address), { ...options, site, signal }),
  );
}

/** The options of a build, with the site and the output that the project gives it. */
export async function projectOutput({
  framework,
  start,
  ...options
}: BuildOptions & ProjectOptions): Promise<BuildOptions> {
  // Without the build's output, the state and the flags may still say enough.
  const app = await findApp({ framework, start }).catch(() => undefined);
  return app ? { ...options, site: await publicAddress(app, options), out: options.out ?? app.out } : options;
}
