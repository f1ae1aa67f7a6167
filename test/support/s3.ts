import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { findProgram, freePort, startProcess } from "./services.js";

const KEYS = { accessKeyId: "TESTKEY", secretAccessKey: "s3-test-secret" };

function findWeed() {
  try {
    return findProgram("weed");
  } catch {
    throw new Error('This test needs "weed" on PATH. It is in the seaweedfs package of conda-forge.');
  }
}

/**
 * A throwaway SeaweedFS on loopback that checks signatures: `{ origin, env, request(path, init), stop() }`.
 * `env` holds the AWS variables for it. The keys `READER` / `reader-secret` may only read.
 */
export async function startS3() {
  const weed = findWeed();
  const home = mkdtempSync(join(tmpdir(), "sitemapsmith-service-"));
  const identities = [
    {
      name: "admin",
      credentials: [{ accessKey: KEYS.accessKeyId, secretKey: KEYS.secretAccessKey }],
      actions: ["Admin"],
    },
    { name: "reader", credentials: [{ accessKey: "READER", secretKey: "reader-secret" }], actions: ["Read", "List"] },
  ];
  writeFileSync(join(home, "s3.json"), JSON.stringify({ identities }));
  const settings = {
    dir: home,
    ip: "127.0.0.1",
    "ip.bind": "127.0.0.1",
    "master.telemetry": false,
    "master.peers": "none",
    "master.volumeSizeLimitMB": 64,
    "volume.max": 100,
    "volume.minFreeSpace": "1MiB",
    "filer.localSocket": join(home, "filer.sock"),
    s3: true,
    "s3.config": "s3.json",
    "s3.localSocket": join(home, "s3.sock"),
    "s3.port.iceberg": 0,
  };
  const ports = new Set();
  while (ports.size < 8) ports.add(await freePort());
  const names = ["master", "volume", "filer", "s3"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  for (const port of ports) settings[names.pop()] = port;
  const origin = `http://127.0.0.1:${settings["s3.port"]}`;
  const client = new AwsClient({ ...KEYS, service: "s3", region: "us-east-1", retries: 0 });
  const request = (path, init) => client.fetch(origin + path, { ...init, signal: AbortSignal.timeout(30_000) });
  async function ready() {
    await request("/ready", { method: "PUT" });
    // The first write that needs a volume waits until the server has settled.
    const { status } = await request("/ready/file", { method: "PUT", body: "x".repeat(100_000) });
    if (status !== 200) throw new Error(`A write answered ${status}.`);
  }
  const removeHome = () => rmSync(home, { recursive: true, force: true });
  const flags = Object.entries(settings).map(([name, value]) => `-${name}=${value}`);
  const options = { cwd: home, env: { HOME: home, TMPDIR: home }, ready, stopSignal: "SIGKILL" };
  const server = await startProcess(weed, ["server", ...flags], options).catch((error) => {
    removeHome();
    throw error;
  });
  const env = {
    AWS_ENDPOINT_URL: origin,
    AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
  };
  return { origin, env, request, stop: () => server.stop().finally(removeHome) };
}
