// Each target has samples, and a function that takes an input as text, as bytes or as a file.
import { equal } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { redactUrl } from "../dist/base/address.js";
import { PackedText } from "../dist/check/edits.js";
import { repairText } from "../dist/check/repair.js";
import { check, read, SitemapError } from "../dist/index.js";
import { openInspector } from "../dist/page/inspect.js";
import { isValidDate } from "../dist/protocol/date.js";
import { dateOrderOf, spellDate } from "../dist/protocol/loose-date.js";
import { parseRobots, SEARCH_AGENT } from "../dist/protocol/robots.js";
import { Site } from "../dist/protocol/site.js";
import { needsEscapes, spellByParsing, spellUrl } from "../dist/protocol/url.js";
import { readLog } from "../dist/sources/log.js";
import { xlsxSource } from "../dist/sources/xlsx/workbook.js";
import { readStateHeader, readStateRecords } from "../dist/state/state-format.js";
import { hostFiles } from "./hosts.mjs";
import {
  DATES,
  HEADERS,
  JSON_LISTS,
  LOGS,
  PAGES,
  ROBOTS,
  SHEETS,
  SITE,
  SITEMAPS,
  TABLES,
  TEXT_LISTS,
  URLS,
} from "./samples.mjs";

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const site = new Site(SITE, { urlStyle: "clean" });
const everything = { fingerprint: true, images: true, videos: true, news: true, links: true };
const inspector = await openInspector({ site: SITE, content: "main.a, article > p", ...everything });
const inspect = (headers, body) =>
  inspector.inspect({ url: `${SITE}/page`, status: 200, headers: { "content-type": "text/html", ...headers }, body });

const ignore = () => {};

function repaired(original) {
  const packed = new PackedText();
  packed.append(original);
  const { text } = repairText(packed, () => true, new Map());
  return text && [...text].join("");
}

async function drain(batches) {
  for await (const _ of batches);
}

const context = { options: { site: SITE, include: ["/**"] }, lose: ignore, warn: ignore, skip: ignore, note: ignore };
const readFile = ({ file }) => drain(read(file, { site: SITE }));

function workbookOf(sheet) {
  const relationship = (target, type) =>
    strToU8(`<Relationships><Relationship Id="a" Target="${target}" Type="${RELATIONSHIPS}/${type}"/></Relationships>`);
  const parts = {
    "xl/workbook.xml": strToU8('<workbook><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>'),
    "xl/_rels/workbook.xml.rels": relationship("worksheets/1.xml", "worksheet"),
    "xl/worksheets/1.xml": sheet,
    "xl/worksheets/_rels/1.xml.rels": relationship(`${SITE}/b`, "hyperlink"),
  };
  return { name: "workbook", bytes: { chunks: [zipSync(parts, { level: 0 })] } };
}

export const TARGETS = {
  xml: { samples: SITEMAPS, run: (input) => check(input.file, { site: SITE }).then(() => readFile(input)) },
  csv: { samples: TABLES, run: readFile },
  text: { samples: TEXT_LISTS, run: readFile },
  json: { samples: JSON_LISTS, run: readFile },
  xlsx: { samples: SHEETS, run: ({ bytes }) => drain(xlsxSource(workbookOf(bytes), context).batches) },
  fix: {
    samples: SITEMAPS,
    run({ text }) {
      const once = repaired(text);
      if (once !== undefined) equal(repaired(once), once, "A second repair changed the text.");
    },
  },
  robots: {
    samples: ROBOTS,
    run: ({ text }) => parseRobots(text).policyFor(SEARCH_AGENT).blockedBy(text.split("\n", 1)[0]),
  },
  dates: {
    samples: DATES,
    run({ text }) {
      dateOrderOf(text);
      for (const date of [spellDate(text), spellDate(text, { dateOrder: "dmy", timezone: "Europe/Rome" })]) {
        if (date !== undefined) equal(isValidDate(date), true, `${date} is not valid.`);
      }
    },
  },
  headers: { samples: HEADERS, run: ({ text }) => inspect({ link: text, "x-robots-tag": text, refresh: text }, "") },
  hosts: hostFiles,
  html: { samples: PAGES, run: ({ bytes }) => inspect({}, bytes) },
  log: { samples: LOGS, run: ({ text }) => drain(readLog([text], "access.log", context)) },
  state: {
    samples: [readFileSync(new URL("../test/fixtures/version-1.state", import.meta.url), "utf8")],
    async run({ bytes }) {
      const file = { name: "state", chunks: () => [bytes] };
      await drain(readStateRecords(file, await readStateHeader(file)));
    },
  },
  urls: {
    samples: URLS,
    run({ text }) {
      redactUrl(text);
      site.locate(text);
      const url = spellUrl(text, SITE);
      equal(url, spellByParsing(text, SITE), "The fast path gave another spelling.");
      if (url === undefined) return;
      equal(spellUrl(url), url, "A second spelling changed the URL.");
      equal(needsEscapes(url), false, `${url} still needs escapes.`);
    },
  },
};

/** Runs a target, and gives the milliseconds of CPU time. A `SitemapError` is the one right way to refuse input. */
export async function cpuTimeOf(name, bytes, file) {
  const start = process.cpuUsage();
  try {
    await TARGETS[name].run({ text: bytes.toString(), bytes, file });
  } catch (error) {
    if (!(error instanceof SitemapError)) throw error;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
