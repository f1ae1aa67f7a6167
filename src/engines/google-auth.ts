import { createPrivateKey, type KeyObject } from "node:crypto";
import { readFile } from "node:fs/promises";
import { describeCause, SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import { type ClientOptions, withClient } from "../http/client.js";
import { callService, type Explanation, jsonIn, rejection, textAt } from "./service.js";

const TOKEN_ENDPOINT = "https://oauth2.googleapis.com/token";
const SCOPE = "https://www.googleapis.com/auth/webmasters";
const NEW_KEY = "In the Google Cloud console, open the service account and add a JSON key under Keys.";

interface ServiceAccount {
  email: string;
  key: KeyObject;
  keyId: string | undefined;
  tokenUri: string;
  quotaProject?: undefined;
}

interface Token {
  token: string;
  /** The Cloud project that the calls count against. A person's token, as gcloud gives it, belongs to none. */
  quotaProject: string | undefined;
  email?: undefined;
}

export type GoogleCredentials = Token | ServiceAccount;

/** From the environment, and from nowhere else. A token wins, being more deliberate than a key file. */
export async function googleCredentials(): Promise<GoogleCredentials> {
  const token = process.env.GOOGLE_ACCESS_TOKEN?.trim();
  if (token && /^[\x21-\x7e]+$/.test(token)) return { token, quotaProject: quotaProject() };
  if (token)
    throw new SitemapError("usage", "GOOGLE_ACCESS_TOKEN holds spaces or other characters that no token has.", {
      hint: 'Set it to the token alone, without "Bearer".',
    });
  const file = process.env.GOOGLE_APPLICATION_CREDENTIALS?.trim();
  if (file) return readServiceAccount(file);
  throw new SitemapError("usage", "Google needs credentials, and none are set.", {
    hint: "Set GOOGLE_APPLICATION_CREDENTIALS to a service account's JSON key file, or GOOGLE_ACCESS_TOKEN to a token.",
  });
}

function quotaProject(): string | undefined {
  const project = process.env.GOOGLE_CLOUD_QUOTA_PROJECT?.trim();
  if (!project || /^[\w.:-]+$/.test(project)) return project || undefined;
  throw new SitemapError("usage", "GOOGLE_CLOUD_QUOTA_PROJECT is not the ID of a Google Cloud project.", {
    hint: 'Set it to the ID, such as my-project-123, and not the name. "gcloud projects list" shows both.',
  });
}

export function scopeFor(readOnly: boolean): string {
  return readOnly ? `${SCOPE}.readonly` : SCOPE;
}

/** No message shows the file's content, or a path that may be the content. */
async function readServiceAccount(file: string): Promise<ServiceAccount> {
  if (/^["']?\{|PRIVATE KEY/.test(file) || file.length > 1000)
    throw new SitemapError("usage", "GOOGLE_APPLICATION_CREDENTIALS holds a key, and must hold the path of its file.", {
      hint: "Write the JSON to a file, and set the variable to that file's path.",
    });
  const place = `${quote(file, 300)} (GOOGLE_APPLICATION_CREDENTIALS)`;
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new SitemapError("unreadable", `Could not read ${place}: ${describeCause(error)}.`, { hint: NEW_KEY });
  });
  const json = jsonIn(bytes);
  const [email, pem] = [textAt(json, "client_email"), textAt(json, "private_key")];
  if (email === undefined || pem === undefined)
    throw new SitemapError("usage", `${place} is not the JSON key of a service account.`, {
      hint: `${NEW_KEY} For any other kind of login, set GOOGLE_ACCESS_TOKEN.`,
    });
  const key = rsaKey(pem);
  if (!key) throw new SitemapError("usage", `The private key in ${place} is damaged.`, { hint: NEW_KEY });
  return { email, key, keyId: textAt(json, "private_key_id"), tokenUri: textAt(json, "token_uri") ?? TOKEN_ENDPOINT };
}

function rsaKey(pem: string): KeyObject | undefined {
  try {
    // Secret stores often escape the line breaks once more.
    const key = createPrivateKey(pem.replaceAll("\\n", "\n"));
    return key.asymmetricKeyType === "rsa" && (key.asymmetricKeyDetails?.modulusLength ?? 0) >= 2048 ? key : undefined;
  } catch {
    return undefined;
  }
}

/** A bearer token for the Search Console API. */
export async function accessToken(
  credentials: GoogleCredentials,
  readOnly: boolean,
  options: ClientOptions,
): Promise<string> {
  if ("token" in credentials) return credentials.token;
  const { email, key, keyId, tokenUri } = credentials;
  const { SignJWT } = await import("jose/jwt/sign");
  // The real time, whatever SOURCE_DATE_EPOCH says: Google holds it against its own clock.
  const issued = Math.floor(Date.now() / 1000);
  const scope = scopeFor(readOnly);
  const assertion = await new SignJWT({ iss: email, scope, aud: tokenUri, iat: issued, exp: issued + 3600 })
    .setProtectedHeader({ alg: "RS256", typ: "JWT", kid: keyId })
    .sign(key);
  const body = String(new URLSearchParams({ grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion }));
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const reply = await withClient(tokenUri, options, (client) =>
    callService(client, tokenUri, { method: "POST", headers, body }),
  );
  const token = textAt(reply.json, "access_token");
  if (reply.ok && token !== undefined) return token;
  const refused: Explanation = [
    `Google did not accept the key of ${email}`,
    `Check this machine's clock, and that neither the account nor the key was disabled or deleted. ${NEW_KEY}`,
  ];
  const said = textAt(reply.json, "error_description") ?? textAt(reply.json, "error");
  throw rejection("Google", reply, [400, 401, 403].includes(reply.status) ? refused : undefined, {
    said,
    secret: assertion,
  });
}
