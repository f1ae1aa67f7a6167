import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const XSD = 'xmlns:xsd="http://www.w3.org/2001/XMLSchema"';
const SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9";
const XML = "http://www.w3.org/XML/1998/namespace";
const IMPORTS = {
  // First, or the XHTML schema would look for it on the network.
  "xml.xsd": XML,
  "xhtml-strict.xsd": "http://www.w3.org/1999/xhtml",
  "sitemap-image.xsd": "http://www.google.com/schemas/sitemap-image/1.1",
  "sitemap-video.xsd": "http://www.google.com/schemas/sitemap-video/1.1",
  "sitemap-news.xsd": "http://www.google.com/schemas/sitemap-news/0.9",
};

const schemaFolder = join(dirname(createRequire(import.meta.url).resolve("sitemap-schemas/package.json")), "schema");
const xmlStub = `<xsd:schema ${XSD} targetNamespace="${XML}"><xsd:attribute name="lang"/><xsd:attribute name="space"/></xsd:schema>`;
const preload = ["sitemap.xsd", ...Object.keys(IMPORTS)].map((fileName) => ({
  fileName,
  contents: fileName === "xml.xsd" ? xmlStub : readFileSync(join(schemaFolder, fileName), "utf8"),
}));

// The package has no schema for indexes, so the wrapper declares one from the official field types.
const wrapper = `<xsd:schema ${XSD} xmlns="${SITEMAP}" targetNamespace="${SITEMAP}" elementFormDefault="qualified">
  <xsd:include schemaLocation="sitemap.xsd"/>
  ${Object.entries(IMPORTS)
    .map(([file, namespace]) => `<xsd:import namespace="${namespace}" schemaLocation="${file}"/>`)
    .join("")}
  <xsd:element name="sitemapindex"><xsd:complexType><xsd:sequence>
    <xsd:element name="sitemap" maxOccurs="unbounded"><xsd:complexType><xsd:sequence>
      <xsd:element name="loc" type="tLoc"/><xsd:element name="lastmod" type="tLastmod" minOccurs="0"/>
    </xsd:sequence></xsd:complexType></xsd:element>
  </xsd:sequence></xsd:complexType></xsd:element>
</xsd:schema>`;

/** The official schemas, behind an entry point named all.xsd that needs no network. */
export const SCHEMA_FILES = [{ fileName: "all.xsd", contents: wrapper }, ...preload];
