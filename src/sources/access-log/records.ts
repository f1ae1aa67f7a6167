import { type Fields, isRecord } from "../../base/json.js";
import { type LoggedRequest, splitRequestLine } from "./request.js";
import { logTime } from "./time.js";

/** nginx's keys are its user's choice, and mostly the names of its variables. Cloudflare's come last. */
const NAMES = {
  time: [
    "time_iso8601",
    "time_local",
    "timestamp",
    "@timestamp",
    "time",
    "ts",
    "msec",
    "datetime",
    "date",
    "EdgeStartTimestamp",
    "EdgeEndTimestamp",
  ],
  method: ["request_method", "method", "ClientRequestMethod"],
  target: ["request_uri", "ClientRequestURI"],
  path: ["uri", "path", "url", "ClientRequestPath"],
  query: ["args", "query_string", "query"],
  status: ["status", "status_code", "response_status", "EdgeResponseStatus"],
  host: ["host", "http_host", "vhost", "ClientRequestHost"],
  scheme: ["scheme", "ClientRequestScheme"],
  agent: ["http_user_agent", "user_agent", "useragent", "userAgent", "agent", "ua", "ClientRequestUserAgent"],
  client: ["remote_addr", "remote_ip", "client_ip", "ip", "ClientIP"],
  forwarded: ["http_cf_connecting_ip", "http_x_forwarded_for", "x_forwarded_for", "http_x_real_ip"],
} as const;

/** A request from a log with named fields: a line of JSON, or a row under CloudFront's header. */
export function requestOf(record: Fields): LoggedRequest | undefined {
  const { request } = record;
  const found = isRecord(request)
    ? fromCaddy(record, request)
    : "cs-uri-stem" in record
      ? fromCloudFront(record)
      : fromNames(record);
  // A client that sent no HTTP has a status but no method.
  return found.status >= 0 && (found.method === "" ? found.status >= 400 : found.target !== "") ? found : undefined;
}

/** Servers write a hyphen for a missing value. */
function textIn(value: unknown): string {
  return typeof value === "string" && value !== "-" ? value : "";
}

function withQuery(path: string, query: string): string {
  return query === "" || path.includes("?") ? path : `${path}?${query.replace(/^\?/, "")}`;
}

function fromNames(record: Fields): LoggedRequest {
  const keyOf = (field: keyof typeof NAMES): string => NAMES[field].find((name) => name in record) ?? "";
  const text = (field: keyof typeof NAMES): string =>
    textIn(record[NAMES[field].find((name) => textIn(record[name])) ?? ""]);
  const [method, target] = splitRequestLine(textIn(record.request));
  return {
    time: logTime(record[keyOf("time")]),
    method: text("method") || method,
    // nginx's $uri is the address after rewrites, so it comes last.
    target: text("target") || target || withQuery(text("path"), text("query")),
    status: Number(record[keyOf("status")] ?? Number.NaN),
    host: text("host") || undefined,
    server: undefined,
    scheme: text("scheme") || undefined,
    agent: keyOf("agent") === "" ? undefined : text("agent"),
    client: text("client"),
    forwarded: text("forwarded"),
  };
}

function fromCaddy({ ts, status }: Fields, request: Fields): LoggedRequest {
  const headers = isRecord(request.headers) ? request.headers : undefined;
  const header = (name: string): string => [headers?.[name]].flat().map(textIn).join(", ");
  return {
    time: logTime(ts),
    method: textIn(request.method),
    target: textIn(request.uri),
    // Caddy logs 0 where a handler wrote nothing, which goes out as 200.
    status: status === 0 ? 200 : Number(status),
    host: textIn(request.host) || undefined,
    server: undefined,
    scheme: request.tls ? "https" : "http",
    agent: headers && header("User-Agent"),
    client: textIn(request.client_ip ?? request.remote_ip),
    forwarded: header("X-Forwarded-For"),
  };
}

function fromCloudFront(record: Fields): LoggedRequest {
  const text = (name: string): string => textIn(record[name]);
  const target = withQuery(text("cs-uri-stem"), text("cs-uri-query"));
  return {
    time: logTime(`${text("date")} ${text("time")}`),
    method: text("cs-method"),
    // CloudFront escapes an apostrophe, and the percent sign of each escape.
    target: target.replaceAll("%27", "'").replace(/%25(?=[\da-f]{2})/gi, "%"),
    status: Number(record["sc-status"] ?? Number.NaN),
    // `cs(Host)` is the distribution's own name.
    host: text("x-host-header") || undefined,
    server: undefined,
    scheme: text("cs-protocol") || undefined,
    agent: "cs(User-Agent)" in record ? text("cs(User-Agent)") : undefined,
    client: text("c-ip"),
    forwarded: text("x-forwarded-for"),
  };
}
