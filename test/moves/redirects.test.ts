import { existsSync, lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SITE } from "../support/build.js";
import { lossesOf, move, movingSite, post } from "../support/moving-site.js";

const MOVE = [["/old/", "/new/"]];

/** The file's text after these moves, and the notes about it. */
async function written(name, before, pairs = MOVE, options = {}) {
  const site = movingSite(before === undefined ? {} : { [name]: before }, { redirects: name, hosting: "none" });
  const { notes } = await move(site, pairs, options);
  const path = join(site.root, name);
  const text = existsSync(path) ? readFileSync(path, "latin1") : undefined;
  return { text, notes: notes.filter((note) => note.includes(path)).map((note) => note.replace(path, name)) };
}

const nginx = (from, to) => `location = "${from}" { return 301 "${to}$is_args$args"; }`;
const HEADING = "# Pages that have moved\nRewriteEngine On\n";
const WORDPRESS = `# BEGIN WordPress
<IfModule mod_rewrite.c>
RewriteEngine On
RewriteCond %{REQUEST_FILENAME} !-f
RewriteRule . /index.php [L]
</IfModule>
# END WordPress
`;

/** Each file as people have it, with `@` where the new rule belongs. */
const FILES = [
  ["_redirects", "/a   /b   302 # sale\n\n@# The app\n/*   /index.html   200\n", "/old/ /new/ 301\n"],
  ["_redirects", "/a /b@", "\n/old/ /new/ 301\n"],
  [
    "vercel.json",
    '{\n\t"cleanUrls":false, // why\n\t"redirects": [@\n\t\t{"source":"/:all*","destination":"/"}\n\t]\n}\n',
    '\n\t\t{ "source": "/old/", "destination": "/new/", "permanent": true },',
  ],
  [
    "vercel.json",
    '{\n  "rewrites": [{ "source": "/(.*)", "destination": "/" }]@\n}\n',
    ',\n  "redirects": [\n    { "source": "/old/", "destination": "/new/", "permanent": true }\n  ]',
  ],
  [
    "firebase.json",
    '{\n  "hosting": [\n    { "public": "admin" },\n    {\n      "public": "dist",\n      "redirects": [@]\n    }\n  ]\n}',
    '\n        { "source": "/old/", "destination": "/new/", "type": 301 }\n      ',
  ],
  ["redirects.conf", "@# The app\nrewrite ^/(.*)$ /index.php last;\n", `${nginx("/old/", "/new/")}\n`],
  [
    "site.conf",
    "server {\n  server_name e.test;\n  return 301 https://e.test$request_uri;\n}\nserver {\n  root /www; # {files}@\n\n  # PHP\n  location / { try_files $uri /index.php; }\n}\n",
    `\n  ${nginx("/old/", "/new/")}`,
  ],
  [".htaccess", `@${WORDPRESS}`, `${HEADING}RewriteRule ^old/$ /new/ [R=301,L,NE]\n\n`],
  ["moves.csv", 'Note;New URL;Old URL;Code\n"a;\nb";https://e.test/b;/a;302\n@', ";https://e.test/new/;/old/;301\n"],
  ["moves.csv", "from,to,status\n/a,/b,\n@", "/old/,/new/,301\n"],
  ["moves.csv", "/a,/b\n@", "/old/,/new/\n"],
  ["moves.csv", "@", "source,target,status\n/old/,/new/,301\n"],
];

describe.each(FILES)("%s (%#)", (name, marked, rule) => {
  const [before, expected] = [marked.replace("@", ""), marked.replace("@", () => rule)];

  test("gets the rule where it takes effect, and keeps the rest", async () => {
    expect(await written(name, before)).toEqual({ text: expected, notes: [`Added 1 redirect to ${name}.`] });
  });

  test("does not get it twice", async () => {
    expect(await written(name, expected)).toEqual({ text: expected, notes: [] });
  });

  test.runIf(before.includes("\n"))("keeps a byte order mark and CRLF", async () => {
    const saved = (text) => `\xef\xbb\xbf${text.replaceAll("\n", "\r\n")}`;
    expect((await written(name, Buffer.from(saved(before), "latin1"))).text).toBe(saved(expected));
  });
});

describe.each(["_redirects", "vercel.json", "firebase.json", "r.conf", ".htaccess", "r.csv"])("in %s", (name) => {
  const rulesIn = (text) =>
    [...text.matchAll(/\b([abc])\.html.*?\/([abc])\.html/g)].map(([, from, to]) => from + to).sort();

  test("a page that moves again makes no chain, and one that moves back no loop", async () => {
    const site = movingSite({}, { redirects: name, hosting: "none" });
    const rulesAfter = async (page) => {
      await site.deploy({ [`${page}.html`]: post("tea") });
      return rulesIn(site.text(name).replaceAll("\\.", "."));
    };
    await site.deploy({ "a.html": post("tea") });
    expect(await rulesAfter("b")).toEqual(["ab"]);
    expect(await rulesAfter("c")).toEqual(["ac", "bc"]);
    expect(await rulesAfter("a")).toEqual(["ba", "ca"]);
    expect(await site.again()).toMatchObject({ lost: [], findings: [] });
    if (name.endsWith(".json")) JSON.parse(site.text(name));
  });
});

test.each([
  ["_redirects", "/older /old/#top 302 # é\n", "/older /new/#top 302 # é\n"],
  ["r.conf", "rewrite ^/older$ /old/ permanent;", 'rewrite ^/older$ "/new/" permanent;'],
  [".htaccess", "Redirect permanent /older https://e.test/old/\n", "Redirect permanent /older /new/\n"],
])("in %s, a rule of the user's that led to the old address leads to the new one", async (name, before, after) => {
  const { text, notes } = await written(name, Buffer.from(before, "latin1"));
  expect(text).toContain(after);
  expect(notes[0]).toContain("pointed 1 older one straight at the new address");
});

test.each([
  ["a rule there redirects its new address too", "_redirects", "/new /newer\n", MOVE],
  ["a rule there redirects its new address too", "r.conf", "rewrite ^/n(.*) /m$1 permanent;\n", MOVE],
  ["a rule there redirects its new address too", ".htaccess", "Redirect 301 /new /newer\n", MOVE],
  ["the rule would also match the new address, and never end", "r.conf", "", [["/shop", "/shop?page=1"]]],
  ["the rule would also match the new address, and never end", "firebase.json", "{}", [["/a", "/a/"]]],
  ["Firebase's rules cannot look at a query", "firebase.json", "{}", [["/?p=12", "/tea/"]]],
  ['the host takes "*" and ":" in a path for placeholders', "_redirects", "", [["/a*", "/tea/"]]],
])("a note says that %s (%s)", async (reason, name, before, pairs) => {
  const [from, to] = pairs[0].map((path) => SITE + path);
  expect(await written(name, before, pairs)).toEqual({
    text: before,
    notes: [`${name} gets no redirect from ${from} to ${to}, since ${reason}.`],
  });
});

test("Cloudflare gets no rule for a query, which it would ignore", async () => {
  const site = movingSite({}, { redirects: "_redirects", hosting: "cloudflare" });
  const { notes } = await move(site, [["/gone.php?p=12", "/tea/"]]);
  expect(notes.join()).toContain("Cloudflare's rules cannot look at a query");
});

test("a dry run writes nothing", async () => {
  const site = movingSite({}, { redirects: "r.csv" });
  await site.deploy({ "a.html": post("tea") });
  const { notes } = await site.deploy({ "b.html": post("tea") }, { dryRun: true });
  expect([notes.join(), existsSync(join(site.root, "r.csv"))]).toEqual([
    expect.stringContaining("Would add 1 redirect"),
    false,
  ]);
});

test("a file in a folder that each build empties is filled again, without a new warning", async () => {
  const site = movingSite({ "netlify.toml": "" }, { redirects: "dist/_redirects" });
  await site.deploy({ "a.html": post("tea") });
  expect(lossesOf(await site.deploy({ "b.html": post("tea") }))).toEqual({ "/a.html": "not-found to /b.html" });
  expect((await site.again()).lost).toEqual([]);
  expect((await site.deploy({ "b.html": post("tea") })).lost).toEqual([]);
  expect(site.text("dist/_redirects")).toBe("/a.html /b.html 301\n");
  expect(lossesOf(await site.deploy({ "b.html": post("tea") }, { redirects: "" }))).toEqual({
    "/a.html": "not-found to /b.html",
  });
});

test.skipIf(process.platform === "win32")("a symbolic link stays one", async () => {
  const site = movingSite({ "available.conf": "" }, { redirects: "enabled.conf" });
  symlinkSync("available.conf", join(site.root, "enabled.conf"));
  await move(site, MOVE);
  expect(lstatSync(join(site.root, "enabled.conf")).isSymbolicLink()).toBe(true);
  expect(site.text("available.conf")).toContain("/old/");
});

test.each([
  ["redirects.yaml", "", /does not tell which kind of redirects/],
  ["vercel.json", '{\n"redirects": [}', /vercel\.json:2 is not a valid JSON object/],
  ["vercel.json", '{"redirects": {}}', /"redirects" that are no list/],
  ["r.conf", "# Apache\nRedirect 301 /a /b\n", /r\.conf:2 is not in nginx's syntax/],
  ["r.conf", "server { root /a; } server { root /b; }", /No one server block/],
  ["r.csv", "url\n/a\n", /no columns of old and new addresses/],
  ["r.csv", Buffer.from("\ufefffrom,to", "utf16le"), /is UTF-16/],
])("%s that cannot take rules stops the build before it writes (%#)", async (name, text, message) => {
  const site = movingSite({ [name]: text }, { redirects: name });
  await expect(site.deploy({})).rejects.toThrow(message);
  expect(existsSync(join(site.root, "dist/sitemap.xml"))).toBe(false);
});
