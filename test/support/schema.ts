import { memoryPages, validateXML } from "xmllint-wasm";
import { SCHEMA_FILES } from "./schema-files.mjs";

const [schema, ...preload] = SCHEMA_FILES;

/** What libxml2 finds wrong with these urlsets or indexes, held against the official schemas. */
export async function schemaErrors(...documents) {
  const { valid, errors } = await validateXML({
    xml: documents.map((contents, index) => ({ fileName: `document-${index}.xml`, contents })),
    schema,
    preload,
    maxMemoryPages: memoryPages.GiB,
  });
  return valid
    ? []
    : errors.map((error) => error.rawMessage).filter((message) => !/Skipping import|validates$/.test(message));
}
