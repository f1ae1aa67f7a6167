// Prints the URLs of sitemap files with the `sitemap` package's parser, in large writes.
import { createReadStream, writeFileSync } from "node:fs";
import { finished } from "node:stream/promises";
import { ErrorLevel, XMLToSitemapItemStream } from "sitemap";

for (const file of process.argv.slice(2)) {
  let text = "";
  const parser = createReadStream(file).pipe(new XMLToSitemapItemStream({ level: ErrorLevel.SILENT, logger: false }));
  parser.on("data", (item) => {
    text += `${item.url}\n`;
  });
  await finished(parser);
  writeFileSync(1, text);
}
