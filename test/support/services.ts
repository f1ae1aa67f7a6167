import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const POSTGRES_HOME = "/usr/lib/postgresql";
const START_TIMEOUT_MS = 90_000;
const STOP_TIMEOUT_MS = 20_000;
const isRoot = process.getuid?.() === 0;

/** A program's full path, from PATH or from the folders in which Debian keeps servers. */
export function findProgram(name, debianPackage = name) {
  const versions = existsSync(POSTGRES_HOME) ? readdirSync(POSTGRES_HOME).sort((a, b) => b - a) : [];
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    "/usr/sbin",
    ...versions.map((version) => join(POSTGRES_HOME, version, "bin")),
  ];
  const found = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (found) return found;
  throw new Error(`This test needs the program "${name}". On Debian: apt-get install ${debianPackage}`);
}

/** A loopback port that was free a moment ago. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Resolves if something listens on this loopback port. Made for `ready`. */
export async function listening(port) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect").finally(() => socket.destroy());
}

/**
 * Starts a program, and calls `ready` until it no longer throws. Gives `{ child, output, stop }`.
 * Other options go to `spawn`. The caller must await `stop()`.
 */
export async function startProcess(program, args, { ready, stopSignal = "SIGTERM", ...options }) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output = (output + text).slice(-20_000);
    });
  }
  let running = true;
  const ended = once(child, "exit")
    .catch((error) => {
      output += error.message;
    })
    .finally(() => {
      running = false;
    });
  async function stop() {
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    if (running) child.kill(stopSignal);
    await ended;
    clearTimeout(timer);
  }
  for (const deadline = Date.now() + START_TIMEOUT_MS; ; await sleep(50)) {
    try {
      await ready();
      return { child, output: () => output, stop };
    } catch (cause) {
      if (running && Date.now() < deadline) continue;
      await stop();
      throw new Error(`${program} did not start:\n${output}`, { cause });
    }
  }
}

/**
 * Starts nginx on a loopback port, with its files in `home` and `directives` inside its one `server` block.
 * Each request is a line of `access.log` there, in the combined format. `http` holds directives for outside that block.
 */
export function startNginx(home, port, directives, { http = "", ...spawning } = {}) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path temp;`);
  const config = `daemon off; pid nginx.pid; events {}
    http {
      access_log access.log; gzip on; gzip_min_length 0; ${temporary.join(" ")}
      include /etc/nginx/mime.types; ${http}
      server {
        listen 127.0.0.1:${port};
        ${directives}
      }
    }`;
  writeFileSync(join(home, "nginx.conf"), config);
  // Started by root, nginx reads files as nobody.
  chmodSync(home, 0o755);
  const args = ["-p", home, "-e", "stderr", "-c", join(home, "nginx.conf")];
  return startProcess(findProgram("nginx"), args, { ...spawning, ready: () => listening(port) });
}

/** A new folder for a server, and the options that spawn it there. Many refuse to run as root, so root runs them as nobody. */
export function serverHome() {
  const home = mkdtempSync(join(tmpdir(), "sitemapsmith-service-"));
  const account = isRoot ? { uid: 65534, gid: 65534 } : {};
  if (isRoot) chownSync(home, account.uid, account.gid);
  return { home, spawning: { ...account, cwd: home, env: { PATH: process.env.PATH, HOME: home } } };
}

async function startDatabase(home, port, password, query, start) {
  const removeHome = () => rmSync(home, { recursive: true, force: true });
  try {
    const server = await start(() => query("select 1"));
    return { port, password, query, stop: () => server.stop().finally(removeHome) };
  } catch (error) {
    removeHome();
    throw error;
  }
}

/**
 * A throwaway PostgreSQL server: `{ url, port, password, query(sql, values), stop() }`. `query` gives rows.
 * `settings` are server settings, as in `{ timezone: "Asia/Tokyo" }`.
 */
export async function startPostgres(settings = {}) {
  const [initdb, postgres] = ["initdb", "postgres"].map((name) => findProgram(name, "postgresql"));
  const { default: pg } = await import("pg");
  const { home, spawning } = serverHome();
  const [port, password] = [await freePort(), "pg-test-secret"];
  const url = `postgres://tester:${password}@127.0.0.1:${port}/postgres`;
  async function query(sql, values) {
    const client = new pg.Client(url).on("error", () => {});
    await client.connect();
    return (await client.query(sql, values).finally(() => client.end())).rows;
  }
  const server = await startDatabase(home, port, password, query, (ready) => {
    writeFileSync(join(home, "password"), password, { mode: 0o644 });
    const setup = ["-D", "data", "-U", "tester", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"];
    execFileSync(initdb, [...setup, "--no-locale", "--no-sync"], { ...spawning, stdio: "pipe" });
    const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", fsync: "off", ...settings };
    const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
    return startProcess(postgres, ["-D", "data", ...flags], { ...spawning, ready, stopSignal: "SIGINT" });
  });
  return { url, ...server };
}

/** A throwaway MariaDB server, like `startPostgres`. `settings` are as in `{ "default-time-zone": "+09:00" }`. */
export async function startMariaDb(settings = {}) {
  const [install, mariadbd] = ["mariadb-install-db", "mariadbd"].map((name) => findProgram(name, "mariadb-server"));
  const { default: mysql } = await import("mysql2/promise");
  const { home, spawning } = serverHome();
  const [port, password] = [await freePort(), "maria-test-secret"];
  const url = `mysql://tester:${password}@127.0.0.1:${port}/shop`;
  async function query(sql, values) {
    const connection = await mysql.createConnection({ uri: url, multipleStatements: true });
    return (await connection.query(sql, values).finally(() => connection.end()))[0];
  }
  const server = await startDatabase(home, port, password, query, (ready) => {
    const common = ["--no-defaults", `--datadir=${join(home, "data")}`, "--innodb-log-file-size=8M"];
    execFileSync(install, [...common, "--skip-test-db"], { ...spawning, stdio: "pipe" });
    const statements = [
      "create database shop character set utf8mb4;",
      `create user tester@'127.0.0.1' identified by '${password}';`,
      "grant all on *.* to tester@'127.0.0.1';",
    ];
    writeFileSync(join(home, "init.sql"), statements.join("\n"), { mode: 0o644 });
    const paths = { socket: join(home, "socket"), "init-file": join(home, "init.sql") };
    const all = { port, "bind-address": "127.0.0.1", "skip-name-resolve": 1, ...paths, ...settings };
    const flags = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
    return startProcess(mariadbd, [...common, ...flags], { ...spawning, ready });
  });
  return { url, ...server };
}
