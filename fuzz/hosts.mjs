// The target for hosts' rules. An input is read as each of their files, by each host that knows that file.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { follow } from "../dist/hosting/follow.js";
import { hostsOf } from "../dist/hosting/hosts.js";
import { Site } from "../dist/protocol/site.js";
import { SITE } from "./samples.mjs";

const site = new Site(SITE);
const READERS = {
  netlify: ["_redirects", "_headers"],
  cloudflare: ["_redirects", "_headers"],
  vercel: ["vercel.json"],
  firebase: ["firebase.json"],
};

const samples = [
  `# note\n/a /b/ 301!\n/b/* /c/:splat 200 # note\r\n/:x/y id=:id /z/:x/:id 302 Country=de,fr\n${SITE}/ü/* https://o.test/`,
  "/b/*\n  X-Robots-Tag: noindex\n  ! Link\nhttps://:app.pages.dev/:name\n\tLink: </:name>; rel=canonical\n",
  `[build]\npublish = "."\n[[redirects]]\nfrom = "/b/*"\nto = "/a"\nforce = true\nconditions = {Role = ["a"]}
[[headers]]\nfor = "/*"\nvalues.X-Robots-Tag = ["noindex"]\n`,
  `{"cleanUrls":true,"redirects":[{"source":"/b/:rest*","destination":"/:rest*","has":[{"type":"host","value":"e.*"}]}],
"routes":[{"src":"/(a)","dest":"/$1.html"},{"handle":"filesystem"}],"rewrites":[{"source":"/(.*)","destination":"/"}]}`,
  `{"hosting":{"public":".","ignore":["**/.*"],"redirects":[{"source":"/b/:c*","destination":"/:c*"},
{"regex":"(?P<x>/a)","destination":"/:x/"}],"headers":[{"source":"**/*.@(html|js)","headers":[{"key":"A","value":"b"}]}]}}`,
];

async function run({ bytes, file }) {
  for (const [hosting, names] of [...Object.entries(READERS), ["netlify", ["netlify.toml"]]]) {
    const folder = join(`${file}.sites`, names[0]);
    mkdirSync(folder, { recursive: true });
    for (const name of [...names, "a.html"]) writeFileSync(join(folder, name), bytes);
    for (const host of await hostsOf(folder, site, hosting, { warn() {} })) {
      for (const path of ["/", "/a", "/b/c/d.html", "/%C3%BC/y?id=1"]) follow(host, SITE + path);
    }
  }
}

export const hostFiles = { samples, run };
