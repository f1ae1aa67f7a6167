// Holds calls of the Search Console API against Google's discovery document, which describes the API for programs.

const FORMATS = {
  int32: Number.isInteger,
  int64: (value) => /^-?\d+$/.test(value),
  "google-datetime": (value) => /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/.test(value),
};

function methodsOf({ methods = {}, resources = {} }) {
  return [...Object.values(methods), ...Object.values(resources).flatMap(methodsOf)];
}

const camelCase = (name) => name.toLowerCase().replace(/_(.)/g, (_, letter) => letter.toUpperCase());

function* faultsOf(value, given, path, api) {
  const schema = given.$ref ? api.schemas[given.$ref] : given;
  const type = Array.isArray(value) ? "array" : value === null ? "null" : typeof value;
  if (type !== schema.type.replace("integer", "number")) return yield `${path} is not of type ${schema.type}`;
  if (FORMATS[schema.format]?.(value) === false) yield `${path} is not a ${schema.format}`;
  if (schema.enum && !schema.enum.map(api.spell).includes(value)) yield `${path} cannot be ${value}`;
  if (type === "array") for (const item of value) yield* faultsOf(item, schema.items, `${path}[]`, api);
  for (const [key, part] of type === "object" ? Object.entries(value) : []) {
    if (schema.properties[key]) yield* faultsOf(part, schema.properties[key], `${path}.${key}`, api);
    else yield `${path} has no field ${key}`;
  }
  for (const [key, { description = "" }] of Object.entries(schema.properties ?? {})) {
    if (/^\[?Required/.test(description) && !(key in value)) yield `${path} lacks ${key}`;
  }
}

/** What is wrong with one of the fake's `exchanges`, as sentences. The document does not describe errors. */
export function violationsOf(discovery, { method, url, body, scope, status, reply }) {
  const [path, query] = url.split("?");
  const fits = (template) => new RegExp(`^/${template.replace(/\{\w+\}/g, "[^/:]+")}$`).test(path);
  const described = methodsOf(discovery).find((it) => it.httpMethod === method && fits(it.path));
  if (!described) return [`there is no ${method} ${path}`];
  // The older half of the API spells SITE_OWNER as siteOwner on the wire, as its guides and clients do.
  const spell = path.startsWith("/webmasters/v3/") ? camelCase : (name) => name;
  const api = { schemas: discovery.schemas, spell };
  const check = (value, schema, name) =>
    schema ? [...faultsOf(value, schema, name, api)] : value === undefined ? [] : [`there is no ${name} body`];
  const unknown = [...new URLSearchParams(query).keys()].filter(
    (key) => described.parameters[key]?.location !== "query",
  );
  return [
    ...(scope === undefined || described.scopes.includes(scope) ? [] : [`${scope} does not allow it`]),
    ...unknown.map((key) => `there is no parameter ${key}`),
    ...check(body === "" ? undefined : JSON.parse(body), described.request, "request"),
    ...(status < 300 ? check(reply && JSON.parse(JSON.stringify(reply)), described.response, "reply") : []),
  ];
}
