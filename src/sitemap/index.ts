// The only file of this folder that others import.

// All entries to files.
export { Collection } from "./collection.js";
// A few entries at a time, for a sitemap that is kept elsewhere.
export { Allocator, nameFiles } from "./files/allocator.js";
export { Layout, stemOf } from "./files/layout.js";
export { type FormerFile, type Plan, planFiles } from "./files/plan.js";
export { fileContent, indexContent } from "./files/render.js";
export { SitemapFile } from "./files/sitemap-file.js";
export { MemoryBuild } from "./in-memory.js";
// Rows to entries.
export { ClosedMedia } from "./intake/closed-media.js";
export { type EntrySink, Intake } from "./intake/intake.js";
export { Normaliser, tooEarly } from "./intake/normalise.js";
export { dateRank } from "./lastmods.js";
export { type PackedPart, Part } from "./part.js";
export { firstOrigin, originOfRow, siteAt } from "./site-address.js";
export { toXml } from "./to-xml.js";
export { Family } from "./translations/family.js";
export { LanguageFolders, languageCode, UNPREFIXED } from "./translations/language-folders.js";
export { type LinkedEntry, linkEntries, type MovedEntry, namedTranslations } from "./translations/linked-entries.js";

// Text.
export { indexXml, urlsetXml } from "./xml/document.js";
export { EVERY_EXTENSION } from "./xml/entry-xml.js";
