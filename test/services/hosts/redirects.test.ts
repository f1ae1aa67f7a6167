// The redirects that a build writes, loaded into the software that they are for.
import { chmodSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SITE } from "../../support/build.js";
import { writeFiles } from "../../support/folder.js";
import { move, movingSite } from "../../support/moving-site.js";
import { findProgram, freePort, listening, startNginx, startProcess } from "../../support/services.js";
import * as oracles from "./oracles.js";

const ODD = [
  "a%20b",
  "say%22hi%22",
  "it's",
  "$1",
  "$host",
  "a*",
  ":name",
  "a:b",
  "(a)+b.c",
  "a;b,c",
  "100%25",
  "a%23b%3Fc",
  "%7Ba%7D%5C",
  "a&b=c",
  encodeURI("café"),
  encodeURI("книги/глава"),
  encodeURI("日本語"),
];
/** Each odd text once in an old address, and once in a new one. */
const MOVES = ODD.flatMap((odd, index) => [
  [`/old/${odd}`, `/plain/${index}`],
  [`/was/${index}`, `/new/${odd}`],
]);
const QUERIES = [
  ["/?p=12", "/plain/twelve"],
  ["/shop.php?id=7&lang=fr", "/plain/seven"],
];
/** What a rule would catch if its text were taken for a pattern. */
const BYSTANDERS = [
  "/old/a",
  "/old/abc",
  "/old/other",
  "/old/aabxc",
  "/old/a%20bc",
  "/was/00",
  "/",
  "/?p=123",
  "/shop.php",
];

async function overHttp(start) {
  const port = await freePort();
  onTestFinished((await start(port)).stop);
  return (path) =>
    new Promise((resolve, reject) => {
      const onReply = (reply) => resolve({ status: reply.resume().statusCode, location: reply.headers.location });
      get({ host: "127.0.0.1", port, path, agent: false }, onReply).on("error", reject);
    });
}

const nginx = (root) =>
  overHttp((port) => startNginx(root, port, "root dist; index index.html index.php; include redirects.conf;"));

function apache(root) {
  const modules = ["mpm_event", "authz_core", "dir", "alias", "rewrite"];
  return overHttp((port) => {
    const config = [
      ...modules.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`),
      `ServerName 127.0.0.1\nListen 127.0.0.1:${port}\nPidFile apache.pid\nErrorLog error.log\nDefaultRuntimeDir .`,
      `User #65534\nGroup #65534\nDocumentRoot "${root}/dist"\n<Directory "${root}/dist">\nAllowOverride All\nDirectoryIndex index.html index.php\n</Directory>\n`,
    ];
    writeFileSync(join(root, "apache.conf"), config.join("\n"));
    chmodSync(root, 0o755);
    const args = ["-d", root, "-f", "apache.conf", "-X"];
    return startProcess(findProgram("apache2", "apache2-bin"), args, { ready: () => listening(port) });
  });
}

const WORKERS = { "wrangler.json": '{"assets":{"directory":"dist"}}' };
const FIREBASE = { "firebase.json": '{"hosting":{"public":"dist"}}' };

test.each([
  ["nginx", "redirects.conf", nginx, { queries: true }],
  ["Apache", "dist/.htaccess", apache, { queries: true }],
  [
    "Netlify",
    "dist/_redirects",
    oracles.netlify,
    { hosting: "netlify", queries: true, refused: ["/old/a*", "/old/:name"] },
  ],
  [
    "Cloudflare",
    "dist/_redirects",
    oracles.workers,
    { hosting: "cloudflare", files: WORKERS, refused: ["/old/a*", "/old/:name", "/old/a:b"] },
  ],
  ["Vercel", "vercel.json", oracles.vercel, { hosting: "vercel", files: { "vercel.json": "{}" } }],
  [
    "Firebase",
    "firebase.json",
    oracles.firebase,
    {
      hosting: "firebase",
      files: FIREBASE,
      refused: ["/new/:name", "/new/100%25", "/new/a%23b%3Fc", "/new/%7Ba%7D%5C"],
    },
  ],
])("%s takes each odd URL as text", async (_, redirects, start, { hosting = "none", files, queries, refused = [] }) => {
  const site = movingSite(files, { redirects, hosting });
  const moves = queries ? [...MOVES, ...QUERIES] : MOVES;
  const { notes } = await move(site, moves);
  const ask = await start(site.root);
  async function targetOf(path) {
    const { status, location } = await ask(path);
    if (status !== 301 && status !== 308) return "stays";
    const { pathname, search, hash } = new URL(location, SITE);
    return [decodeURIComponent(pathname), search, hash].filter(Boolean).join(" and ");
  }

  const expected = [
    ...moves.map(([from, to]) => [
      from,
      refused.includes(from) || refused.includes(to) ? "stays" : decodeURIComponent(to),
    ]),
    ...[...BYSTANDERS, ...moves.map(([, to]) => to)].map((path) => [path, "stays"]),
  ];
  const found = [];
  for (const [path] of expected) found.push([path, await targetOf(path)]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
  expect(notes.some((note) => note.includes("gets no redirect"))).toBe(refused.length > 0);
});

test.each([
  ["nginx", "redirects.conf", nginx],
  ["Apache", "dist/.htaccess", apache],
])("%s keeps a visitor's query, and makes no loop of a rule for index.html", async (_, redirects, start) => {
  const site = movingSite({}, { redirects, hosting: "none" });
  await move(site, [
    ["/old", "/new"],
    ["/shop/index.html", "/shop/"],
  ]);
  writeFiles(site.root, { "dist/shop/index.php": "The shop" });
  const ask = await start(site.root);
  expect(await ask("/old?utm_source=a%20b")).toMatchObject({
    location: expect.stringMatching(/\/new\?utm_source=a%20b$/),
  });
  expect([(await ask("/shop/index.html")).status, (await ask("/shop/")).status]).toEqual([301, 200]);
});
