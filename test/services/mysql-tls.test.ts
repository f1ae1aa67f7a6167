import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { selfSigned } from "../support/certificate.js";
import { buildSource } from "../support/lists.js";
import { serverHome, startMariaDb } from "../support/services.js";

// The server itself says whether the session is encrypted.
const query = `select if(variable_value = '', '/clear', '/tls') as url
  from information_schema.session_status where variable_name = 'SSL_CIPHER'`;

const { home } = serverHome();
const servers = {};
beforeAll(async () => {
  chmodSync(home, 0o755);
  for (const name of ["localhost", "other"]) {
    for (const [part, pem] of Object.entries(selfSigned(name))) writeFileSync(join(home, `${name}.${part}`), pem);
  }
  const tls = (name) => ({
    "ssl-cert": join(home, `${name}.cert`),
    "ssl-key": join(home, `${name}.key`),
    "ssl-ca": join(home, "other.cert"),
  });
  servers.secure = await startMariaDb(tls("localhost"));
  servers.misnamed = await startMariaDb(tls("other"));
  servers.plain = await startMariaDb({ ssl: 0 });
  await servers.secure.query("create user certified@'127.0.0.1' require x509");
}, 180_000);
afterAll(async () => {
  await Promise.all(Object.values(servers).map((server) => server.stop()));
  rmSync(home, { recursive: true });
});

const outcomeOf = (url) =>
  buildSource(url.replaceAll("=./", `=${home}/`), { query }).then(
    ({ rows }) => rows[0],
    ({ code, message }) => `${code}: ${message}`,
  );
const at = (server, parameters) => servers[server].url.replace("127.0.0.1", "localhost") + parameters;

const ANY_CERTIFICATE = [
  "?ssl-mode=REQUIRED",
  "?sslmode=require",
  "?sslMode=Required&useSSL=false",
  "?useSSL=true&requireSSL=true",
  "?sslaccept=accept_invalid_certs",
  "?tls=skip-verify",
  '?ssl={"rejectUnauthorized":false}',
];
const VERIFIED = ["?sslaccept=strict", "?ssl-mode=VERIFY_CA", "?sslmode=verify-full", "?ssl=true", "?tls=true"];

test.each(ANY_CERTIFICATE)("%s is encrypted", async (parameters) => {
  expect(await outcomeOf(at("secure", parameters))).toBe("/tls");
});

test.each(VERIFIED)("%s needs an authority that it trusts", async (parameters) => {
  expect(await outcomeOf(at("secure", parameters))).toMatch(/^network: .* over TLS: self.signed/);
  expect(await outcomeOf(at("secure", `${parameters}&ssl-ca=./localhost.cert`))).toBe("/tls");
});

test.each([...ANY_CERTIFICATE, ...VERIFIED])("%s refuses a server without TLS", async (parameters) => {
  expect(await outcomeOf(at("plain", parameters))).toMatch(/^network: .* over TLS: .*does not support/);
});

test.each([
  ["secure", "", /^\/clear/],
  ["secure", "?ssl-mode=DISABLED", /^\/clear/],
  ["secure", "?ssl-mode=PREFERRED", /^\/tls/],
  ["plain", "?ssl-mode=PREFERRED", /^\/clear/],
  ["secure", "?sslaccept=strict&sslcert=./localhost.cert", /^\/tls/],
  ["secure", "?ssl-mode=REQUIRED&ssl-ca=./other.cert", /^network: .* over TLS/],
  ["misnamed", "?ssl-mode=VERIFY_CA&ssl-ca=./other.cert", /^\/tls/],
  ["misnamed", "?ssl-mode=VERIFY_IDENTITY&ssl-ca=./other.cert", /^network: .* over TLS: Hostname/],
  ["secure", "?ssl-ca=./lost.pem", /^unreadable: .*ssl-ca: no such file/],
  ["secure", "?ssl-mode=REQUIRD", /^usage: .*"ssl-mode"/],
  ["secure", "?sslidentity=a.p12", /^usage: .*"sslidentity"/],
  ["secure", "&ssl-mode=REQUIRED", /^usage: .*out of place/],
  ["secure", "?charset=utf8mb4?sslmode=require", /^usage: .*out of place/],
  ["secure", "?ssl={}&sslaccept=strict", /^usage: .*twice/],
])("the %s server with %j gives %s", async (server, parameters, outcome) => {
  expect(await outcomeOf(at(server, parameters))).toMatch(outcome);
});

test("a name cannot be verified for an IP address", async () => {
  expect(await outcomeOf(`${servers.secure.url}?sslaccept=strict`)).toMatch(/^usage: .*host's name/);
});

test("a client certificate lets in a user who needs one", async () => {
  const url = `mysql://certified@localhost:${servers.secure.port}/?ssl-mode=REQUIRED`;
  expect(await outcomeOf(url)).toMatch(/denied/);
  expect(await outcomeOf(`${url}&ssl-cert=./other.cert&ssl-key=./other.key`)).toBe("/tls");
});
