import { audit } from "../../audit/audit.js";
import type { AuditOptions } from "../../audit/options.js";
import type { Command } from "../command.js";
import { CRAWL_FLAGS, SITE_FLAG } from "../common-flags.js";
import { REPORT_FLAGS, type ReportOptions, reportOn } from "../report-output.js";

export const command: Command<AuditOptions & ReportOptions> = {
  arguments: [{ spec: "<target>", help: "the folder of a built site, or a running site's address" }],
  flags: {
    "What to compare": [
      SITE_FLAG,
      { spec: "--sitemap <file|url>", help: "the sitemap (default: found through robots.txt, then the usual names)" },
      { spec: "--sample <n>", type: "integer", help: "look at only this many listed URLs, and follow no links" },
      { spec: "--seed <n>", type: "integer", help: "choose another sample (default: 1)" },
      { spec: "--include <glob>", type: "list", help: "compare only these paths; repeatable" },
      { spec: "--exclude <glob>", type: "list", help: "do not compare these paths; repeatable" },
      { spec: "--documents", help: "expect PDFs and office documents to be listed too" },
      { spec: "--external-media", help: "also request the images and videos on other hosts" },
      { spec: "--drop-param <name>", type: "words", help: "ignore this query parameter in links; repeatable" },
      { spec: "--keep-param <name>", type: "words", help: "keep this session or tracking parameter; repeatable" },
    ],
    Report: REPORT_FLAGS,
    Crawling: CRAWL_FLAGS,
  },
  examples: [
    "audit dist --site https://example.com",
    "audit https://example.com --report audit.html",
    "audit http://localhost:3000 --site https://example.com",
    "audit https://example.com --sample 500",
  ],
  run: ([target = ""], options, terminal) =>
    reportOn({ command: "audit", targets: [target] }, options, terminal, (maxFindings) =>
      audit(target, { ...options, maxFindings, signal: terminal.signal, onProgress: terminal.progress }),
    ),
};
