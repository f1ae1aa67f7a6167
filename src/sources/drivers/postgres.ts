import type { Client, ClientConfig } from "pg";
import { CONNECT_TIMEOUT_MS, checkDatabaseUrl, connectionError } from "../../base/database-url.js";
import { importOptional } from "../../base/error.js";

/** The optional `pg` package. `purpose` starts the sentence that says it is missing. */
export async function loadPostgres(purpose: string): Promise<typeof import("pg").default> {
  return (await importOptional("pg pg-cursor", purpose, () => import("pg"))).default;
}

/** Settings for a `Client` or a `Pool`. The driver adds PGPASSWORD, ~/.pgpass and the other PG variables. */
export function postgresSettings(url: string): ClientConfig {
  checkDatabaseUrl(url);
  return {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    fallback_application_name: "sitemapsmith",
  };
}

/** A connected client, which the caller ends. */
export async function connectPostgres(url: string, purpose: string): Promise<Client> {
  const pg = await loadPostgres(purpose);
  const settings = postgresSettings(url);
  let client: Client | undefined;
  try {
    client = new pg.Client(settings);
    // A lost connection also fails the running query or the next one. Without a listener it would end the process.
    client.on("error", () => {});
    await client.connect();
    return client;
  } catch (error) {
    await client?.end();
    throw connectionError(error, url, "PGPASSWORD");
  }
}
