import fc from "fast-check";
import { alternate, H, urlset } from "./sitemaps.js";

const gap = fc.constantFrom("", "", "\n  ", " ", "\r\n\t");
const oddities = [
  "&amp;",
  "&apos;",
  "&#38;",
  "é",
  "😀",
  "\u00a0",
  "\u3000",
  " ",
  "'",
  '"',
  "%",
  "%c3%A9",
  "#",
  "?",
  ";",
  ".",
  "/..",
];
const path = fc.string({
  unit: fc.oneof({ weight: 8, arbitrary: fc.constantFrom("a", "b", "/", "-") }, fc.constantFrom(...oddities)),
  maxLength: 6,
});
const loc = fc
  .tuple(fc.constantFrom(H, H, H, H, `${H}:443`, `${H}.evil`, "http://e.test", ""), path)
  .map((parts) => parts.join("/"));
const value = fc.oneof(
  { weight: 5, arbitrary: loc },
  loc.map((text) => `<![CDATA[${text}]]>`),
);
const element = (name, content) =>
  fc
    .tuple(fc.constantFrom("", "", "", "", "", " "), content, gap)
    .map(([pad, text, after]) => `<${name}>${pad}${text}${pad}</${name}>${after}`);
const maybe = (arbitrary) => fc.oneof(arbitrary, fc.constant(""));
const link = fc
  .tuple(fc.constantFrom("en", "it", "en_GB"), loc, fc.shuffledSubarray([1, 2, 3], { minLength: 3 }))
  .map(([code, href, order]) => {
    const parts = alternate(code, href.replace(/[" ]/g, "_")).slice(0, -2).split(" ");
    return `<xhtml:link ${order.map((index) => parts[index]).join(" ")}/>`;
  });
const rarity = fc.constantFrom(
  "<!-- note -->",
  "<?tool x?>",
  "<priority>1</priority>",
  "<x:y xmlns:x=\"urn:x\" z='1'>t</x:y>",
);

const label = fc.oneof(
  element("image:title", fc.constantFrom("A &amp; B’s", "<![CDATA[A & B]]>", "a > b", "")),
  fc.constant("<image:caption/>"),
);
const image = element(
  "image:image",
  fc.tuple(element("image:loc", value), fc.array(label, { maxLength: 2 })).map((parts) => parts.flat().join("")),
);

const children = fc
  .tuple(
    maybe(element("lastmod", fc.constantFrom("2024-03-01", "2024-03-01T10:00:00+01:00", "25/12/2024", ""))),
    maybe(element("changefreq", fc.constantFrom("daily", "<![CDATA[daily]]>", "Weekly"))),
    maybe(element("priority", fc.constantFrom("0.5", "1.0", "0,5", "7"))),
    fc.array(fc.oneof({ weight: 3, arbitrary: link }, { weight: 3, arbitrary: image }, rarity), { maxLength: 2 }),
  )
  .map((parts) => parts.flat())
  .chain((parts) => fc.oneof(fc.constant(parts), fc.shuffledSubarray(parts, { minLength: parts.length })));

const record = fc.tuple(gap, element("loc", value), children).map((parts) => `<url>${parts.flat().join("")}</url>`);

/** Well-formed sitemaps in the many ways that they are written, with valid and invalid values. */
export const anySitemap = fc.array(record, { minLength: 1, maxLength: 6 }).map((records) => urlset(...records));

const insertion = fc.constantFrom(
  ..."<>&\"'/ =:-!?;]\n\0\b1x“",
  ...[
    "",
    "",
    "",
    "<!--",
    "-->",
    "<![CDATA[",
    "]]>",
    "<?",
    "?>",
    "<url>",
    "</url>",
    "<loc>",
    "</loc>",
    "<a/>",
    "&#0;",
    "&#xD800;",
    "&nbsp;",
    "\uffff",
  ],
);

/** The same, after a few characters were put in, taken out or replaced. */
export const mutatedSitemap = fc
  .tuple(
    anySitemap,
    fc.array(fc.tuple(fc.noBias(fc.nat(99_999)), fc.constantFrom(0, 0, 1, 1, 6), insertion), {
      minLength: 1,
      maxLength: 2,
    }),
  )
  .map(([xml, mutations]) => {
    const characters = [...xml];
    for (const [at, removed, text] of mutations) characters.splice(at % characters.length, removed, text);
    return characters.join("");
  });
