import { SitemapError } from "../base/error.js";
import type { SubmitOptions } from "../options/submit.js";
import { bingApiKey, sendToBing } from "./bing.js";
import { submitUrls } from "./changed-urls.js";
import { googleStatus, sendToGoogle } from "./google.js";
import { googleCredentials } from "./google-auth.js";
import type { EngineResult, GoogleResult, SubmitResult } from "./result.js";
import { spellProperty } from "./search-console.js";
import { Submission } from "./submission.js";

/** Runs the engines that the options name, one after the other. */
export async function runEngines(options: SubmitOptions): Promise<SubmitResult> {
  const { indexnow, google, bing, status, urls = [] } = options;
  const submission = new Submission(options);
  const result: SubmitResult = { ok: true, notes: [] };

  async function attempt<R extends EngineResult>(
    outcome: R,
    run: (submission: Submission, outcome: R) => Promise<void>,
  ): Promise<R> {
    try {
      await run(submission, outcome);
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!(error instanceof SitemapError)) throw error;
      outcome.error = { code: error.code, message: error.message, hint: error.hint, findings: error.findings };
      result.ok = false;
    }
    return outcome;
  }

  try {
    if (status || google || bing || urls.length === 0) result.sitemap = (await submission.lastBuild()).sitemap;
    if (indexnow && !status) result.indexnow = await attempt({ sent: 0, batches: 0 }, submitUrls);
    if (google || status) result.google = await attempt({}, runGoogle);
    if (bing && !status) result.bing = await attempt({}, runBing);
  } finally {
    await submission.close();
  }
  return { ...result, notes: [...submission.notes] };
}

async function runGoogle(submission: Submission, outcome: GoogleResult): Promise<void> {
  const { property, status, dryRun, googleEndpoint: endpoint } = submission.options;
  const { site, sitemap } = await submission.lastBuild();
  if (property !== undefined) outcome.property = spellProperty(property);
  const credentials = await submission.credentials(googleCredentials);
  if (!status) await submission.expectValid();
  if (dryRun || !credentials) return;
  const settings = { ...submission.requests, credentials, endpoint, property: outcome.property };
  if (status) Object.assign(outcome, await googleStatus(site.base, settings));
  else outcome.property = await sendToGoogle(site.base, sitemap, settings);
}

async function runBing(submission: Submission): Promise<void> {
  const { dryRun, bingEndpoint: endpoint } = submission.options;
  const { site, sitemap } = await submission.lastBuild();
  const key = await submission.credentials(bingApiKey);
  await submission.expectValid();
  if (!dryRun && key) await sendToBing(site.base, sitemap, { ...submission.requests, key, endpoint });
}
