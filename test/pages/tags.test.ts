import fc from "fast-check";
import { Parser } from "htmlparser2";
import { expect, test } from "vitest";
import { codeUnitsOf } from "../../src/page/code-units.js";
import { walkTags } from "../../src/page/tags.js";
import { TextHash } from "../../src/page/text-hash.js";

const ATTRIBUTES = ["href", "id", "data-src"];
const PIECES = [
  ...["<a", "<DIV", "<h1", "<my-element", "<img", "<script", "<title", "<textarea", "<style"],
  ...["</a>", "</div >", "</script>", "</SCRIPT\n>", "</title>", "</textarea>", "</style>", "</scripts>"],
  ...[" href", " ID", " data-src", "=", '="', "='", '"', "'", ">", "/>", " ", "\n", "/"],
  ...["<!--", "-->", "--!>", "-", "<!doctype", "<?", "< ", "<3", "text", "é"],
];

function ours(html) {
  const seen = { tags: [], text: "" };
  walkTags(html, {
    open: (tag) => seen.tags.push([tag.name, ...ATTRIBUTES.map((name) => tag.attribute(name))]),
    text: (start, end) => {
      seen.text += html.slice(start, end);
    },
  });
  return seen;
}

function theirs(html) {
  const seen = { tags: [], text: "" };
  new Parser({
    onopentag: (name, attributes) => seen.tags.push([name, ...ATTRIBUTES.map((key) => attributes[key])]),
    ontext: (text) => {
      seen.text += text;
    },
  }).end(html);
  return seen;
}

test("any soup of markup gives the tags, attributes and text that htmlparser2 finds", () => {
  // The ending closes whatever is open, since htmlparser2 departs from the standard at the end of its input.
  const ending = " \"'>\"'>--></script></title></textarea></style>";
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }), (pieces) => {
      const html = pieces.join("") + ending;
      expect(ours(html)).toEqual(theirs(html));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test.each([
  ["<p>a<p>b<div>c", "p0 p0 div0"],
  ["<ul><li>a<li><p>b<li>c</ul><br><hr>", "ul0 li1 li1 p2 li1 br0 hr0"],
  ["<table><tr><td>a<td>b<tr><td>c", "table0 tr1 td2 td2 tr1 td2"],
  ["<main><b></i></body><u></main><a>", "main0 b1 u2 a0"],
  ["<div/><svg><title/><g/></svg><a>", "div0 svg1 title2 g2 a1"],
  ['<a><b href="never closed>', "a0"],
])("%s nests as %s", (html, depths) => {
  const seen = [];
  walkTags(html, { open: (tag, depth) => seen.push(tag.name + depth), text() {} });
  expect(seen.join(" ")).toBe(depths);
});

test("a text's hash does not depend on how it is cut or spaced", () => {
  const word = fc.tuple(fc.constantFrom("a", "bc", "é", "😀"), fc.nat(5000)).map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const [hash, whole] = [new TextHash(), new TextHash()];
      for (const piece of words) {
        const html = `<p> ${piece}\n</p>`;
        hash.addHtml(html, codeUnitsOf(html), 3, piece.length + 5);
      }
      whole.add(words.join(""));
      expect(whole.digest()).toBe(hash.digest());
    }),
    { seed: 1, numRuns: 100 },
  );
});
