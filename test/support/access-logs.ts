export const GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)";
export const BINGBOT = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)";
export const BROWSER = "Mozilla/5.0 (X11; Linux x86_64) Chrome/120.0.0.0 Safari/537.36";

/** A request by Googlebot on a day of March 2024. */
export function hit(path, day, rest = {}) {
  const date = `2024-03-${String(day).padStart(2, "0")}`;
  const usual = {
    method: "GET",
    status: 200,
    agent: GOOGLEBOT,
    ip: "192.0.2.1",
    host: "example.com",
    clock: "12:00:00",
  };
  return { ...usual, path, date, ...rest };
}

const combined = ({ ip, date, clock, zone = "+0000", method, path, status, agent }) =>
  `${ip} - - [${date.slice(8)}/Mar/2024:${clock} ${zone}] "${method} ${path} HTTP/1.1" ${status} 512 "-" "${agent}"`;
const timeOf = ({ date, clock }) => Date.parse(`${date}T${clock}Z`);

function cloudFront({ date, clock, ip, method, path, status, agent, host }) {
  const [stem, query = "-"] = path.replaceAll("%", "%25").split("?");
  return {
    date,
    time: clock,
    "c-ip": ip,
    "cs-method": method,
    "cs(Host)": "d1.cloudfront.test",
    "cs-uri-stem": stem,
    "sc-status": String(status),
    "cs(User-Agent)": agent.replaceAll(" ", "%20"),
    "cs-uri-query": query,
    "x-host-header": host,
    "cs-protocol": "https",
  };
}

const cloudflare = (request, time) =>
  JSON.stringify({
    ClientIP: request.ip,
    ClientRequestHost: request.host,
    ClientRequestMethod: request.method,
    ClientRequestURI: request.path,
    ClientRequestUserAgent: request.agent,
    EdgeResponseStatus: request.status,
    EdgeStartTimestamp: time,
  });

const LINES = {
  combined,
  "combined with a virtual host": (request) => `${request.host}:443 ${combined(request)}`,
  "combined with more fields": (request) => `${combined(request)} "${request.forwarded ?? "-"}" rt=0.003`,
  "nginx's JSON": ({ ip, date, clock, method, path, status, agent, host }) =>
    JSON.stringify({
      time_iso8601: `${date}T${clock}+00:00`,
      remote_addr: ip,
      host,
      request: `${method} ${path} HTTP/1.1`,
      uri: "/index.php",
      status: String(status),
      http_user_agent: agent,
    }),
  Caddy: (request) =>
    JSON.stringify({
      level: "info",
      ts: timeOf(request) / 1000 + 0.25,
      msg: "handled request",
      request: {
        remote_ip: request.ip,
        method: request.method,
        host: request.host,
        uri: request.path,
        headers: { "User-Agent": [request.agent] },
        tls: {},
      },
      size: 512,
      status: request.status,
    }),
  "Cloudflare in nanoseconds": (request) => cloudflare(request, timeOf(request) * 1e6),
  "Cloudflare in RFC 3339": (request) => cloudflare(request, `${request.date}T${request.clock}Z`),
  CloudFront: (request) => Object.values(cloudFront(request)).join("\t"),
  "CloudFront's JSON": (request) => JSON.stringify(cloudFront(request)),
};

export const LOG_FORMATS = Object.keys(LINES);

export function logOf(requests, format = "combined") {
  const head =
    format === "CloudFront" ? `#Version: 1.0\n#Fields: ${Object.keys(cloudFront(requests[0])).join(" ")}\n` : "";
  return `${head}${requests.map(LINES[format]).join("\n")}\n`;
}
