import { describeCause, importOptional, SitemapError } from "../base/error.js";
import { printable } from "../base/wording.js";

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** Ask for each request: temporary credentials may run out during a long crawl. */
export type CredentialSource = () => Promise<Credentials>;

const PROVIDER = "@aws-sdk/credential-provider-node";
const SET_KEYS =
  'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. "aws configure export-credentials --format env" prints those of a profile.';

/** The first of these environment variables that is set. */
export function variable(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

/** The keys in the environment. With none there, AWS's own provider looks for a profile, single sign-on or a role. */
export function credentialSource(): CredentialSource {
  const [accessKeyId, secretAccessKey] = [variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY")];
  const sessionToken = variable("AWS_SESSION_TOKEN");
  if (accessKeyId === undefined && secretAccessKey === undefined) return fromProvider();
  if (accessKeyId === undefined || secretAccessKey === undefined) {
    throw keyMissing(accessKeyId === undefined ? "AWS_ACCESS_KEY_ID" : "AWS_SECRET_ACCESS_KEY", SET_KEYS);
  }
  // These two go into headers, and the error for a bad header would show its value.
  if (/[^\x21-\x7e]/.test(accessKeyId + (sessionToken ?? ""))) {
    throw new SitemapError("usage", "AWS_ACCESS_KEY_ID or AWS_SESSION_TOKEN holds a space or line break.", {
      hint: "Copy the value again, on one line.",
    });
  }
  return async () => ({ accessKeyId, secretAccessKey, sessionToken });
}

function keyMissing(name: string, hint: string): SitemapError {
  return new SitemapError("usage", `An s3:// output needs keys, and ${name} is not set.`, { hint });
}

/** The provider keeps what it found, and renews it before it expires. */
function fromProvider(): CredentialSource {
  let loaded: Promise<CredentialSource> | undefined;
  return async () => {
    loaded ??= loadProvider();
    const provide = await loaded;
    return provide().catch((error: unknown) => {
      const reason = printable(describeCause(error)).replace(/\.$/, "");
      throw new SitemapError("usage", `No AWS credentials could be had: ${reason}.`, {
        hint: 'Set AWS_PROFILE, run "aws sso login", or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
      });
    });
  };
}

async function loadProvider(): Promise<CredentialSource> {
  const load = (): Promise<{ defaultProvider(): CredentialSource }> => import(PROVIDER);
  const { defaultProvider } = await importOptional(PROVIDER, "An AWS profile or role", load).catch((error: unknown) => {
    if (!(error instanceof SitemapError)) throw error;
    throw keyMissing(
      "AWS_ACCESS_KEY_ID",
      `${SET_KEYS}\nOr, to use a profile, single sign-on or a role: npm install ${PROVIDER}`,
    );
  });
  return defaultProvider();
}
