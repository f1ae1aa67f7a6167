import { createHash } from "node:crypto";
import { AwsV4Signer } from "aws4fetch";
import { decodeXML } from "entities/decode";
import { escapeByte } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import { type ClientOptions, HttpClient, type RequestOptions } from "../http/client.js";
import { RequestError } from "../http/failure.js";
import type { RequestHeaders } from "../http/headers.js";
import type { HttpResponse } from "../http/response.js";
import { describeStatus, isTransientStatus } from "../http/retry.js";
import type { S3Settings } from "./s3-settings.js";

const MAX_OBJECT_BYTES = 1024 ** 3;
const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** Enough for a full file on a slow line. */
const TIMEOUT_SECONDS = 300;
/** The ETag cannot serve: it is no digest of the content in an encrypted bucket. */
const DIGEST_HEADER = "x-amz-meta-sha256";

const CHECK_KEYS = "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL.";
const HINTS: Record<string, string> = {
  NoSuchBucket: "Create the bucket, or correct its name in --out.",
  InvalidAccessKeyId: CHECK_KEYS,
  SignatureDoesNotMatch: "Check AWS_SECRET_ACCESS_KEY.",
  ExpiredToken: "The temporary credentials have expired: get new ones.",
  InvalidToken: "Check AWS_SESSION_TOKEN, or unset it.",
  RequestTimeTooSkewed: "Correct this machine's clock.",
  AccessDenied: "The keys need s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject.",
};

const KMS_HINT =
  "The bucket is encrypted with a KMS key. It must be enabled, and the keys need kms:GenerateDataKey and kms:Decrypt on it.";
/** Amazon has codes of its own for a bad key. A missing permission is a plain AccessDenied, whose text tells. */
const KMS_FAULT = /<Code>KMS\.|<Message>[^<]*(?:\bkms:\w|ciphertext refers to)/;

export function sha256(chunks: Iterable<Uint8Array>): string {
  const hash = createHash("sha256");
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** Signatures want every character escaped that RFC 3986 does not call unreserved. */
function escapeStrictly(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, escapeByte);
}

/** The text of each element of this name. S3's replies are flat enough for a pattern. */
function textsOf(xml: string, name: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<${name}>([^<]*)</${name}>`, "g")), (match) => decodeXML(match[1] ?? ""));
}

async function textOf(response: HttpResponse): Promise<string> {
  return (await response.bytes(MAX_REPLY_BYTES)).toString();
}

/** The objects under one prefix of a bucket, by their paths below it. */
export class Bucket {
  readonly #settings: S3Settings;
  readonly #client: HttpClient;
  readonly #signingKeys = new Map<string, ArrayBuffer>();

  constructor(settings: S3Settings, { signal, timeout = 0 }: ClientOptions) {
    this.#settings = settings;
    this.#client = new HttpClient(settings.url, { signal, timeout: Math.max(timeout, TIMEOUT_SECONDS) });
  }

  /** Fails unless the bucket exists and the keys may list it. */
  async check(): Promise<void> {
    await this.#listing("&max-keys=1");
  }

  /** The objects directly under the prefix. */
  async list(): Promise<string[]> {
    const keys: string[] = [];
    let token: string | undefined;
    do {
      const xml = await this.#listing(token ? `&continuation-token=${escapeStrictly(token)}` : "");
      keys.push(...textsOf(xml, "Key"));
      [token] = textsOf(xml, "NextContinuationToken");
    } while (token);
    return keys.map((key) => key.slice(this.#settings.prefix.length)).filter(Boolean);
  }

  get(path: string): Promise<Uint8Array | undefined> {
    return this.#send(this.#urlOf(path), { method: "GET" }, async (response) => {
      if (response.ok) return response.bytes(MAX_OBJECT_BYTES);
      if (response.status === 404) return undefined;
      throw await this.#failure("read", path, response);
    });
  }

  /** The SHA-256 of an object, or undefined if there is none. Only one that was put by another tool is downloaded. */
  async digestOf(path: string): Promise<string | undefined> {
    const { status, noted } = await this.#send(this.#urlOf(path), { method: "HEAD" }, (response) => ({
      status: response.status,
      noted: response.header(DIGEST_HEADER),
    }));
    if (status === 404 || noted !== undefined) return noted;
    // A failed HEAD comes here too, since only a GET is told the reason.
    const bytes = await this.get(path);
    return bytes && sha256([bytes]);
  }

  put(path: string, body: Uint8Array, contentType: string): Promise<void> {
    const digest = sha256([body]);
    // A bucket with Object Lock demands a checksum, and this is the one that every store knows.
    const md5 = createHash("md5").update(body).digest("base64");
    const headers = {
      "content-type": contentType,
      "content-md5": md5,
      "x-amz-content-sha256": digest,
      [DIGEST_HEADER]: digest,
    };
    return this.#send(this.#urlOf(path), { method: "PUT", headers, body }, async (response) => {
      if (!response.ok) throw await this.#failure("write", path, response);
    });
  }

  delete(path: string): Promise<void> {
    return this.#send(this.#urlOf(path), { method: "DELETE" }, async (response) => {
      if (!response.ok && response.status !== 404) throw await this.#failure("delete", path, response);
    });
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #listing(query: string): Promise<string> {
    const { url, prefix } = this.#settings;
    const page = `${url}/?delimiter=%2F&list-type=2&prefix=${escapeStrictly(prefix)}${query}`;
    return this.#send(page, { method: "GET" }, async (response) => {
      const xml = response.ok ? await textOf(response) : "";
      if (xml.includes("<ListBucketResult")) return xml;
      throw await this.#failure("list", "", response);
    });
  }

  #urlOf(path: string): string {
    return `${this.#settings.url}/${(this.#settings.prefix + path).split("/").map(escapeStrictly).join("/")}`;
  }

  async #send<T>(url: string, request: RequestOptions, read: (response: HttpResponse) => T | Promise<T>): Promise<T> {
    const { region, credentials } = this.#settings;
    const unsigned = { "x-amz-content-sha256": sha256([]), ...request.headers };
    const { accessKeyId, secretAccessKey, sessionToken } = await credentials();
    const signing = { accessKeyId, secretAccessKey, sessionToken, region, service: "s3", cache: this.#signingKeys };
    const signed = await new AwsV4Signer({ ...signing, url, method: request.method, headers: unsigned }).sign();
    const headers: RequestHeaders = { ...Object.fromEntries(signed.headers), "accept-encoding": "identity" };
    return this.#client.fetch(url, read, { ...request, headers, follow: false, retries: 3 });
  }

  /** Only the error's code is shown: its text can echo the key id and the session token. */
  async #failure(verb: string, path: string, response: HttpResponse): Promise<SitemapError> {
    const { bucket, prefix, region } = this.#settings;
    const xml = response.ok ? "" : await textOf(response);
    const [code] = textsOf(xml, "Code");
    // Amazon says with a 400 that an upload stalled. As a timeout, the client tries it again.
    if (code === "RequestTimeout") {
      const reason = `the store gave up waiting for the request (${code})`;
      return new RequestError(response.url, { kind: "timeout", reason, hint: "Run it again, on a steadier line." });
    }
    const home = response.header("x-amz-bucket-region") ?? textsOf(xml, "Region")[0] ?? region;
    const transient = isTransientStatus(response.status);
    let hint = HINTS[code ?? ""] ?? (transient ? "Run it again later." : CHECK_KEYS);
    if (KMS_FAULT.test(xml)) hint = KMS_HINT;
    if (home !== region && response.status < 403) hint = `Set AWS_REGION to the bucket's region, ${quote(home)}.`;
    const answer = describeStatus(response.status) + (code === undefined ? ", not as S3 does" : `, ${quote(code)}`);
    const kind = verb === "list" || verb === "read" ? "unreadable" : "unwritable";
    const message = `Cannot ${verb} s3://${bucket}/${prefix}${path}: the store answered ${answer}.`;
    return new SitemapError(transient ? "network" : kind, message, { hint });
  }
}
