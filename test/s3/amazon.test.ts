import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { serve } from "../support/server.js";

const KEYS = { AWS_ACCESS_KEY_ID: "ID", AWS_SECRET_ACCESS_KEY: "secret" };
const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

/** Puts this source in the place of AWS's provider, which would probe the machine's metadata service. */
function standIn(source) {
  const hook = `export function resolve(name, context, next) {
    if (!name.startsWith("@aws-sdk/")) return next(name, context);
    return { url: ${JSON.stringify(asModule(source))}, shortCircuit: true };
  }`;
  return ["--import", asModule(`import { register } from "node:module"; register(${JSON.stringify(asModule(hook))});`)];
}

/** Builds into an empty bucket. `refuse` may give the status, code and message for an upload. */
async function publish({ env = KEYS, provider = 'throw new Error("not wanted")', refuse = () => undefined }) {
  const stored = [];
  const { origin, requests } = await serve(async (request, response) => {
    const body = await buffer(request);
    if (request.url.includes("list-type")) return response.end("<ListBucketResult/>");
    if (request.method !== "PUT") return response.writeHead(404).end();
    const [status, code, message] = refuse(request.headers, body) ?? [];
    if (status)
      return response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`);
    stored.push(request.url);
    response.end();
  });
  const options = { input: "https://e.test/a", env: { ...env, AWS_ENDPOINT_URL: origin }, nodeArgs: standIn(provider) };
  return { ...(await cli(["build", "-", "--out", "s3://shop", "--no-state"], options)), stored, requests };
}

const PUBLISHED = { code: 0, stored: expect.arrayContaining(["/shop/sitemap.xml"]) };

test("an upload that Amazon gave up waiting for is sent again", async () => {
  const refusals = [[400, "RequestTimeout"], undefined, [400, "RequestTimeout"]];
  expect(await publish({ refuse: () => refusals.shift() })).toMatchObject(PUBLISHED);
});

test("a bucket with Object Lock gets the checksum that it demands", async () => {
  const refuse = (headers, body) =>
    headers["content-md5"] === createHash("md5").update(body).digest("base64") ? undefined : [400, "InvalidRequest"];
  expect(await publish({ refuse })).toMatchObject(PUBLISHED);
});

test.each([
  [403, "AccessDenied", "User: arn:ann is not authorized to perform: kms:GenerateDataKey", "kms:Decrypt"],
  [400, "KMS.DisabledException", "arn:ann is disabled.", "must be enabled"],
  [403, "AccessDenied", "User: arn:ann is not authorized to perform: s3:PutObject", "s3:PutObject"],
])("%i %s, %s, is tried once and names its cure", async (status, code, message, cure) => {
  const { stderr, requests } = await publish({ refuse: () => [status, code, message] });
  expect([stderr, requests.filter(({ method }) => method === "PUT").length]).toEqual([
    expect.stringContaining(cure),
    1,
  ]);
  expect(stderr).not.toContain("arn:ann");
});

test("without keys, each request is signed with what AWS's provider gives at that moment", async () => {
  const provider = `let n = 0;
    export const defaultProvider = () => async () => ({ accessKeyId: "ROLE", secretAccessKey: "s", sessionToken: "t" + n++ });`;
  const result = await publish({ env: { AWS_PROFILE: "shop" }, provider });
  expect(result).toMatchObject(PUBLISHED);
  expect(result.requests.slice(0, 2).map(({ headers }) => headers)).toMatchObject(
    ["t0", "t1"].map((token) => ({ "x-amz-security-token": token, authorization: expect.stringContaining("=ROLE/") })),
  );
});

test.each([
  [
    'export const defaultProvider = () => () => Promise.reject(new Error("Token is expired."))',
    /expired.*aws sso login/s,
  ],
  [
    'throw Object.assign(new Error(), { code: "ERR_MODULE_NOT_FOUND" })',
    /npm install @aws-sdk\/credential-provider-node/,
  ],
])("a provider that fails or is not installed gives the next step, case %#", async (provider, said) => {
  expect(await publish({ env: {}, provider })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(said),
    requests: [],
  });
});
