import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import { showUrl } from "../http/failure.js";
import { type CredentialSource, credentialSource, variable } from "./s3-credentials.js";

export interface S3Settings {
  bucket: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  /** The bucket's address, without a final slash. */
  url: string;
  region: string;
  credentials: CredentialSource;
}

/** By how a region's name starts, where it is not amazonaws.com. */
const DOMAINS = new Map([
  ["cn", "amazonaws.com.cn"],
  ["eusc", "amazonaws.eu"],
]);

/** Reads `s3://bucket/prefix` and the standard AWS variables. It makes no request. */
export function s3Settings(address: string): S3Settings {
  const [bucket = "", ...folders] = address.replace(/^s3:\/\//i, "").split("/");
  if (!/^[a-z\d][\w.-]*$/i.test(bucket) || folders.some((folder) => folder === "." || folder === "..")) {
    // Keys typed into the address can hold slashes.
    throw new SitemapError(
      "usage",
      `--out ${quote(address.replace(/\/\/.*@/s, "//"))} does not name a bucket and a folder in it.`,
      {
        hint: "Give it as in s3://my-bucket/sitemaps. Keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.",
      },
    );
  }
  const region = variable("AWS_REGION", "AWS_DEFAULT_REGION") ?? "us-east-1";
  if (!/^[\w-]+$/.test(region)) {
    throw new SitemapError("usage", `AWS_REGION is ${quote(region)}, which is not a region.`, {
      hint: "Set it to a name such as eu-west-1.",
    });
  }
  const prefix = folders.map((folder) => folder && `${folder}/`).join("");
  return { bucket, prefix, region, url: bucketUrl(bucket, region), credentials: credentialSource() };
}

function bucketUrl(bucket: string, region: string): string {
  const endpoint = variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
  if (endpoint === undefined) {
    const host = `s3.${region}.${DOMAINS.get(region.replace(/-.*/, "")) ?? "amazonaws.com"}`;
    // Amazon's certificate does not cover a bucket with dots as a host name.
    return /^[a-z\d-]+$/.test(bucket) ? `https://${bucket}.${host}` : `https://${host}/${bucket}`;
  }
  const url = URL.parse(endpoint);
  if (url && /^https?:$/.test(url.protocol)) return `${url.origin}${url.pathname.replace(/\/$/, "")}/${bucket}`;
  throw new SitemapError("usage", `The S3 endpoint ${quote(showUrl(endpoint))} is not an http(s) address.`, {
    hint: "Set AWS_ENDPOINT_URL with its scheme, as in https://s3.example.com",
  });
}
