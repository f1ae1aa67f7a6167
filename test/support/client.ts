import { onTestFinished, vi } from "vitest";
import { HttpClient } from "../../src/http/client.js";

const AMBIENT = /^(?:(?:https?|no)_proxy|INDEXNOW_KEY|BING_API_KEY|GOOGLE_\w+|AWS_\w+)$/i;

/** Sets variables for one test, in place of the developer's own proxies and keys. */
export function useEnvironment(variables = {}) {
  for (const name of Object.keys(process.env)) if (AMBIENT.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/**
 * The HTTP client, which has no public door through which a resolver could be given. Its resolver knows only `hosts`,
 * and gives 127.0.0.1 for each, so nothing can leave this machine. `get` gives the reply with its `text`.
 */
export function clientFor(target, { env = {}, hosts = [], ...options } = {}) {
  useEnvironment(env);
  async function resolver(host) {
    if (hosts.includes(host)) return [{ address: "127.0.0.1", family: 4 }];
    throw Object.assign(new Error("unknown host"), { code: "ENOTFOUND" });
  }
  const client = new HttpClient(target, { resolver, ...options });
  onTestFinished(client.close);
  const read = async (response) => Object.assign(response, { text: String(await response.bytes(1_000_000)) });
  const get = (path, request) =>
    client.fetch(path.startsWith("/") ? new URL(target).origin + path : path, read, request);
  return { client, get };
}
