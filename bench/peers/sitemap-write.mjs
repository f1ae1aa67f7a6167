// The `sitemap` package at its fastest: chunked input, validation silent, 64 KB writes, and gzip at our level.
// Usage: sitemap-write.mjs INPUT.jsonl OUT SITE [gzip]
import { once } from "node:events";
import { createReadStream, createWriteStream, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Transform } from "node:stream";
import { finished } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { ErrorLevel, SitemapAndIndexStream, SitemapStream } from "sitemap";

const [input, out, site, gzip] = process.argv.slice(2);
mkdirSync(out, { recursive: true });

function largeWrites() {
  let parts = [];
  let size = 0;
  const take = () => {
    const joined = parts.join("");
    [parts, size] = [[], 0];
    return joined;
  };
  return new Transform({
    writableObjectMode: true,
    transform(chunk, _encoding, done) {
      parts.push(chunk);
      size += chunk.length;
      done(null, size >= 65_536 ? take() : undefined);
    },
    flush: (done) => done(null, take()),
  });
}

const files = [];
const index = new SitemapAndIndexStream({
  limit: 50_000,
  level: ErrorLevel.SILENT,
  getSitemapStream(number) {
    const name = `sitemap-${number + 1}.xml${gzip ? ".gz" : ""}`;
    const urls = new SitemapStream({ hostname: site, level: ErrorLevel.SILENT });
    const text = urls.pipe(largeWrites());
    const file = (gzip ? text.pipe(createGzip({ level: 6 })) : text).pipe(createWriteStream(join(out, name)));
    files.push(finished(file));
    return [`${site}/${name}`, urls, file];
  },
});
files.push(finished(index.pipe(createWriteStream(join(out, "sitemap.xml")))));

let rest = "";
for await (const chunk of createReadStream(input, "utf8")) {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  for (const line of lines) index.write(JSON.parse(line));
  if (index.writableNeedDrain) await once(index, "drain");
}
index.end();
await finished(index);
await Promise.all(files);
