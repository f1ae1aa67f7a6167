import { chmodSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { crawl, enterFolder, page } from "../support/crawl.js";
import { writeFiles } from "../support/folder.js";
import { findProgram, freePort, listening, startNginx, startProcess } from "../support/services.js";

const nginx = (home, port, hidden) =>
  startNginx(home, port, `root site; location = /${hidden} { add_header X-Robots-Tag noindex; }`);

function apache(home, port, hidden) {
  const modules = ["mpm_event", "authz_core", "dir", "mime", "filter", "deflate", "headers"];
  const config = [
    ...modules.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`),
    `ServerName localhost\nListen 127.0.0.1:${port}\nPidFile apache.pid\nErrorLog error.log\nUser nobody\nGroup nogroup`,
    `DocumentRoot ${join(home, "site")}\nTypesConfig /dev/null\nAddType text/html .html`,
    "AddOutputFilterByType DEFLATE text/html",
    `<Files ${hidden}>\nHeader set X-Robots-Tag noindex\n</Files>\n`,
  ];
  writeFileSync(join(home, "apache.conf"), config.join("\n"));
  chmodSync(home, 0o755);
  const args = ["-d", home, "-f", "apache.conf", "-D", "FOREGROUND"];
  return startProcess(findProgram("apache2", "apache2-bin"), args, { ready: () => listening(port) });
}

it.each([
  ["nginx", nginx],
  ["Apache", apache],
])("reuses unchanged pages behind %s with gzip, and sees an edit and a header that moved", async (_, start) => {
  const [home, port] = [enterFolder(), await freePort()];
  function publish(files, time) {
    writeFiles(join(home, "site"), files);
    for (const name of Object.keys(files)) utimesSync(join(home, "site", name), time, time);
  }
  async function crawlWith(hidden, cache) {
    const server = await start(home, port, hidden);
    onTestFinished(server.stop);
    return crawl(`http://127.0.0.1:${port}`, { state: false, crawl: { cache } }).finally(server.stop);
  }
  const names = ["a.html", "b.html", "c.html", "d.html"];
  publish({ "index.html": page("Home", names), ...Object.fromEntries(names.map((name) => [name, page(name)])) }, 1.7e9);

  await crawlWith("a.html", "cache");
  const unchanged = await crawlWith("a.html", "cache");
  expect(unchanged.reasons).toEqual({ "/a.html": "noindex" });
  expect(unchanged.notes.join()).toContain("5 pages were not downloaded again");

  publish({ "c.html": page("C", ["new.html"]), "new.html": page("New") }, 1.71e9);
  const changed = await crawlWith("b.html", "cache");
  expect(changed.paths).toEqual(["/", "/a.html", "/c.html", "/d.html", "/new.html"]);
  expect(changed.notes.join()).toContain("2 pages were not downloaded again");
  expect(changed.xml).toBe((await crawlWith("b.html", false)).xml);
});
