export { build } from "./build/build.js";
export { type ToXmlOptions, toXml } from "./build/in-memory.js";
export type { BuildOptions, BuildResult } from "./build/options.js";
export type { Alternate, Entry, EntryInput, EntrySource, Image, News, Video } from "./protocol/entry.js";
export { type ErrorCode, SitemapError } from "./protocol/error.js";
export type { Finding } from "./protocol/finding.js";
export type { Progress } from "./protocol/progress.js";
